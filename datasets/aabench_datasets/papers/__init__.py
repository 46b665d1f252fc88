"""The papers whose figures `aabench reproduce` reruns: their claims and procedures."""

from pathlib import Path

from aabench import Plugin, hookimpl

HERE = Path(__file__).parent


@hookimpl
def aabench_papers() -> dict[str, Plugin]:
    return {
        "chen2019": Plugin(HERE / "chen2019.toml", "Sparse-coding AAC with SMOTE and an SVM"),
        "wang2017": Plugin(HERE / "wang2017.toml", "R-Dipeptide, I-PseAAC and PseAAC2 with ML-kNN"),
    }


@hookimpl
def aabench_procedures() -> dict[str, Plugin]:
    return {
        "oversampled-jackknife": Plugin(
            f"{__name__}.oversampled:oversampled_jackknife",
            "Leaky: PCA and SMOTE on all rows, then the best jackknife score of a grid",
        ),
        "locative-jackknife": Plugin(
            f"{__name__}.locative:locative_jackknife",
            "Leaky: a jackknife in which a protein stands once for each of its labels",
        ),
    }

"""The classifiers and the baselines, by name."""

from aabench import Plugin, hookimpl


def _offer(target: str, summary: str, *tags: str) -> Plugin:
    return Plugin(f"{__name__}.{target}", summary, tags)


@hookimpl
def aabench_classifiers() -> dict[str, Plugin]:
    return {
        "svm": _offer("svm:SVM", "RBF support vector machine (LIBSVM)", "default"),
        "mlknn": _offer("mlknn:MLkNN", "Multi-label k nearest neighbours", "default"),
        "logistic": _offer("logistic:Logistic", "Logistic regression with an L2 penalty"),
        "knn": _offer("knn:KNN", "k nearest neighbours"),
        "forest": _offer("forest:Forest", "Random forest"),
        "kernel-ridge": Plugin(
            f"{__name__}.kernel_ridge:KernelRidge",
            "Kernel ridge regression on label sets: the recipes' classifier",
            aliases=("recommended",),
        ),
        "commonest": _offer("baselines:Commonest", "Always the commonest label", "baseline"),
        "length": _offer("baselines:Length", "Sequence length alone", "baseline"),
        "best-hit": _offer("baselines:BestHit", "The best alignment hit's labels", "baseline"),
    }

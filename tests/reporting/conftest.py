import numpy as np
import pytest

from aabench.evaluation.trials import Entry, Trial
from aabench.registry import Registry
from aabench.reproduction.outcome import Figure, Reproduction, Rung
from aabench.results import Output, Results
from aabench.selection import select_metrics


def _entry(encoder, classifier, truth, right, **fields):
    """Right on the first rows, and one class off on the rest."""
    predicted = np.vstack([truth[:right], np.roll(truth[right:], 1, axis=1)])
    scores = predicted + np.random.default_rng(right).random(truth.shape) / 2
    return Entry(encoder, classifier, predicted=predicted, scores=scores, seconds=0.5, **fields)


def _trial(rights, dataset="toy", protocol="family", classes=("a", "b", "c"), size=60, ranks=True):
    """`rights` maps "encoder / classifier" to its rows right. Names in m are a user's."""
    rows = np.arange(size)
    truth = np.eye(len(classes), dtype=bool)[rows % len(classes)]
    entries = [
        _entry(*name.split(" / "), truth, right, builtin=not name.startswith("m"))
        for name, right in rights.items()
    ]
    ids = [f"p{row}" for row in rows]
    groups = rows // 2
    return Trial(
        dataset,
        protocol,
        0,
        ids,
        classes,
        False,
        truth,
        groups,
        rows // 20,
        groups,
        "families",
        entries,
        ranks,
        "0123abcd",
    )


def _results(*trials, metrics=None, **fields):
    headlines, shown = select_metrics(metrics, Registry())
    return Results(list(trials), headlines, shown, {"numpy": "2.0"}, "big", **fields)


@pytest.fixture(scope="session")
def trial():
    return _trial


@pytest.fixture(scope="session")
def results_of():
    return _results


@pytest.fixture(scope="session")
def every_part():
    """Makes results that fill every part of a report, with a given text wherever text can go."""

    def make(text="x"):
        trials = []
        for dataset in (text, "other"):
            for protocol, gain in (("jackknife", 9), (f"family{text}", 0)):
                rights = {
                    "one / svm": 45,
                    f"my{text} / {text}": 40,
                    "two / svm": 5,
                    "floor / b": 20,
                }
                rights |= {f"two:k={value} / svm": 4 + i for i, value in enumerate((1, text))}
                rights = {name: right + gain for name, right in rights.items()}
                made = _trial(rights, dataset, protocol, (text, "b", "c"), ranks=not gain)
                made.ids[0], made.description, made.notes = text, text, [text]
                made.entries[0].reference, made.entries[3].role = True, "baseline"
                made.entries[0].scores[0] = np.inf, -np.inf, 0
                for point in made.entries[4:]:
                    point.role, point.sweep = "point", "two / svm"
                made.entries.append(Entry("broken", "svm", error=text))
                trials.append(made)
        figure = Figure(
            "paper", "1", text, text, "accuracy", 0.967, "96.7%", 0.95, status="differs"
        )
        rungs = [
            Rung("paper", text, label, text, 0.9 - i / 4) for i, label in enumerate([text, "b"])
        ]
        return _results(
            *trials,
            metrics=["accuracy", "auroc", "sensitivity"],
            arguments={text: ["--plugin", text]},
            quoted={text: [figure]},
            reproduction=Reproduction([figure], rungs, citations={"paper": text}),
            output=Output(text),
        )

    return make

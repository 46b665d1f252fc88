"""Training a model on a whole data set, with its settings chosen on inner folds."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from aabench.building import Method, Point, seeded
from aabench.contracts.encoder import learns
from aabench.contracts.joined import parts_of
from aabench.errors import InputError
from aabench.evaluation.cells import suited_to
from aabench.evaluation.crossing import takes
from aabench.evaluation.fitting import inner_scores
from aabench.evaluation.predicting import Labelled, fit_classifier, predict_matrices
from aabench.limits import check_matrix
from aabench.notices import notify, progress
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.sequences.dataset import TEST, Dataset
from aabench.sequences.families import Relatives
from aabench.sequences.loading import resolve, stream
from aabench.sequences.reading.options import Reading
from aabench.using.aligning import Alignments
from aabench.using.choosing import choose_classifier, choose_encoder, files_read
from aabench.using.code import Code
from aabench.using.fitting import encoded, fit_encoder, running
from aabench.using.model import Model
from aabench.using.output import STANDARD, check_output
from aabench.using.probe import Probe


@dataclass
class _Fed:
    """A fitted encoder, with what it gives the classifier for the training proteins."""

    name: str
    encoder: Any
    rows: Labelled


@dataclass
class _Candidate:
    fed: _Fed
    name: str
    classifier: Any  # not yet fitted
    setting: dict[str, Any]
    score: float


def train(
    data: Any,
    encoder: Any = None,
    classifier: Any = None,
    output: str | Path | None = None,
    *,
    plugins: PluginFiles = (),
    seed: int = 0,
    with_test: bool = False,
    **reading: Any,
) -> Model:
    """Fit an encoder and a classifier on labelled proteins, and save them if `output` is given.

    Both are given as to `aabench.run`, and grids and sweeps are settled on inner folds as they are
    there. Rows that the data marks as test are left out, unless `with_test`. Other keywords are
    those of `aabench.load`.
    """
    registry = Registry(plugins)
    classifiers = choose_classifier(classifier, registry)
    if takes(classifiers) and encoder is not None:
        raise InputError(f"{classifiers.label} takes {takes(classifiers)}; name no encoder for it")
    encoders = None if takes(classifiers) else choose_encoder(encoder, registry, tune=True)
    if output == STANDARD:
        raise InputError("a model is a file: name one with -o")
    if output is not None:
        check_output(output, [data, reading.get("labels"), *files_read(encoders, plugins)])
    proteins = _training_rows(resolve(data, registry, Reading(**reading)), with_test)
    candidates = _candidates(proteins, encoders, classifiers, registry, seed)
    best = max(candidates, key=lambda candidate: candidate.score)  # the earliest wins a tie
    given = [item for item in (encoder, classifier) if not isinstance(item, str | Path | None)]
    code = Code.of_methods([*filter(None, [encoders]), classifiers], registry, given)
    model = _fit(best, proteins, code, seed)
    if output is not None:
        model.save(output)
    return model


def _training_rows(data: Dataset, with_test: bool) -> Dataset:
    rows = [row for row, split in enumerate(data.splits or ()) if split != TEST]
    if data.splits and len(rows) < len(data) and not with_test:
        notify(
            f"{data.name}: left out {len(data) - len(rows):,} proteins marked as test;"
            " --with-test trains on them too"
        )
        data = data.take(rows)
    data = data.labelled()
    for note in data.notes:
        notify(f"{data.name}: {note}")
    return replace(data, notes=())


def _candidates(
    data: Dataset, encoders: Method | None, classifiers: Method, registry: Registry, seed: int
) -> Iterator[_Candidate]:
    """Each pair of points at its best setting. Only the best so far need stay in memory."""
    points: list[Point | None] = [*encoders.points] if encoders else [None]
    pairs = list(product(points, classifiers.points))
    tuned = len(pairs) > 1 or len(classifiers.points[0].settings) > 1
    relatives = Relatives(data)
    groups = _groups(relatives) if tuned or _takes_groups(*pairs[0]) else data.twins
    with progress("Training", len(pairs)) as advance:
        for point in points:
            if point:
                fed = _encode(point, data, groups, registry, seed)
            else:
                fed = _feed_directly(takes(classifiers), relatives, groups)
            for tried in classifiers.points:
                estimator, scores = suited_to(seeded(tried.estimator, seed), fed.encoder), [0.0]
                if tuned:
                    with running(tried.label, seed):
                        rows = np.arange(len(data))
                        scores = list(inner_scores(estimator, tried.settings, fed.rows, rows, seed))
                best = int(np.argmax(scores))
                yield _Candidate(fed, tried.label, estimator, tried.settings[best], scores[best])
                advance(1)


def _takes_groups(encoder: Point | None, classifier: Point) -> bool:
    learning = filter(learns, parts_of(encoder.estimator)) if encoder else ()
    fits = (estimator.fit for estimator in (*learning, classifier.estimator))
    return any("groups" in inspect.signature(fit).parameters for fit in fits)


def _groups(relatives: Relatives) -> np.ndarray:
    """Families where they are known and there are several, or else identical sequences."""
    if relatives.known and np.ptp(families := relatives.families()):
        return families
    return relatives.data.twins


def _encode(point: Point, data: Dataset, groups: np.ndarray, registry: Registry, seed: int) -> _Fed:
    with running(point.label, seed):
        encoder = fit_encoder(seeded(point.estimator, seed), data, groups)
    X, filled = np.zeros(0), 0
    for _, matrix in encoded(encoder, point.label, stream(data, registry)):
        if not filled:
            check_matrix(len(data), matrix.shape[1])
            X = np.empty((len(data), matrix.shape[1]), matrix.dtype)
        X[filled : filled + len(matrix)] = matrix
        filled += len(matrix)
    return _Fed(point.label, encoder, Labelled(X, data.truth, data.multilabel, groups))


def _feed_directly(taken: str, relatives: Relatives, groups: np.ndarray) -> _Fed:
    data, pairwise = relatives.data, taken == "alignments"
    X = relatives.scores() if pairwise else np.array(data.sequences, object)
    encoder = Alignments().fit(data.sequences) if pairwise else None
    return _Fed(taken, encoder, Labelled(X, data.truth, data.multilabel, groups, pairwise))


def _fit(best: _Candidate, data: Dataset, code: Code, seed: int) -> Model:
    fed, classes = best.fed, list(data.classes)
    with running(best.name, seed):
        estimator = best.classifier.set_params(**best.setting)
        fitted = fit_classifier(estimator, fed.rows, np.arange(len(data)))
    with running(f"{fed.name} / {best.name}"):
        probe = Probe.take(
            data, fed.rows.X, fed.encoder, lambda X: predict_matrices(fitted, X, len(classes))
        )
    record = {"dataset": data.name, "proteins": len(data), "hash": data.digest, "seed": seed}
    return Model(
        fed.encoder, fitted, fed.name, best.name, classes, best.setting, record, probe, code
    )

"""Tidy rows beyond the scores: the comparisons, the predictions, and the reproduced figures."""

from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from typing import Any

import numpy as np

from aabench.evaluation.trials import Trial
from aabench.ranking.boards import Board
from aabench.reproduction.outcome import Reproduction

_ENTRY = ("dataset", "encoder", "classifier", "protocol")
COMPARISON_KEYS = (*_ENTRY, "metric", "against", "other_encoder", "other_classifier")
COMPARISON_COLUMNS = (*COMPARISON_KEYS, "difference", "low", "high", "p_value", "detectable")
PREDICTION_COLUMNS = (*_ENTRY, "seed", "id", "fold", "family", "truth", "predicted", "right")
FIGURE_KEYS = ("paper", "table", "dataset", "method", "metric")
FIGURE_COLUMNS = (*FIGURE_KEYS, "published", "measured", "status")


def comparison_rows(boards: list[Board]) -> Iterator[tuple[Any, ...]]:
    for board in boards:
        for s in board.standings:
            own = board.trial.dataset, s.entry.encoder, s.entry.classifier, board.trial.protocol
            pairs = {
                "leader": s.from_leader,
                "reference": s.from_reference,
                "best_builtin": s.from_builtin,
            }
            for against, c in pairs.items():
                if c and c.other is not s.entry:
                    other = against, c.other.encoder, c.other.classifier
                    yield *own, board.headline, *other, *c.difference, c.p_value, c.detectable


def prediction_rows(trials: list[Trial]) -> Iterator[tuple[Any, ...]]:
    """A row for each protein and entry. Several labels are joined by ";"."""
    for trial in trials:
        families = trial.units.tolist() if trial.unit == "families" else [None] * len(trial.ids)
        proteins = trial.ids, trial.folds.tolist(), families, _labels(trial.truth, trial.classes)
        for entry in trial.entries:
            if entry.predicted is not None and entry.role != "point":
                own = trial.dataset, entry.encoder, entry.classifier, trial.protocol, trial.seed
                calls = _labels(entry.predicted, trial.classes), (1 * trial.right(entry)).tolist()
                yield from zip(*map(repeat, own), *proteins, *calls)


def _labels(matrix: np.ndarray, classes: Sequence[str]) -> list[str]:
    packed = np.ascontiguousarray(np.packbits(matrix, axis=1))
    rows = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    names = [";".join(compress(classes, row)) for row in matrix[first]]
    return [names[index] for index in which.tolist()]


def figure_rows(reproduction: Reproduction) -> Iterator[tuple[Any, ...]]:
    """The papers' figures, and then the rungs of their ladders."""
    for figure in reproduction.figures:
        yield tuple(getattr(figure, column) for column in FIGURE_COLUMNS)
    for r in reproduction.rungs:
        yield r.paper, f"ladder: {r.label}", r.dataset, r.method, r.metric, None, r.score, ""

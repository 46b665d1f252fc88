"""Crossing encoders with classifiers into cells, and gathering finished cells into a trial."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aabench.building import Method, Point, parameters_of
from aabench.cache import Arrays
from aabench.evaluation.cells import Cell, Setup
from aabench.evaluation.trials import Entry, Trial
from aabench.sequences.dataset import numbering

BASELINE = "baseline"


def takes(classifier: Method) -> str:
    """What a classifier that needs no encoder gets instead: sequences or alignments."""
    return str(getattr(classifier.points[0].estimator, "takes", ""))


@dataclass
class Pairing:
    """A line of a board, with one cell for each point of its sweep."""

    encoder: Method | None
    classifier: Method
    cells: list[Cell]

    def entries(self, order: np.ndarray) -> list[Entry]:
        """The ranked entry, and then the points that it picked among."""
        ranked = self._entry(self.encoder, self.classifier, self.cells, order)
        points = [
            replace(
                self._entry(c.encoder, c.classifier, [c], order), role="point", sweep=ranked.name
            )
            for c in self.cells
            if c.compared
        ]
        return [ranked, *points]

    def _entry(
        self,
        encoder: Method | Point | None,
        classifier: Method | Point,
        cells: list[Cell],
        order: np.ndarray,
    ) -> Entry:
        if encoder:
            entry = Entry(encoder.label, classifier.label)
        elif self.classifier.tagged(BASELINE):
            entry = Entry(classifier.label, BASELINE, "baseline")
        else:
            entry = Entry(takes(self.classifier), classifier.label)
        first = cells[0]
        entry.builtin = (self.encoder or self.classifier).builtin
        entry.parameters = {"classifier": _described(first.estimator())}
        if self.encoder and first.encoder:
            entry.reference = (
                self.encoder.tagged("reference") and entry.encoder == self.encoder.offers[0].name
            )
            entry.caveat = getattr(first.encoder.estimator, "caveat", "")
            entry.parameters["encoder"] = _described(first.encoder.estimator)
        entry.error = next((cell.error for cell in cells if cell.error), "")
        if not entry.error:
            picks = [_pick(cells, index) for index in range(len(first.blocks))]
            entry.predicted = np.vstack([block["predicted"] for _, block in picks])[order]
            entry.scores = np.vstack([block["scores"] for _, block in picks])[order]
            entry.seconds = float(np.median([block["seconds"] for _, block in picks]))
            entry.chosen = [_chosen(cell, block, len(cells) > 1) for cell, block in picks]
        return entry


def _pick(cells: list[Cell], index: int) -> tuple[Cell, Arrays]:
    """The point with the best inner score in this block; the earliest on a tie."""
    best = max(cells, key=lambda cell: cell.blocks[index]["inner"])
    return best, best.blocks[index]


def _chosen(cell: Cell, block: Arrays, swept: bool) -> dict[str, Any]:
    points = {"encoder": cell.encoder, "classifier": cell.classifier} if swept else {}
    labels = {kind: point.label for kind, point in points.items() if point}
    return labels | json.loads(str(block["setting"]))


def _described(estimator: Any) -> Any:
    def plain(value: Any) -> Any:
        if hasattr(value, "get_params") and not isinstance(value, type):
            return {"type": type(value).__name__, **parameters_of(value)}
        return getattr(value, "__name__", None) or repr(value)

    return json.loads(json.dumps(parameters_of(estimator), default=plain, skipkeys=True))


def cross(setup: Setup, encoders: list[Method], classifiers: list[Method]) -> list[Pairing]:
    pairs: list[tuple[Method | None, Method]]
    pairs = [(e, c) for e in encoders for c in classifiers if not takes(c)]
    pairs += [(None, classifier) for classifier in classifiers if takes(classifier)]
    return [Pairing(*pair, _cells(setup, *pair)) for pair in pairs]


def _cells(setup: Setup, encoder: Method | None, classifier: Method) -> list[Cell]:
    fed: list[Point | None] = [*encoder.points] if encoder else [None]
    swept = len(fed) * len(classifier.points) > 1
    return [Cell(setup, one, other, swept) for one in fed for other in classifier.points]


def gather(setup: Setup, pairings: list[Pairing], ranks: bool, notes: list[str]) -> Trial:
    data, blocks = setup.data, setup.plan.blocks
    folds = [fold for block in blocks for fold in block.folds]
    order = np.argsort(np.concatenate(folds))
    rows = np.concatenate(folds)[order]
    families = setup.plan.families
    if families is None and setup.relatives.known:
        families = setup.relatives.families()
    by_family = families is not None and np.ptp(families[rows]) > 0
    return Trial(
        data.name,
        setup.protocol,
        setup.seed,
        [data.ids[row] for row in rows],
        data.classes,
        data.multilabel,
        data.truth[rows],
        folds=np.repeat(np.arange(len(folds)), [len(fold) for fold in folds])[order],
        blocks=np.repeat(np.arange(len(blocks)), [len(block.test) for block in blocks])[order],
        units=numbering(
            (families if families is not None and by_family else data.twins)[rows].tolist()
        ),
        unit="families" if by_family else "proteins",
        entries=[entry for pairing in pairings for entry in pairing.entries(order)],
        ranks=ranks,
        data_hash=data.digest,
        description=data.description,
        notes=[*setup.plan.notes, *notes],
    )

"""Computing cells: one encoder and one classifier under one plan, block by block."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import numpy as np

from aabench.building import Point, seeded
from aabench.cache import Arrays, digest
from aabench.contracts.joined import Joined
from aabench.contracts.protocol import Plan
from aabench.errors import cause
from aabench.evaluation.features import Features, Given, Services
from aabench.evaluation.fitting import INNER_FOLDS, evaluate_block
from aabench.evaluation.predicting import Labelled
from aabench.execution.executor import as_finished
from aabench.limits import LONG_RUN_ROWS
from aabench.notices import notify, progress
from aabench.sequences.dataset import Dataset
from aabench.sequences.families import Relatives


@dataclass(eq=False)
class Setup:
    """A data set under one protocol and seed."""

    data: Dataset
    relatives: Relatives
    protocol: str
    seed: int
    plan: Plan

    def __post_init__(self) -> None:
        rows = [digest(block.train, *block.folds) for block in self.plan.blocks]
        self.key = digest(self.data.digest, self.seed, self.plan.groups, rows)


@dataclass(eq=False)
class Cell:
    setup: Setup
    encoder: Point | None  # None where the classifier takes no features
    classifier: Point
    compared: bool  # a point of a sweep
    key: str = ""
    blocks: dict[int, Arrays] = field(default_factory=dict)
    error: str = ""

    def estimator(self) -> Any:
        estimator = seeded(self.classifier.estimator, self.setup.seed)
        return suited_to(estimator, self.encoder.estimator) if self.encoder else estimator

    def fits(self) -> int:
        tried = len(self.classifier.settings)
        tuning = INNER_FOLDS * tried if self.compared or tried > 1 else 0
        return sum(tuning + len(block.folds) for block in self.setup.plan.blocks)


def suited_to(classifier: Any, encoder: Any) -> Any:
    """Standardising joined features again would undo the balance between their blocks."""
    if isinstance(encoder, Joined) and encoder.scale and classifier.get_params().get("scale"):
        classifier.set_params(scale=False)
    return classifier


def compute(cells: list[Cell], services: Services) -> None:
    """Fill in each cell's blocks from the cache or from workers, or else its error."""
    _set_keys(cells, services)
    first: dict[str, Cell] = {}
    for cell in cells:
        first.setdefault(cell.key, cell)
    pending = [cell for cell in first.values() if not _restore(cell, services)]
    if pending:
        _announce(pending)
        _Schedule(services).run(pending)
    for cell in cells:
        cell.blocks, cell.error = first[cell.key].blocks, first[cell.key].error


def _set_keys(cells: list[Cell], services: Services) -> None:
    points = {
        id(point): point for cell in cells for point in (cell.encoder, cell.classifier) if point
    }
    keys = {
        number: services.fingerprints.key([point.estimator, point.settings])
        for number, point in points.items()
    }
    for cell in cells:
        needs_inner = cell.compared or len(cell.classifier.settings) > 1
        parts = (keys.get(id(cell.encoder)), keys[id(cell.classifier)], needs_inner)
        cell.key = digest(cell.setup.key, *parts)


def _announce(cells: list[Cell]) -> None:
    """Say how long a very long run is, before it starts."""
    fits = sum(cell.fits() for cell in cells)
    rows = sum(cell.fits() * len(cell.setup.data) for cell in cells)
    refits = max(sum(len(b.folds) for b in cell.setup.plan.blocks) for cell in cells)
    if rows >= LONG_RUN_ROWS:
        advice = " Use -p kfold or -p family:folds=5 for fewer." if refits > 500 else ""
        notify(f"this run takes {fits:,} classifier fits in {len(cells):,} cells.{advice}")


_FIELDS = ("predicted", "scores", "inner", "setting", "seconds")


def _restore(cell: Cell, services: Services) -> bool:
    stored = services.cache.get("predictions", cell.key)
    if stored is None:
        return False
    ends = np.cumsum([len(block.test) for block in cell.setup.plan.blocks])[:-1]
    for name in ("predicted", "scores"):
        stored[name] = np.split(stored[name], ends)
    cell.blocks = {i: {name: stored[name][i] for name in _FIELDS} for i in range(len(ends) + 1)}
    return True


def _store(cell: Cell, services: Services) -> None:
    blocks = [cell.blocks[index] for index in range(len(cell.blocks))]
    arrays = {name: np.concatenate([np.atleast_1d(b[name]) for b in blocks]) for name in _FIELDS}
    services.cache.put("predictions", cell.key, arrays)


class _Schedule:
    """Threads that only wait: each gets one block's features, then hands them to the workers."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._lock = Lock()

    def run(self, cells: list[Cell]) -> None:
        threads = ThreadPoolExecutor(self.services.executor.slots + 1)
        try:
            with progress("Evaluating", sum(len(c.setup.plan.blocks) for c in cells)) as advance:
                for done in as_completed(self._submit(cells, threads)):
                    advance(done.result())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _submit(self, cells: list[Cell], threads: ThreadPoolExecutor) -> list[Any]:
        sharing: defaultdict[Any, defaultdict[Setup, list[Cell]]]
        sharing = defaultdict(lambda: defaultdict(list))
        for cell in cells:
            source = id(cell.encoder) if cell.encoder else cell.classifier.estimator.takes
            sharing[id(cell.setup.data), source, cell.setup.seed][cell.setup].append(cell)
        # Every source exists before any work starts, so that all code is shipped with the first.
        sources = [self._source(next(iter(group.values()))[0]) for group in sharing.values()]
        self.services.executor.start_workers(sum(len(c.setup.plan.blocks) for c in cells))
        return [
            threads.submit(self._evaluate, source, together, index)
            for source, group in zip(sources, sharing.values())
            for setup, together in group.items()
            for index in range(len(setup.plan.blocks))
        ]

    def _source(self, cell: Cell) -> Features:
        setup = cell.setup
        if cell.encoder:
            return self.services.features(cell.encoder.estimator, setup.data, setup.seed)
        if cell.classifier.estimator.takes == "alignments":
            return Given(setup.relatives.scores())
        return Given(np.array(setup.data.sequences, dtype=object))

    def _evaluate(self, source: Features, cells: list[Cell], index: int) -> int:
        setup = cells[0].setup
        block, data = setup.plan.blocks[index], setup.data
        alive = [cell for cell in cells if not cell.error]
        if not alive:
            return len(cells)
        try:
            encoded = source.for_block(block, setup.plan.groups)
        except Exception as error:
            for cell in alive:
                cell.error = cell.error or cause(error)
            return len(cells)
        pairwise = getattr(cells[0].classifier.estimator, "takes", "") == "alignments"
        rows = Labelled(
            encoded["features"], data.truth, data.multilabel, setup.plan.groups, pairwise
        )
        tasks = {
            self.services.executor.submit(
                evaluate_block,
                c.estimator(),
                c.classifier.settings,
                rows,
                block,
                setup.seed,
                c.compared,
            ): c
            for c in alive
        }
        for task in as_finished(tasks):
            cell = tasks[task]
            try:
                self._finish(cell, index, task.result() | {"seconds": encoded["seconds"]})
            except Exception as error:
                cell.error = cell.error or cause(error)
        return len(cells)

    def _finish(self, cell: Cell, index: int, outcome: Arrays) -> None:
        with self._lock:
            cell.blocks[index] = outcome
            complete = len(cell.blocks) == len(cell.setup.plan.blocks)
        if complete:
            _store(cell, self.services)

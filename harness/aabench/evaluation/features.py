"""Features for a block: computed once if the encoder is stateless, fitted on the block if not."""

from collections.abc import Iterator
from dataclasses import dataclass
from threading import Lock
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np

from aabench.building import fill_in, seeded
from aabench.cache import Arrays, Cache, digest
from aabench.contracts.encoder import learns
from aabench.contracts.joined import Joined
from aabench.contracts.protocol import Block
from aabench.contracts.scaling import block_standardiser
from aabench.errors import InputError, TaskFailed
from aabench.evaluation.fitting import encode_rows, fit_and_encode
from aabench.execution.executor import Executor
from aabench.execution.fingerprint import Fingerprints
from aabench.limits import FIRST_BATCH_ROWS, check_matrix
from aabench.sequences.dataset import Dataset

BATCH_RESIDUES = 1_000_000  # in one call to a stateless encoder; it may set `batch_residues`


class Features(Protocol):
    def for_block(self, block: Block, groups: np.ndarray) -> Arrays:
        """`features` for all rows, and the `seconds` that they took."""


@dataclass
class Services:
    """What all cells of a run share."""

    cache: Cache
    fingerprints: Fingerprints
    executor: Executor

    def __post_init__(self) -> None:
        # Weak, so that a matrix is freed once the last cell that needs it is done.
        self._shared: WeakValueDictionary[str, _Stateless] = WeakValueDictionary()

    def features(self, encoder: Any, data: Dataset, seed: int) -> Features:
        if isinstance(encoder, Joined):
            return _Joined([self.features(part, data, seed) for _, part in encoder.parts], encoder)
        encoder = seeded(encoder, seed)
        ids = data.ids if getattr(encoder, "needs_ids", False) else ()
        key = digest(self.fingerprints.key(encoder), data.sequence_digest, tuple(ids))
        if not self.cache.enabled:  # an encoder may have a cache of its own
            fill_in(encoder, "cache", default=True, value=False)
        if learns(encoder):
            return _Learnt(self, encoder, data, key, seed)
        return self._shared.setdefault(key, _Stateless(self, encoder, data, key))


@dataclass
class Given:
    """Input that needs no encoder."""

    X: np.ndarray

    def for_block(self, block: Block, groups: np.ndarray) -> Arrays:
        return {"features": self.X, "seconds": 0.0}


@dataclass(eq=False)
class _Stateless:
    services: Services
    encoder: Any
    data: Dataset
    key: str

    def __post_init__(self) -> None:
        self._lock = Lock()
        self._outcome: Arrays | Exception | None = None

    def for_block(self, block: Block, groups: np.ndarray) -> Arrays:
        with self._lock:
            if self._outcome is None:
                try:
                    self._outcome = self.services.cache.remember(
                        "features", self.key, self._compute
                    )
                except (TaskFailed, InputError) as error:
                    self._outcome = error
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _compute(self) -> Arrays:
        sequences, ids = self.data.sequences, self.data.ids
        if getattr(self.encoder, "runs_locally", False):  # it reads a file that only we may have
            return encode_rows(self.encoder, sequences, ids)

        def submit(rows: slice) -> Any:
            return self.services.executor.submit(
                encode_rows, self.encoder, sequences[rows], ids[rows]
            )

        # Timed again with the rest, since the first call also pays for loading and compiling.
        width = submit(slice(FIRST_BATCH_ROWS)).result()["features"].shape[1]
        check_matrix(len(sequences), width)
        parts = [task.result() for task in [submit(rows) for rows in self._batches()]]
        if widths := {part["features"].shape[1] for part in parts} - {width}:
            raise InputError(f"the encoder gave {width} features, and then {widths.pop()}")
        return {
            "features": np.vstack([part["features"] for part in parts]),
            "seconds": sum(part["seconds"] for part in parts),
        }

    def _batches(self) -> Iterator[slice]:
        size = getattr(self.encoder, "batch_residues", BATCH_RESIDUES)
        batch_of = np.cumsum([len(sequence) for sequence in self.data.sequences]) // size
        starts = [0, *(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(batch_of)]
        return map(slice, starts, starts[1:])


@dataclass
class _Learnt:
    services: Services
    encoder: Any
    data: Dataset
    key: str
    seed: int

    def for_block(self, block: Block, groups: np.ndarray) -> Arrays:
        data, train = self.data, block.train
        fitting = (train, data.y[train], groups[train], self.seed)
        return self.services.cache.remember(
            "features",
            digest(self.key, *fitting),
            lambda: self.services.executor.submit(
                fit_and_encode, self.encoder, data.sequences, data.ids, *fitting
            ).result(),
        )


@dataclass
class _Joined:
    """`Joined`, but from its parts' own cached features."""

    parts: list[Features]
    encoder: Joined

    def for_block(self, block: Block, groups: np.ndarray) -> Arrays:
        parts = [part.for_block(block, groups) for part in self.parts]
        widths = [part["features"].shape[1] for part in parts]
        check_matrix(len(groups), sum(widths))
        X = np.hstack([part["features"] for part in parts], dtype=float)
        if self.encoder.scale:
            mean, factor = block_standardiser(X[block.train], widths)
            X -= mean
            X *= factor
        return {"features": X, "seconds": sum(part["seconds"] for part in parts)}

"""Protocols: which proteins are held out, and which are fitted on."""

from dataclasses import dataclass, field

import numpy as np

from aabench.contracts.component import Component
from aabench.errors import InputError
from aabench.sequences.dataset import Dataset
from aabench.sequences.families import Relatives


@dataclass(frozen=True)
class Block:
    """Rows that share the costly fits: the encoder's, and the choice of settings.

    Those see only `train`. The classifier is then refitted for each fold, on `train` and the
    block's other folds.
    """

    train: np.ndarray
    folds: list[np.ndarray]

    @property
    def test(self) -> np.ndarray:
        return np.concatenate(self.folds)


@dataclass(frozen=True)
class Plan:
    blocks: list[Block]
    groups: np.ndarray  # for each row; inner folds keep a group together
    families: np.ndarray | None = None  # where the protocol found them
    notes: list[str] = field(default_factory=list)

    def check(self, data: Dataset) -> None:
        """Refuse a plan that leaks, whichever plugin made it."""
        tested = [row for block in self.blocks for row in block.test.tolist()]
        if not tested or len(set(tested)) < len(tested):
            raise InputError("a protocol must hold out some rows, and none of them twice")
        for block in self.blocks:
            if not len(block.train):
                raise InputError(f"{data.name} leaves nothing to train on under this protocol")
            sides = [set(data.twins[rows].tolist()) for rows in (block.train, *block.folds)]
            if sum(map(len, sides)) > len(set().union(*sides)):
                raise InputError("the protocol trains on a sequence that it holds out")


class Protocol(Component):
    """Subclasses write `plan`."""

    def suits(self, data: Dataset) -> bool:
        """Whether this can be a data set's default."""
        return True

    def plan(self, data: Dataset, seed: int, relatives: Relatives) -> Plan:
        raise NotImplementedError

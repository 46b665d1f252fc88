"""Held-out predictions: the stored result, from which every score and plot derives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

Role = Literal["entry", "baseline", "point"]


@dataclass(eq=False)
class Entry:
    """One encoder and one classifier. Its rows follow those of its `Trial`."""

    encoder: str
    classifier: str
    role: Role = "entry"  # the points of a sweep are shown, but never ranked
    predicted: np.ndarray | None = None  # rows by classes; None if it failed
    scores: np.ndarray | None = None
    error: str = ""
    seconds: float = 0.0  # to encode the data set once, fitting included
    parameters: dict[str, Any] = field(default_factory=dict)  # as JSON holds them
    chosen: list[dict[str, Any]] = field(default_factory=list)  # by each block's inner folds
    builtin: bool = True  # of its encoder
    reference: bool = False  # its encoder is the one that the others are compared with
    caveat: str = ""
    sweep: str = ""  # for a point, the `name` of the entry that picks among the points

    @property
    def name(self) -> str:
        return f"{self.encoder} / {self.classifier}"


@dataclass(eq=False)
class Trial:
    """A data set under one protocol and seed. It holds only the rows that were held out."""

    dataset: str
    protocol: str
    seed: int
    ids: Sequence[str]
    classes: Sequence[str]
    multilabel: bool
    truth: np.ndarray  # rows by classes
    folds: np.ndarray  # for each row, the fold that held it out
    blocks: np.ndarray  # and that fold's block
    units: np.ndarray  # and its family, or its set of identical sequences: what is resampled
    unit: Literal["families", "proteins"]
    entries: list[Entry]
    ranks: bool = True  # of a data set's protocols, the one that orders its table
    data_hash: str = ""
    description: str = ""
    notes: list[str] = field(default_factory=list)

    def right(self, entry: Entry) -> np.ndarray:
        """For each row, whether the entry predicted exactly its labels."""
        return np.all(entry.predicted == self.truth, axis=1)

"""Any encoder, applied to a part of each protein."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from aabench import Encoder, InputError
from aabench.toolkit import (
    Count,
    check_matrix,
    clean_all,
    features_of,
    fit_with_groups,
    learns,
    names_of,
    numbering,
)
from aabench_plugins.encoders.aac import AAC


class Regions(Encoder):
    """Cuts each protein into named regions, and sets their features side by side.

    An inner encoder that learns is fitted once, on all regions of the training proteins, so that
    a column means the same in every region.
    """

    encoder: Any = None

    def region_names(self) -> list[str]:
        raise NotImplementedError

    def cut(self, sequence: str) -> list[str]:
        raise NotImplementedError

    def inner(self) -> Any:
        return AAC() if self.encoder is None else self.encoder

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return learns(self.inner())

    @property
    def batch_residues(self) -> int:
        """The inner encoder's own limit; without one, the harness sees no such attribute."""
        return int(self.inner().batch_residues)

    def validate(self) -> None:
        super().validate()
        if getattr(self.inner(), "needs_ids", False):
            raise InputError("features that are looked up by id describe whole proteins only")

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        self.validate()
        if self.learns:
            sequences, count = clean_all(X), len(self.region_names())
            if groups is None and count > 1:  # a protein's regions stay together in inner folds
                groups = numbering(sequences)
            y, groups = (v if v is None else np.repeat(v, count, axis=0) for v in (y, groups))
            self.encoder_ = fit_with_groups(clone(self.inner()), self._cut(sequences), y, groups)
        return self

    def transform(self, X: Any) -> np.ndarray:
        self.validate()
        sequences = clean_all(X)
        width = self._inner_width() * len(self.region_names())
        check_matrix(len(sequences), width)
        if not sequences:
            return np.empty((0, width))
        return features_of(self._ready(), self._cut(sequences), None).reshape(-1, width)

    def feature_names(self) -> Sequence[str]:
        names = names_of(self._ready(), self._inner_width())
        return [f"{region}.{name}" for region in self.region_names() for name in names]

    def _ready(self) -> Any:
        if not self.learns:
            return self.inner()
        check_is_fitted(self, "encoder_")
        return self.encoder_

    def _inner_width(self) -> int:
        return int(features_of(self._ready(), ["ACDEFGHIKLMNPQRSTVWY" * 5], None).shape[1])

    def _cut(self, sequences: list[str]) -> list[str]:
        return [region for sequence in sequences for region in self.cut(sequence)]


class NTerminus(Regions):
    """The first `length` residues, or all of a shorter protein: `aac@nterm:length=30`.

    >>> NTerminus(length=2).transform(["ACDDD"])[0, :3].tolist()
    [0.5, 0.5, 0.0]
    """

    length: Count = 30

    def region_names(self) -> list[str]:
        return ["nterm"]

    def cut(self, sequence: str) -> list[str]:
        return [sequence[: self.length]]


class CTerminus(Regions):
    """The last `length` residues, or all of a shorter protein: `aac@cterm:length=30`."""

    length: Count = 30

    def region_names(self) -> list[str]:
        return ["cterm"]

    def cut(self, sequence: str) -> list[str]:
        return [sequence[-self.length :]]


class Segments(Regions):
    """`count` consecutive parts whose lengths differ by one at most: `aac@segments:count=3`.

    In a protein with fewer residues than that, neighbouring segments share a residue.

    >>> Segments(count=3).cut("ACDEFGH"), Segments(count=3).cut("AC")
    (['AC', 'DE', 'FGH'], ['A', 'A', 'C'])
    """

    count: Annotated[int, Meta(ge=1, le=1000)] = 3

    def region_names(self) -> list[str]:
        return [f"segment{number + 1}" for number in range(self.count)]

    def cut(self, sequence: str) -> list[str]:
        edges = [len(sequence) * number // self.count for number in range(self.count + 1)]
        return [sequence[start : max(end, start + 1)] for start, end in pairwise(edges)]

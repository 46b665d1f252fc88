"""The repeated windows of Wang et al. 2017, doi:10.1080/21655979.2017.1373536."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from aabench import Block, Encoder, InputError
from aabench.toolkit import (
    Count,
    Labelled,
    clean_all,
    fit_with_groups,
    learns,
    members,
    names_of,
    numbering,
    predict_folds,
)
from aabench_plugins.classifiers.mlknn import MLkNN
from aabench_plugins.encoders.aac import AAC
from aabench_plugins.encoders.dipeptide import Dipeptide
from aabench_plugins.kernels.kmers import Normalize

Starts = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1, max_length=1000)]
Candidates = Annotated[int, Meta(ge=1, le=1000)]
SCORED_ROWS = 3000  # of a larger training set, an even sample picks the windows


class RepeatedWindows(Encoder):
    """Joins a few N-terminal windows of each protein, and encodes the result.

    Unless `starts` (from 0) are given, `fit` keeps the best of the first `candidates` windows, by
    the leave-one-out accuracy of ML-kNN (k = 1) on their composition. The earliest wins a tie.
    A window that would pass a protein's end moves back to fit.
    """

    window: Count = 30
    candidates: Candidates = 24
    keep: Count = 2
    starts: Starts | None = None

    def inner(self) -> Any:
        raise NotImplementedError

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return self.starts is None or learns(self.inner())

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        self.validate()
        sequences = clean_all(X)
        self.starts_ = list(self.starts or self._best_starts(sequences, y, groups))
        joined = self._joined(sequences, self.starts_)
        self.encoder_ = fit_with_groups(clone(self.inner()), joined, y, groups)
        return self

    def transform(self, X: Any) -> np.ndarray:
        self.validate()
        starts, encoder = self._state()
        return encoder.transform(self._joined(clean_all(X), starts))

    def feature_names(self) -> Sequence[str]:
        return names_of(self._state()[1], self.transform(["A" * self.window]).shape[1])

    def _state(self) -> tuple[Sequence[int], Any]:
        if self.starts and not self.learns:
            return self.starts, self.inner()
        check_is_fitted(self, "starts_")
        return self.starts_, self.encoder_

    def _joined(self, sequences: list[str], starts: Sequence[int]) -> list[str]:
        size = self.window
        return ["".join([text[: start + size][-size:] for start in starts]) for text in sequences]

    def _best_starts(self, sequences: list[str], y: Any, groups: Any) -> list[int]:
        if y is None:
            raise InputError("picking windows needs labels. Give labels, or set starts=4,6.")
        sample = slice(None, None, -(-len(sequences) // SCORED_ROWS))
        sequences, y = sequences[sample], np.asarray(y)[sample]
        groups = numbering(sequences if groups is None else np.asarray(groups)[sample])
        truth = y.astype(bool) if y.ndim == 2 else y[:, None] == np.unique(y)
        block, right = Block(np.zeros(0, int), members(groups)), np.zeros(self.candidates)
        for start in range(self.candidates if len(block.folds) > 1 else 0):
            features = AAC("standard").transform(self._joined(sequences, [start]))
            rows = Labelled(features, truth, y.ndim == 2, groups)
            predicted, _ = predict_folds(MLkNN(k=1), rows, block)
            right[start] = (predicted == truth[block.test]).all(axis=1).sum()
        return sorted(np.argsort(-right, kind="stable")[: self.keep].tolist())


class Repeated(RepeatedWindows):
    """Feeds the joined windows to any encoder: `pseaac@repeated`."""

    encoder: Any = None

    def inner(self) -> Any:
        return AAC() if self.encoder is None else self.encoder


class RAAC(RepeatedWindows):
    """The composition of the joined windows."""

    normalize: Normalize = "standard"

    def inner(self) -> Any:
        return AAC(self.normalize)


class RDipeptide(RepeatedWindows):
    """The dipeptides of the joined windows, the pair across the join included."""

    normalize: Normalize = "standard"

    def inner(self) -> Any:
        return Dipeptide(self.normalize)

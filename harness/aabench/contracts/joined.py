"""Encoders side by side."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from aabench.contracts.encoder import Encoder, features_of, fit_with_groups, learns, names_of
from aabench.contracts.scaling import block_standardiser
from aabench.sequences.alphabet import as_list


class Joined(Encoder):
    """The columns of several encoders.

    With `scale`, `fit` standardises the columns and gives each encoder's block the same total
    variance, so that a wide block doesn't drown a narrow one.
    """

    parts: Any  # [(name, encoder), ...]
    scale: bool = True

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return self.scale or any(learns(part) for _, part in self.parts)

    @property
    def needs_ids(self) -> bool:
        return any(getattr(part, "needs_ids", False) for _, part in self.parts)

    @property
    def caveat(self) -> str:
        return next(filter(None, (getattr(part, "caveat", "") for _, part in self.parts)), "")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"parts": self.parts, "scale": self.scale}

    def fit(self, X: Any, y: Any = None, groups: Any = None, ids: Any = None) -> Self:
        sequences = as_list(X)
        self.fitted_ = [
            fit_with_groups(clone(part), sequences, y, groups) if learns(part) else part
            for _, part in self.parts
        ]
        if self.scale:
            blocks = self._blocks(sequences, ids)
            self.mean_, self.factor_ = block_standardiser(np.hstack(blocks), self.widths_)
        return self

    def transform(self, X: Any, ids: Any = None) -> np.ndarray:
        if self.learns:
            check_is_fitted(self, "fitted_")
        matrix = np.hstack(self._blocks(as_list(X), ids))
        return (matrix - self.mean_) * self.factor_ if self.scale else matrix

    def _encoders(self) -> list[Any]:
        return self.fitted_ if self.learns else [part for _, part in self.parts]

    def _blocks(self, sequences: list[str], ids: Any) -> list[np.ndarray]:
        blocks = [features_of(part, sequences, ids) for part in self._encoders()]
        self.widths_ = [block.shape[1] for block in blocks]
        return blocks

    def feature_names(self) -> Sequence[str]:
        return [
            f"{label}.{name}"
            for (label, _), part, width in zip(self.parts, self._encoders(), self.widths_)
            for name in names_of(part, width)
        ]


def parts_of(encoder: Any) -> list[Any]:
    return [part for _, part in encoder.parts] if isinstance(encoder, Joined) else [encoder]

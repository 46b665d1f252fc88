"""Encoders: scikit-learn transformers from sequences to a matrix with named columns."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import TransformerMixin

from aabench.contracts.component import Component
from aabench.errors import InputError
from aabench.limits import check_matrix
from aabench.sequences.alphabet import clean_all
from aabench.sequences.packing import Batch, pack


class Encoder(TransformerMixin, Component):
    """Subclasses write `encode` and `feature_names`, and `fit` if they learn."""

    learns: ClassVar[bool] = True

    def fit(self, X: Any, y: Any = None) -> Self:
        self.validate()
        return self

    def transform(self, X: Any) -> np.ndarray:
        self.validate()
        return self.encode(pack(X))

    def encode(self, batch: Batch) -> np.ndarray:
        raise NotImplementedError

    def feature_names(self) -> Sequence[str]:
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(self.feature_names()), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.learns
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


class StatelessEncoder(Encoder):
    """An encoder that learns nothing, so its features are computed once for a data set."""

    learns = False


class FunctionEncoder(StatelessEncoder):
    """A function from one clean sequence to a vector, or to a dict of named values."""

    function: Callable[..., Any]
    keywords: dict[str, Any] | None = None

    def function_parameters(self) -> dict[str, Any]:
        optional = list(inspect.signature(self.function).parameters.values())[1:]
        return {p.name: p.default for p in optional} | (self.keywords or {})

    def transform(self, X: Any) -> np.ndarray:
        rows = [self.function(sequence, **(self.keywords or {})) for sequence in clean_all(X)]
        if rows and isinstance(rows[0], Mapping):
            if any(row.keys() != rows[0].keys() for row in rows):
                raise InputError("the function must return the same keys for every sequence")
            rows = [[row[name] for name in rows[0]] for row in rows]
        vectors = [np.atleast_1d(np.asarray(row, dtype=float)) for row in rows]
        shapes = sorted({vector.shape for vector in vectors})
        if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
            found = " and ".join(map(str, shapes[:2]))
            raise InputError(f"the function must return vectors of one length, not shapes {found}")
        return np.array(vectors)

    def feature_names(self) -> Sequence[str]:
        row = self.function("ACDEFGHIKLMNPQRSTVWY" * 5, **(self.keywords or {}))
        return list(map(str, row)) if isinstance(row, Mapping) else numbered(np.size(row))


def learns(encoder: Any) -> bool:
    """When in doubt, an encoder learns."""
    return getattr(encoder, "learns", True) is not False


def fit_with_groups(estimator: Any, X: Any, y: Any, groups: Any) -> Any:
    """Fit, passing the groups to an estimator that takes them."""
    if groups is not None and "groups" in inspect.signature(estimator.fit).parameters:
        estimator.fit(X, y, groups=groups)
    else:
        estimator.fit(X, y)
    return estimator


def features_of(encoder: Any, sequences: Sequence[str], ids: Sequence[str] | None) -> np.ndarray:
    """Transform, and make sure that the result is one finite row for each sequence."""
    extra = {"ids": ids} if getattr(encoder, "needs_ids", False) else {}
    output = encoder.transform(list(sequences), **extra)
    if issparse(output):
        check_matrix(*output.shape)
        output = output.toarray()
    matrix = np.asarray(output)
    if matrix.dtype != np.float32:
        matrix = matrix.astype(float, copy=False)
    if matrix.ndim != 2 or len(matrix) != len(sequences) or not matrix.shape[1]:
        raise InputError(
            f"the encoder returned shape {matrix.shape} for {len(sequences)} sequences;"
            " it must return one row of features for each"
        )
    check_matrix(*matrix.shape)
    if not np.isfinite(matrix).all():
        row = int(np.argmin(np.isfinite(matrix).all(axis=1)))
        name = f"sequence {row + 1}" if ids is None else ids[row]
        raise InputError(f"the encoder returned NaN or infinity for {name}")
    return matrix


def names_of(encoder: Any, width: int) -> list[str]:
    """The encoder's column names, or numbered ones where it has none."""
    try:
        names = list(map(str, encoder.get_feature_names_out()))
    except (AttributeError, NotImplementedError):
        return numbered(width)
    return names if len(names) == width else numbered(width)


def numbered(width: int) -> list[str]:
    return [f"f{column + 1}" for column in range(width)]

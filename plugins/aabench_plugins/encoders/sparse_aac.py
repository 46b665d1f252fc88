from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta
from sklearn.utils.validation import check_is_fitted

from aabench import Batch, Encoder, InputError, compiled
from aabench.toolkit import Count, Seed, check_matrix, pack
from aabench_plugins.kernels.ksvd import ksvd
from aabench_plugins.kernels.omp import MAX_ATOMS, Coder
from aabench_plugins.kernels.windows import Windows

Sizes = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=MAX_ATOMS)], ...], Meta(min_length=1, max_length=32)
]
WINDOWS_AT_ONCE = 500_000
MAX_CORRELATIONS = 500_000_000_000  # in one fit; several minutes


class SparseAAC(Encoder):
    """Sparse codes of window compositions, pooled. Chen et al. 2019, doi:10.1155/2019/2436924.

    K-SVD learns one dictionary of each size in `atoms`, from a seeded `sample` of the windows or
    from "all". OMP codes every window, and each atom's absolute coefficients are pooled over
    the protein (eq. 8).
    """

    window: Count = 35
    atoms: Sizes = (30, 50, 70)
    nonzeros: Annotated[int, Meta(ge=1, le=20)] = 4
    iterations: Annotated[int, Meta(ge=1, le=1000)] = 30
    pooling: Literal["mean", "max"] = "mean"
    sample: Annotated[int, Meta(ge=1, le=WINDOWS_AT_ONCE)] | Literal["all"] = 20_000
    random_state: Seed = None

    def validate(self) -> None:
        super().validate()
        work = sum(self.atoms) * self.nonzeros * self.iterations
        if self.sample != "all" and work * self.sample > MAX_CORRELATIONS:
            raise InputError(
                f"atoms x nonzeros x iterations x sample is {work * self.sample:,}, and the limit"
                f" is {MAX_CORRELATIONS:,}. Lower one of them."
            )

    def fit(self, X: Any, y: Any = None) -> Self:
        self.validate()
        windows = Windows(pack(X), self.window)
        if not len(windows):
            raise InputError("there are no sequences to learn a dictionary from")
        rng = np.random.default_rng(self.random_state or 0)
        batches = self._training_batches(windows, rng)
        self.dictionaries_ = [
            ksvd(batches, size, self.nonzeros, self.iterations, rng) for size in self.atoms
        ]
        return self

    def _training_batches(
        self, windows: Windows, rng: np.random.Generator
    ) -> Callable[[], Iterable[np.ndarray]]:
        count = len(windows) if self.sample == "all" else self.sample
        if count <= WINDOWS_AT_ONCE:
            signals = windows.sample(count, rng)
            return lambda: [signals]
        parts = -(-count // WINDOWS_AT_ONCE)  # interleaved, so that each spans all proteins
        return lambda: (windows.take(np.arange(part, count, parts))[1] for part in range(parts))

    def encode(self, batch: Batch) -> np.ndarray:
        check_is_fitted(self, "dictionaries_")
        check_matrix(batch.size, sum(map(len, self.dictionaries_)))
        windows = Windows(batch, self.window)
        layers = [np.zeros((batch.size, len(atoms))) for atoms in self.dictionaries_]
        coders = list(map(Coder, self.dictionaries_))
        for owners, signals in windows.chunks():
            for coder, pooled in zip(coders, layers):
                chosen, coefficients = coder.code(signals, self.nonzeros)
                _pool(pooled, owners, chosen, coefficients, self.pooling == "max")
        features = np.hstack(layers)
        return features if self.pooling == "max" else features / windows.per_sequence[:, None]

    def feature_names(self) -> Sequence[str]:
        return [
            f"layer{layer + 1}.atom{atom + 1}"
            for layer, size in enumerate(self.atoms)
            for atom in range(size)
        ]


@compiled
def _pool(
    pooled: np.ndarray, owners: np.ndarray, chosen: np.ndarray, values: np.ndarray, maximum: bool
) -> None:
    for window in range(len(owners)):
        row = pooled[owners[window]]
        for step in range(chosen.shape[1]):
            atom, size = chosen[window, step], abs(values[window, step])
            row[atom] = max(row[atom], size) if maximum else row[atom] + size

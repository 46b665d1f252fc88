from collections.abc import Sequence
from typing import Any

import numpy as np

from aabench import RESIDUES, Batch
from aabench.toolkit import Lags, check_matrix
from aabench_plugins.encoders.by_properties import PropertyEncoder, Weight, pseudo_composition
from aabench_plugins.kernels.lags import lag_means
from aabench_plugins.properties import standardised


class PseAAC(PropertyEncoder):
    """Type 1 pseudo amino-acid composition: `[f, w t] / (1 + w sum(t))`. Chou, Proteins 43:246.

    f holds the residue frequencies. For each lag up to `lam`, t is the mean, over residues that
    far apart, of the mean squared difference of their standardised properties. `properties` is
    "wang" (the six of Wang et al. 2017), "chou" (the original three), the path of a table, or a
    dict from names to 20 values.

    >>> PseAAC(lam=2).transform(["AAAA"])[0, [0, 20, 21]].tolist()
    [1.0, 0.0, 0.0]
    """

    lam: Lags = 30
    weight: Weight = 0.05
    properties: Any = "wang"

    def pair_values(self, properties: np.ndarray) -> np.ndarray:
        return ((properties[:, None] - properties) ** 2).mean(axis=2)

    def order_terms(self, batch: Batch, pair: np.ndarray) -> np.ndarray:
        return lag_means(*batch, pair, self.lam)

    def encode(self, batch: Batch) -> np.ndarray:
        check_matrix(batch.size, len(RESIDUES) + self.lam)
        terms = self.order_terms(batch, self.pair_values(standardised(self.table())))
        return pseudo_composition(batch, terms, self.weight)

    def feature_names(self) -> Sequence[str]:
        return [*RESIDUES, *(f"lambda{term + 1}" for term in range(self.lam))]

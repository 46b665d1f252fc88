from collections.abc import Sequence
from typing import Literal

import numpy as np

from aabench import RESIDUES, Batch, StatelessEncoder
from aabench.toolkit import Lags, check_matrix
from aabench_plugins.encoders.by_properties import Weight, pseudo_composition
from aabench_plugins.kernels.lags import lag_means, lag_sums
from aabench_plugins.properties import pair_table

DISTANCES = ("schneider-wrede", "grantham")


class QSO(StatelessEncoder):
    """Quasi-sequence-order: `[f, w t] / (1 + w sum(t))`, for each of two residue distances.

    f holds the residue frequencies. For each lag up to `lags`, t is the sum of the squared
    distances between residues that far apart, as in propy and iFeature; `coupling="mean"` divides
    it by the number of pairs. Chou 2000, doi:10.1006/bbrc.2000.3815.

    >>> QSO(lags=1).transform(["AR"])[0, [0, 20]].round(3).tolist()  # their distance is 1
    [0.455, 0.091]
    """

    lags: Lags = 30
    weight: Weight = 0.1
    coupling: Literal["sum", "mean"] = "sum"

    def encode(self, batch: Batch) -> np.ndarray:
        check_matrix(batch.size, len(DISTANCES) * (len(RESIDUES) + self.lags))
        couple = lag_sums if self.coupling == "sum" else lag_means
        terms = (couple(*batch, pair_table(name) ** 2, self.lags) for name in DISTANCES)
        return np.hstack([pseudo_composition(batch, each, self.weight) for each in terms])

    def feature_names(self) -> Sequence[str]:
        columns = [*RESIDUES, *(f"lag{lag + 1}" for lag in range(self.lags))]
        return [f"{name}.{column}" for name in DISTANCES for column in columns]

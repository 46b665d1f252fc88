from collections.abc import Sequence
from typing import Any

import numpy as np

from aabench import RESIDUES, Batch
from aabench.toolkit import Lags, check_width
from aabench_plugins.encoders.by_properties import PropertyEncoder, Weight, pseudo_composition
from aabench_plugins.kernels.correlations import PRODUCT, autocorrelations
from aabench_plugins.properties import standardised


class APseAAC(PropertyEncoder):
    """Amphiphilic (type 2) pseudo amino-acid composition: `[f, w t] / (1 + w sum(t))`.

    f holds the residue frequencies. For each lag up to `lam` and each standardised property, t is
    the mean product of its values at residues that far apart. Chou 2005,
    doi:10.1093/bioinformatics/bth466.

    >>> APseAAC(lam=1).transform(["AAAA"])[0, [0, 20, 21]].round(4).tolist()
    [0.9791, 0.0198, 0.0011]
    """

    lam: Lags = 30
    weight: Weight = 0.05
    properties: Any = "amphiphilic"

    def validate(self) -> None:
        super().validate()
        check_width(len(RESIDUES) + self.lam * len(self.table()))

    def encode(self, batch: Batch) -> np.ndarray:
        properties = standardised(self.table())
        terms = autocorrelations(batch, properties, self.lam, PRODUCT).transpose(0, 2, 1)
        terms = terms.reshape(batch.size, self.lam * properties.shape[1])
        return pseudo_composition(batch, terms, self.weight)

    def feature_names(self) -> Sequence[str]:
        table = self.table()
        return [*RESIDUES, *(f"{name}.lag{lag + 1}" for lag in range(self.lam) for name in table)]

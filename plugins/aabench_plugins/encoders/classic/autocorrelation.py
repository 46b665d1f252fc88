"""How alike a standardised property x is at residues d apart, for each d up to `lags`."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

from aabench import Batch
from aabench.toolkit import check_width
from aabench_plugins.encoders.by_properties import PropertyEncoder
from aabench_plugins.kernels.correlations import GEARY, MORAN, PRODUCT, autocorrelations
from aabench_plugins.properties import standardised


class Autocorrelation(PropertyEncoder):
    kind: ClassVar[int]

    lags: Annotated[int, Meta(ge=1, le=1000)] = 30
    properties: Any = "aaindex8"

    def validate(self) -> None:
        super().validate()
        check_width(self.lags * len(self.table()))

    def encode(self, batch: Batch) -> np.ndarray:
        found = autocorrelations(batch, standardised(self.table()), self.lags, self.kind)
        return found.reshape(batch.size, found.shape[1] * self.lags)

    def feature_names(self) -> Sequence[str]:
        return [f"{name}.lag{lag + 1}" for name in self.table() for lag in range(self.lags)]


class MoreauBroto(Autocorrelation):
    """Normalised Moreau-Broto autocorrelation: `mean(x[i] x[i+d])`.

    Moreau and Broto 1980, Nouv. J. Chim. 4:359.

    >>> MoreauBroto(2, {"x": [1, -1] * 10}).transform(["ACAC"]).tolist()
    [[-1.0, 1.0]]
    """

    kind = PRODUCT


class Moran(Autocorrelation):
    """Moran autocorrelation: `mean((x[i] - m) (x[i+d] - m)) / mean((x - m)^2)`.

    m is the protein's mean of x. Moran 1950, doi:10.1093/biomet/37.1-2.17.

    >>> Moran(lags=2).transform(["ACAC"])[0, :2].round(6).tolist()
    [-1.0, 1.0]
    """

    kind = MORAN


class Geary(Autocorrelation):
    """Geary autocorrelation: `mean((x[i] - x[i+d])^2) / (2 s^2)`.

    s^2 is the protein's sample variance of x. Geary 1954, doi:10.2307/2986645.

    >>> Geary(lags=2).transform(["ACAC"])[0, :2].round(6).tolist()
    [1.5, 0.0]
    """

    kind = GEARY

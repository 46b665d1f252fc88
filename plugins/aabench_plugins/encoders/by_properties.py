"""What the encoders that read a property table have in common."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from aabench import Batch, StatelessEncoder
from aabench_plugins.kernels.kmers import count_residues, normalized
from aabench_plugins.properties import Properties, is_named, properties_of, standardised

Weight = Annotated[float, Meta(ge=0, le=1_000_000)]


class PropertyEncoder(StatelessEncoder):
    """A subclass has a `properties` parameter: a table's name, its path, or a dict."""

    def prepare(self: Any) -> None:
        super().prepare()
        table = self.table()
        standardised(table)
        if not is_named(self.properties):
            self.properties = table  # so that workers and saved models need no file

    def table(self: Any) -> Properties:
        return properties_of(self.properties)


def pseudo_composition(batch: Batch, terms: np.ndarray, weight: float) -> np.ndarray:
    """Chou's `[f, w t] / (1 + w sum(t))`. Where signed terms cancel the divisor, it is 1."""
    terms = terms * weight
    features = np.hstack([normalized(count_residues(*batch), "frequency"), terms])
    divisor = 1 + terms.sum(axis=1, keepdims=True)
    features /= np.where(np.abs(divisor) < 1e-9, 1, divisor)
    return features

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aabench import RESIDUES, Batch, InputError, StatelessEncoder
from aabench.toolkit import Lags, NonNegative
from aabench_plugins.kernels.kmers import count_residues, normalized
from aabench_plugins.kernels.lags import lag_means
from aabench_plugins.properties import Properties, read_properties, standardised

WANG = read_properties(Path(__file__).parent / "../properties/wang2017.tsv")
TABLES = {
    "wang": WANG,
    "chou": {name: WANG[name] for name in ("hydrophobicity", "hydrophilicity", "mass")},
}


class PseAAC(StatelessEncoder):
    """Type 1 pseudo amino-acid composition: `[f, w t] / (1 + w sum(t))`. Chou, Proteins 43:246.

    f holds the residue frequencies. For each lag up to `lam`, t is the mean, over residues that
    far apart, of the mean squared difference of their standardised properties. `properties` is
    "wang" (the six of Wang et al. 2017), "chou" (the original three), the path of a table, or a
    dict from names to 20 values.

    >>> PseAAC(lam=2).transform(["AAAA"])[0, [0, 20, 21]].tolist()
    [1.0, 0.0, 0.0]
    """

    lam: Lags = 30
    weight: NonNegative = 0.05
    properties: Any = "wang"

    def prepare(self) -> None:
        super().prepare()
        table = self.table()
        standardised(table)
        if not any(table is named for named in TABLES.values()):
            self.properties = table  # so that workers and saved models need no file

    def table(self) -> Properties:
        given = self.properties
        if isinstance(given, str) and given.lower() in TABLES:
            return TABLES[given.lower()]
        if isinstance(given, str | Path) and Path(given).is_file():
            return read_properties(Path(given))
        if not hasattr(given, "items"):
            raise InputError(f"properties is wang, chou or the path of a table, not {given!r}")
        return {str(name): _in_residue_order(values) for name, values in given.items()}

    def pair_values(self, properties: np.ndarray) -> np.ndarray:
        return ((properties[:, None] - properties) ** 2).mean(axis=2)

    def order_terms(self, batch: Batch, pair: np.ndarray) -> np.ndarray:
        return lag_means(*batch, pair, self.lam)

    def encode(self, batch: Batch) -> np.ndarray:
        terms = self.order_terms(batch, self.pair_values(standardised(self.table()))) * self.weight
        features = np.hstack([normalized(count_residues(*batch), "frequency"), terms])
        features /= 1 + terms.sum(axis=1, keepdims=True)
        return features

    def feature_names(self) -> Sequence[str]:
        return [*RESIDUES, *(f"lambda{term + 1}" for term in range(self.lam))]


def _in_residue_order(values: Any) -> list[float]:
    if hasattr(values, "keys") and set(RESIDUES) <= set(values.keys()):
        values = [values[residue] for residue in RESIDUES]
    try:
        return [float(value) for value in values]
    except (TypeError, ValueError) as error:
        raise InputError("each property needs a number for each of the 20 residues") from error

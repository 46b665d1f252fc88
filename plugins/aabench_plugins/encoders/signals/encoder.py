from collections.abc import Sequence

import numpy as np

from aabench import Batch, StatelessEncoder
from aabench.toolkit import pack
from aabench_plugins.encoders.signals import features
from aabench_plugins.encoders.signals.stretches import Stretches

GROUPS = (
    features.signal_peptide,
    features.transit_peptide,
    features.membrane,
    features.nuclear,
    features.ends,
    features.profile,
    features.composition,
)


class Signals(StatelessEncoder):
    """Signal and transit peptides, membrane helices, sorting motifs, and profiles.

    >>> names = Signals().feature_names()
    >>> Signals().transform(["MAAAKDEL", "MKDELAAA"])[:, names.index("ends.kdel")].tolist()
    [1.0, 0.0]
    """

    def encode(self, batch: Batch) -> np.ndarray:
        return np.column_stack(list(self._columns(batch).values()))

    def feature_names(self) -> Sequence[str]:
        return list(self._columns(pack(["M"])))

    def _columns(self, batch: Batch) -> features.Columns:
        protein = Stretches.whole(batch)
        return {
            f"{group.__name__}.{name}": values
            for group in GROUPS
            for name, values in group(protein).items()
        }

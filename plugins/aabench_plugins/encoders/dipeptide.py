from collections.abc import Sequence

import numpy as np

from aabench import RESIDUES, Batch, StatelessEncoder
from aabench_plugins.kernels.kmers import Normalize, count_pairs, normalized


class Dipeptide(StatelessEncoder):
    """The count of each pair of adjacent residues, overlaps included, over the number of pairs.

    >>> Dipeptide().transform(["AAAAC"])[0, :2].tolist()
    [0.75, 0.25]
    """

    normalize: Normalize = "frequency"

    def encode(self, batch: Batch) -> np.ndarray:
        return normalized(count_pairs(*batch, 1), self.normalize)

    def feature_names(self) -> Sequence[str]:
        return [first + second for first in RESIDUES for second in RESIDUES]

from collections.abc import Sequence

import numpy as np

from aabench import Batch, StatelessEncoder
from aabench_plugins.kernels.kmers import count_pairs
from aabench_plugins.properties import shipped
from aabench_plugins.properties.alphabets import ALPHABETS


class DDE(StatelessEncoder):
    """Dipeptide deviation from the expected mean: `(f - m) / sqrt(m (1 - m) / n)`.

    f is a dipeptide's frequency among the protein's n dipeptides, and m the product of its
    residues' shares of the 61 sense codons. Saravanan and Gautham 2015, doi:10.1089/omi.2015.0095.

    >>> DDE().transform(["AAAAC"])[0, :2].round(2).tolist()
    [22.79, 10.7]
    """

    def encode(self, batch: Batch) -> np.ndarray:
        codons = np.array(shipped("residues")["codons"])
        expected = np.outer(codons, codons).ravel() / codons.sum() ** 2
        features = count_pairs(*batch, 1)
        pairs = features.sum(axis=1, keepdims=True)
        features -= pairs * expected
        features /= np.sqrt(np.maximum(pairs, 1))
        features /= np.sqrt(expected * (1 - expected))
        return features

    def feature_names(self) -> Sequence[str]:
        return ALPHABETS["full"].words(2)

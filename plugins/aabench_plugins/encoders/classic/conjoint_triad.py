from collections.abc import Sequence
from typing import Literal

import numpy as np

from aabench import Batch, StatelessEncoder
from aabench_plugins.kernels.kmers import count_words, normalized
from aabench_plugins.properties.alphabets import ALPHABETS


class ConjointTriad(StatelessEncoder):
    """The counts c of the 343 triads of seven residue classes, as `(c - min(c)) / max(c)`.

    Shen et al. 2007, doi:10.1073/pnas.0607879104.

    >>> ConjointTriad().transform(["AGVAI"])[0, :3].tolist()
    [1.0, 0.5, 0.0]
    """

    normalize: Literal["max", "frequency", "count", "standard"] = "max"

    def encode(self, batch: Batch) -> np.ndarray:
        counts = count_words(batch, ALPHABETS["shen"].letters, 3)
        if self.normalize != "max":
            return normalized(counts, self.normalize)
        most = counts.max(axis=1, keepdims=True, initial=1)
        counts -= counts.min(axis=1, keepdims=True)
        counts /= most
        return counts

    def feature_names(self) -> Sequence[str]:
        return ALPHABETS["shen"].words(3)

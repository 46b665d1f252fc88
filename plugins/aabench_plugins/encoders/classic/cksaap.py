from collections.abc import Sequence

import numpy as np

from aabench import Batch, StatelessEncoder
from aabench.toolkit import Lags, check_matrix, check_width
from aabench_plugins.kernels.kmers import Normalize, count_words, normalized
from aabench_plugins.properties.alphabets import alphabet_of


class CKSAAP(StatelessEncoder):
    """For each gap g from 0 to `gap`: each pair with g residues between, over all such pairs.

    Chen et al. 2007, doi:10.1186/1472-6807-7-25.

    >>> CKSAAP(gap=1).transform(["ACAC"])[0, [1, 400]].round(2).tolist()  # AC and A.A
    [0.67, 0.5]
    """

    gap: Lags = 5
    alphabet: str | tuple[str, ...] = "full"
    normalize: Normalize = "frequency"

    def validate(self) -> None:
        super().validate()
        check_width(self._width())

    def _width(self) -> int:
        return (self.gap + 1) * len(alphabet_of(self.alphabet)) ** 2

    def encode(self, batch: Batch) -> np.ndarray:
        check_matrix(batch.size, self._width())
        letters = alphabet_of(self.alphabet).letters
        features = np.empty((batch.size, self._width()))
        for gap, block in enumerate(np.hsplit(features, self.gap + 1)):
            block[:] = normalized(count_words(batch, letters, 2, gap + 1), self.normalize)
        return features

    def feature_names(self) -> Sequence[str]:
        pairs = alphabet_of(self.alphabet).words(2)
        return [f"{pair}.gap{gap}" for gap in range(self.gap + 1) for pair in pairs]

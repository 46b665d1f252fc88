from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from aabench import Batch, StatelessEncoder
from aabench.toolkit import check_width
from aabench_plugins.kernels.kmers import Normalize, count_words, normalized
from aabench_plugins.properties.alphabets import alphabet_of

WordLength = Annotated[int, Meta(ge=1, le=50)]


class Kmer(StatelessEncoder):
    """The count of each word of `k` adjacent letters, overlaps included, over the number of words.

    `alphabet` is "full", the name of a reduced one, or groups such as "AGVILFPMWC,YTSHNQRKDE".
    The spectrum of Leslie et al. 2002, doi:10.1142/9789812799623_0053.

    >>> Kmer(k=2, alphabet="AGVILFPMWC,YTSHNQRKDE").transform(["AAVKD"]).tolist()
    [[0.5, 0.25, 0.0, 0.25]]
    """

    k: WordLength = 3
    alphabet: str | tuple[str, ...] = "full"
    normalize: Normalize = "frequency"

    def validate(self) -> None:
        super().validate()
        check_width(len(alphabet_of(self.alphabet)) ** int(self.k))

    def encode(self, batch: Batch) -> np.ndarray:
        counts = count_words(batch, alphabet_of(self.alphabet).letters, self.k)
        return normalized(counts, self.normalize)

    def feature_names(self) -> Sequence[str]:
        self.validate()
        return alphabet_of(self.alphabet).words(self.k)


class Grouped(Kmer):
    """The share of aliphatic, aromatic, positive, negative and uncharged residues.

    With `k` of 1, 2 and 3, these are GAAC, GDPC and GTPC of iFeature. Chen et al. 2018,
    doi:10.1093/bioinformatics/bty140.

    >>> Grouped().transform(["AVKD"]).tolist()
    [[0.5, 0.0, 0.25, 0.25, 0.0]]
    """

    k: WordLength = 1
    alphabet: str | tuple[str, ...] = "physicochemical"

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from sklearn.utils.validation import check_is_fitted

from aabench import Batch, Encoder, InputError
from aabench.toolkit import Count, Seed, check_matrix, pack
from aabench_plugins.kernels.kmeans import kmeans, nearest_centres
from aabench_plugins.kernels.windows import Windows

MAX_DISTANCES = 20_000_000_000  # in one fit; about a minute


class BagOfWords(Encoder):
    """The share of a protein's windows whose composition is nearest to each of `words` centres.

    k-means learns the centres from a seeded `sample` of the windows. This is the baseline of Chen
    et al. 2019, doi:10.1155/2019/2436924.

    >>> encoder = BagOfWords(window=2, words=2).fit(["AAAA", "CCCC"])
    >>> sorted(encoder.transform(["AAAXCC"])[0].tolist())
    [0.4, 0.6]
    """

    window: Count = 35
    words: Annotated[int, Meta(ge=1, le=4096)] = 100
    iterations: Annotated[int, Meta(ge=1, le=1000)] = 30
    sample: Annotated[int, Meta(ge=1, le=500_000)] = 20_000
    random_state: Seed = None

    def validate(self) -> None:
        super().validate()
        if (distances := self.words * self.iterations * self.sample) > MAX_DISTANCES:
            raise InputError(
                f"words x iterations x sample is {distances:,}, and the limit is"
                f" {MAX_DISTANCES:,}. Lower one of them."
            )

    def fit(self, X: Any, y: Any = None) -> Self:
        self.validate()
        windows = Windows(pack(X), self.window)
        if not len(windows):
            raise InputError("there are no sequences to learn words from")
        rng = np.random.default_rng(self.random_state or 0)
        self.centres_ = kmeans(windows.sample(self.sample, rng), self.words, self.iterations, rng)
        return self

    def encode(self, batch: Batch) -> np.ndarray:
        check_is_fitted(self, "centres_")
        check_matrix(batch.size, len(self.centres_))
        windows = Windows(batch, self.window)
        counts = np.zeros((batch.size, len(self.centres_)))
        for owners, compositions in windows.chunks():
            np.add.at(counts, (owners, nearest_centres(compositions, self.centres_)[0]), 1)
        counts /= windows.per_sequence[:, None]
        return counts

    def feature_names(self) -> Sequence[str]:
        return [f"word{word + 1}" for word in range(self.words)]

"""The input of a classifier that takes alignments, for proteins that it has not seen."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from joblib import cpu_count

from aabench.contracts.encoder import Encoder
from aabench.sequences.alphabet import clean_all


class Alignments(Encoder):
    """A protein's local alignment score with each training protein."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.targets_ = clean_all(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        from aabench.sequences.alignment import scores_against

        return scores_against(clean_all(X), self.targets_, cpu_count())

    def feature_names(self) -> Sequence[str]:
        return [f"protein{row + 1}" for row in range(len(self.targets_))]

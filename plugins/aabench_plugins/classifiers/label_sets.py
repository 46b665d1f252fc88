"""For classifiers that take each set of labels as one class."""

import numpy as np


def by_label(scores: np.ndarray, label_sets: np.ndarray) -> np.ndarray:
    """The best set with each label, less the best without it: positive for the winner's."""
    scores = scores - 1e-8 * np.arange(len(label_sets))  # the earliest set wins a tie
    return np.column_stack(
        [
            scores[:, has].max(axis=1, initial=-1) - scores[:, ~has].max(axis=1, initial=-1)
            for has in label_sets.T
        ]
    )

"""What classifiers that standardise their features have in common."""

import numpy as np

from aabench import Classifier
from aabench.toolkit import standardiser


class Scaled(Classifier):
    """Centres the columns, and with `scale` gives each unit variance."""

    scale: bool = True

    def learn_scale(self, X: np.ndarray) -> None:
        self.mean_, self.factor_ = standardiser(X)
        if not self.scale:
            self.factor_ = np.ones_like(self.factor_)

    def scaled(self, X: np.ndarray) -> np.ndarray:
        rows = X - self.mean_
        rows *= self.factor_
        return rows


def outside(folds: list[np.ndarray], count: int) -> np.ndarray:
    """Marks the rows that are in no fold. What is fitted on them may serve every fold."""
    return ~np.isin(np.arange(count), np.concatenate(folds))


def lost_with(folds: list[np.ndarray], truth: np.ndarray) -> np.ndarray:
    """For each row of the folds, marks the classes that lie wholly within its fold."""
    lost = [truth[fold].sum(axis=0) for fold in folds] == truth.sum(axis=0)
    return np.repeat(lost, [len(fold) for fold in folds], axis=0)

"""What a score is worth: predictions that need no encoder."""

from typing import Any

import numpy as np

from aabench import Classifier


def _scores(answer: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Scores that predict exactly the labels in `answer`, and order labels by their support."""
    return (answer * (1 + 1e-6) + support) / (2 + 1e-6)


def _commonest(truth: np.ndarray) -> np.ndarray:
    """Scores for the commonest label set. Of equals, the one with the earliest label wins."""
    packed = np.packbits(~truth, axis=1)
    keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return _scores(truth[first[counts.argmax()]], truth.mean(axis=0))


class Length(Classifier):
    """The commonest label set among the training proteins in the same tenth of lengths."""

    takes = "sequences"
    bins = 10

    def as_input(self, X: Any) -> np.ndarray:
        return np.fromiter(map(len, X), float)

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        edges = np.unique(np.sort(X)[np.arange(1, self.bins) * len(X) // self.bins])
        self.edges_ = edges[edges > X.min()]
        bin_of = np.digitize(X, self.edges_)
        self.scores_ = np.array([_commonest(truth[bin_of == b]) for b in range(bin_of.max() + 1)])

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        return self.scores_[np.digitize(X, self.edges_)]


class Commonest(Length):
    """One answer for every protein: the data set's commonest label set."""

    constant = True
    bins = 1


class BestHit(Classifier):
    """The labels of the training protein with the best local alignment; the earliest on a tie."""

    takes = "alignments"

    def as_input(self, X: Any) -> np.ndarray:
        return np.asarray(X)

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        self.truth_ = truth

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        best = np.column_stack([X[:, has].max(axis=1, initial=0) for has in self.truth_.T])
        support = best / np.maximum(best.max(axis=1, keepdims=True), 1)
        return _scores(self.truth_[X.argmax(axis=1)], support)

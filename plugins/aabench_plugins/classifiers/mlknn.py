"""ML-kNN: Zhang and Zhou, Pattern Recognition 40:2038, 2007."""

from typing import Any

import numpy as np

from aabench import Classifier, compiled
from aabench.toolkit import Count, Positive
from aabench_plugins.kernels.neighbours import nearest

MAX_LISTED_NEIGHBOURS = 50_000_000
SHORT_LIST = 100  # of neighbours; the time to keep one sorted grows with its square


class MLkNN(Classifier):
    """Each label's posterior, given how many of the k nearest training rows have it.

    No row is its own neighbour. A label is predicted when its posterior exceeds 0.5; if none
    does, the top label is, unless `allow_empty`.
    """

    k: Count | None = None
    smoothing: Positive = 1.0
    allow_empty: bool = False

    grid = {"k": (10, 1, 3, 5, 7, 15)}

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        self.rows_, self.truth_ = X, truth
        self.k_ = min(self.setting("k"), len(X) - 1)
        self.posteriors_ = self._posteriors(nearest(X, self.k_), truth)

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        return _look_up(self.posteriors_, nearest(self.rows_, self.k_, X), self.truth_)

    def decide(self, scores: np.ndarray, fill_empty: bool = True) -> np.ndarray:
        return super().decide(scores, fill_empty and not self.allow_empty)

    def _posteriors(self, neighbours: np.ndarray, truth: np.ndarray) -> np.ndarray:
        votes = truth[neighbours].sum(axis=1)
        return _posteriors(_histogram(votes, truth, neighbours.shape[1]), float(self.smoothing))

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: list[dict[str, Any]]
    ) -> list[np.ndarray]:
        """Predictions at each k, from one search."""
        X, truth = self.start_fit(X, y)
        ks = [min(setting.get("k") or self.setting("k"), len(X) - 1) for setting in settings]
        own, tested = nearest(X, max(ks)), nearest(X, max(ks), self.as_input(X_test))
        return [
            self.decide(_look_up(self._posteriors(own[:, :k], truth), tested[:, :k], truth))
            for k in ks
        ]

    def predict_left_out(
        self, X: Any, y: Any, folds: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """What refitting without each fold would predict for it, from one search."""
        X, truth = self.start_fit(X, y)
        k, sizes = self.setting("k"), np.array([len(fold) for fold in folds])
        depth = k + int(sizes.max())
        if depth >= len(X) or depth * len(X) > MAX_LISTED_NEIGHBOURS:
            return None
        if depth > SHORT_LIST and depth**2 > len(folds) * len(X):  # refitting is then quicker
            return None
        rows, ends = np.concatenate(folds), sizes.cumsum()
        neighbours = nearest(X, depth)
        votes, cited = truth[neighbours[:, :k]].sum(axis=1), neighbours[:, :k].ravel()
        citing = np.argsort(cited) // k, np.bincount(cited + 1, minlength=len(X) + 1).cumsum()
        whole = _histogram(votes, truth, k)
        scores = _left_out(
            neighbours, truth, votes, whole, *citing, rows, ends, float(self.smoothing)
        )
        if not self.multilabel_:  # a class that lies wholly in a fold is unknown to its fit
            held = np.add.reduceat(truth[rows], ends - sizes, dtype=int)
            scores[np.repeat(held == truth.sum(axis=0), sizes, axis=0)] = -np.inf
        return self.decide(scores), scores


def _look_up(posteriors: np.ndarray, neighbours: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return posteriors[np.arange(truth.shape[1]), truth[neighbours].sum(axis=1)]


@compiled
def _histogram(votes: np.ndarray, truth: np.ndarray, k: int) -> np.ndarray:
    """Rows counted by [has the label, label, neighbours with it]."""
    histogram = np.zeros((2, truth.shape[1], k + 1), np.int64)
    for row in range(len(truth)):
        _count(histogram, votes[row], truth[row], 1)
    return histogram


@compiled
def _count(histogram: np.ndarray, votes: np.ndarray, truth: np.ndarray, change: int) -> None:
    for label in range(len(truth)):
        histogram[1 if truth[label] else 0, label, votes[label]] += change


@compiled
def _posteriors(histogram: np.ndarray, smoothing: float) -> np.ndarray:
    _, labels, outcomes = histogram.shape
    posteriors = np.empty((labels, outcomes))
    for label in range(labels):
        lacking, having = histogram[0, label].sum(), histogram[1, label].sum()
        against = (smoothing + lacking) / (smoothing * outcomes + lacking)
        favour = (smoothing + having) / (smoothing * outcomes + having)
        for votes in range(outcomes):
            yes = favour * (smoothing + histogram[1, label, votes])
            no = against * (smoothing + histogram[0, label, votes])
            posteriors[label, votes] = yes / (yes + no)
    return posteriors


@compiled
def _vote(
    neighbours: np.ndarray, absent: np.ndarray, truth: np.ndarray, k: int, votes: np.ndarray
) -> None:
    votes[:] = 0
    for neighbour in neighbours:
        if not absent[neighbour]:
            for label in range(len(votes)):
                votes[label] += truth[neighbour, label]
            k -= 1
            if not k:
                break


@compiled
def _left_out(
    neighbours: np.ndarray,
    truth: np.ndarray,
    votes: np.ndarray,
    whole: np.ndarray,
    citing: np.ndarray,
    citing_ends: np.ndarray,
    held_out: np.ndarray,
    ends: np.ndarray,
    smoothing: float,
) -> np.ndarray:
    """Taking a fold away changes only the votes of the rows that cite one of it as a neighbour."""
    k = whole.shape[2] - 1
    absent = np.zeros(len(truth), np.bool_)
    recounted_for = np.zeros(len(truth), np.int64)
    scores = np.empty((len(held_out), truth.shape[1]))
    fresh = np.zeros(truth.shape[1], np.int64)
    start = 0
    for end in ends:
        rows, histogram = held_out[start:end], whole.copy()
        for row in rows:
            absent[row] = True
        for row in rows:
            _count(histogram, votes[row], truth[row], -1)
            for other in citing[citing_ends[row] : citing_ends[row + 1]]:
                if not absent[other] and recounted_for[other] != end:
                    recounted_for[other] = end
                    _vote(neighbours[other], absent, truth, k, fresh)
                    _count(histogram, votes[other], truth[other], -1)
                    _count(histogram, fresh, truth[other], 1)
        posteriors = _posteriors(histogram, smoothing)
        for place in range(start, end):
            _vote(neighbours[held_out[place]], absent, truth, k, fresh)
            for label in range(len(fresh)):
                scores[place, label] = posteriors[label, fresh[label]]
        for row in rows:
            absent[row] = False
        start = end
    return scores

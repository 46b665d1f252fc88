from typing import Annotated

import numpy as np
from msgspec import Meta
from sklearn.ensemble import RandomForestRegressor

from aabench import Classifier, compiled
from aabench.toolkit import Count, Seed

LEAF = -1  # scikit-learn's mark for a node without children


class Forest(Classifier):
    """A random forest (Breiman, Machine Learning 45:5, 2001), with all labels in each tree.

    The trees are scikit-learn's regression trees on the 0/1 labels, whose squared error is the
    Gini impurity. They are kept as plain arrays. A score is the mean share in the leaves reached.
    """

    trees: Annotated[int, Meta(ge=1, le=10_000)] = 100
    leaf: Count = 1
    random_state: Seed = None

    def learn(self, X: np.ndarray, truth: np.ndarray) -> None:
        forest = RandomForestRegressor(
            self.trees,
            min_samples_leaf=self.leaf,
            max_features="sqrt",
            random_state=self.random_state or 0,
        ).fit(X, truth if truth.shape[1] > 1 else truth[:, 0])
        trees = [estimator.tree_ for estimator in forest.estimators_]
        self.roots_ = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        self.children_ = np.vstack(
            [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        ).astype(np.int32)
        self.columns_ = np.concatenate([tree.feature for tree in trees]).astype(np.int32)
        self.cuts_ = np.concatenate([tree.threshold for tree in trees])
        self.shares_ = np.vstack([tree.value[:, :, 0].astype(np.float32) for tree in trees])

    def label_scores(self, X: np.ndarray) -> np.ndarray:
        rows = X.astype(np.float32)  # as the trees saw them
        return _descend(rows, self.roots_, self.children_, self.columns_, self.cuts_, self.shares_)


@compiled
def _descend(
    rows: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    columns: np.ndarray,
    cuts: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    scores = np.zeros((len(rows), shares.shape[1]))
    for root in roots:
        for row in range(len(rows)):
            node = root
            while children[node, 0] != LEAF:
                node = root + children[node, int(rows[row, columns[node]] > cuts[node])]
            for label in range(shares.shape[1]):
                scores[row, label] += shares[node, label]
    return scores / len(roots)

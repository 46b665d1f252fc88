"""The procedure of Chen et al. 2019, whose shortcuts can be taken away one at a time."""

from functools import cache
from typing import Any, Self

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.model_selection import ParameterGrid

from aabench import Block, Dataset, InputError
from aabench.toolkit import (
    Component,
    Labelled,
    evaluate_block,
    features_of,
    leave_group_out,
    members,
    predict_folds,
)
from aabench_datasets.papers.racing import race

SHORTCUTS = ("synthetic", "duplicates", "oversampling", "tuning", "dictionary")
BLOCKS = 10  # that share a dictionary and a choice of settings, as in `aabench run`

Settings = list[dict[str, Any]]
Scored = tuple[np.ndarray, np.ndarray, np.ndarray]  # truth, predicted and scores


class Oversampled(Component):
    """PCA, SMOTE, and a classifier that has `predict_grid`. Settings go to the classifier."""

    classifier: Any
    components: int
    growth: dict[int, float]  # what SMOTE multiplies a class's size by
    seed: int

    def set_params(self, **setting: Any) -> Self:
        self.classifier.set_params(**setting)
        return self

    def resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The projected rows, followed by the synthetic ones."""
        self.pca_ = PCA(min(self.components, *X.shape), svd_solver="covariance_eigh")
        sizes = {label: round(by * np.sum(y == label)) for label, by in self.growth.items()}
        smote = SMOTE(sampling_strategy=sizes, random_state=self.seed)
        return smote.fit_resample(self.pca_.fit_transform(X), y)

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = self.classifier.fit(*self.resample(X, y)).classes_
        return self

    def predict_scored(self, X: np.ndarray) -> Any:
        return self.classifier.predict_scored(self.pca_.transform(X))

    def predict_grid(self, X: Any, y: Any, X_test: Any, settings: Settings) -> Any:
        training = self.resample(X, y)
        return self.classifier.predict_grid(*training, self.pca_.transform(X_test), settings)


def oversampled_jackknife(
    data: Dataset,
    encoder: Any,
    classifier: Any,
    seed: int,
    *,
    components: int,
    growth: dict[str, float],
    grid: dict[str, list[Any]],
    without: str | None = None,
) -> dict[str, np.ndarray]:
    """Features, PCA and SMOTE on all rows, then the best jackknife score among the settings.

    As in the paper, proteins with several labels are left out. `without` takes away one of these
    shortcuts, and all before it:

    synthetic     synthetic rows are scored
    duplicates    a held-out protein's identical copy stays in training
    oversampling  PCA and SMOTE see the held-out protein
    tuning        the settings are chosen on the scored proteins
    dictionary    the encoder is fitted on the held-out proteins too
    """
    if without not in (None, *SHORTCUTS):
        raise InputError(f"`without` is one of {', '.join(SHORTCUTS)}, not {without!r}")
    if not growth.keys() <= set(data.classes):
        raise InputError(f"`growth` may name only the classes {', '.join(data.classes)}")
    kept = SHORTCUTS[SHORTCUTS.index(without) + 1 :] if without else SHORTCUTS
    factors = {data.classes.index(name): factor for name, factor in growth.items()}
    model, settings = Oversampled(classifier, components, factors, seed), list(ParameterGrid(grid))
    single = np.flatnonzero(data.truth.sum(axis=1) == 1)
    truth, data = data.truth[single], data.take(single)
    y, everything = truth.argmax(axis=1), np.arange(len(single))

    def encoded(train: np.ndarray) -> Labelled:
        fitted = clone(encoder).fit([data.sequences[row] for row in train], y[train])
        return Labelled(features_of(fitted, data.sequences, data.ids), truth, False, data.twins)

    rows = encoded(everything) if "dictionary" in kept else None
    if rows and "tuning" in kept:
        folds = members(everything if "duplicates" in kept else data.twins)
        if "oversampling" in kept:
            X, labels = model.resample(rows.X, y)
            grown = np.arange(len(labels))
            rows = Labelled(X, labels[:, None] == np.arange(truth.shape[1]), False, grown)
            model, folds = classifier, members(grown) if "synthetic" in kept else folds
        parts = _best_jackknife(model, settings, rows, folds)
    else:
        parts = [
            _tuned(model, settings, rows or encoded(block.train), block, seed)
            for block in leave_group_out(truth, data.twins, BLOCKS, seed)
        ]
    return dict(zip(("truth", "predicted", "scores"), map(np.vstack, zip(*parts))))


def _best_jackknife(
    model: Any, settings: Settings, rows: Labelled, folds: list[np.ndarray]
) -> list[Scored]:
    models = [clone(model).set_params(**setting) for setting in settings]

    @cache
    def scored(setting: int, fold: int) -> Scored:
        block = Block(np.delete(np.arange(len(rows.X)), folds[fold]), [folds[fold]])
        return rows.truth[block.test], *predict_folds(models[setting], rows, block)

    def trial(setting: int, fold: int) -> tuple[int, float]:
        truth, predicted, scores = scored(setting, fold)
        margins = scores[truth] - np.where(truth, -np.inf, scores).max(axis=1)
        return int((truth != predicted).any(axis=1).sum()), margins.min()

    best = race(trial, len(settings), len(folds))
    return [scored(best, fold) for fold in range(len(folds))]


def _tuned(model: Any, settings: Settings, rows: Labelled, block: Block, seed: int) -> Scored:
    outcome = evaluate_block(model, settings, rows, block, seed, False)
    return rows.truth[block.test], outcome["predicted"], outcome["scores"]

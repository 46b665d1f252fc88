"""What workers do: fit encoders, choose settings on inner folds, and predict held-out rows."""

import json
import random
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.base import clone

from aabench.cache import Arrays
from aabench.contracts.encoder import features_of, fit_with_groups
from aabench.contracts.protocol import Block
from aabench.evaluation.folds import deal, members
from aabench.evaluation.predicting import (
    Labelled,
    as_matrices,
    as_truth,
    fit_classifier,
    predict_matrices,
)

INNER_FOLDS = 5
TUNING_ROWS = 3000  # larger training sets are sampled; a classifier may set `tuning_rows`


def seed_globals(seed: int) -> None:
    """A plugin that draws from the global generators still gives the same result on any worker."""
    random.seed(seed)
    np.random.seed(seed)


def encode_rows(encoder: Any, sequences: Sequence[str], ids: Sequence[str]) -> Arrays:
    seed_globals(0)
    started = perf_counter()
    return {"features": features_of(encoder, sequences, ids), "seconds": perf_counter() - started}


def fit_and_encode(
    encoder: Any,
    sequences: Sequence[str],
    ids: Sequence[str],
    train: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    seed: int,
) -> Arrays:
    """Features of all rows from an encoder fitted on `train`, whose labels alone are in `y`."""
    seed_globals(seed)
    started = perf_counter()
    fitted = fit_with_groups(clone(encoder), [sequences[row] for row in train], y, groups)
    return {"features": features_of(fitted, sequences, ids), "seconds": perf_counter() - started}


def inner_scores(
    classifier: Any, settings: list[dict[str, Any]], data: Labelled, rows: np.ndarray, seed: int
) -> np.ndarray:
    """Each setting's share of exactly right predictions, over inner folds of `rows`."""
    limit = getattr(classifier, "tuning_rows", TUNING_ROWS)
    if len(rows) > limit:
        rows = np.sort(np.random.default_rng(seed).choice(rows, limit, replace=False))
    folds = members(deal(data.truth[rows], data.groups[rows], INNER_FOLDS, seed))
    right = np.zeros(len(settings))
    for fold in folds if len(folds) > 1 else ():
        train, test = np.delete(rows, fold), rows[fold]
        for index, predicted in enumerate(_try_settings(classifier, settings, data, train, test)):
            chosen = as_truth(np.asarray(predicted), data.truth.shape[1])
            right[index] += (chosen == data.truth[test]).all(axis=1).sum()
    return right / len(rows)


def _try_settings(
    classifier: Any,
    settings: list[dict[str, Any]],
    data: Labelled,
    train: np.ndarray,
    test: np.ndarray,
) -> list[np.ndarray]:
    X = data.features(test, train)
    if hasattr(classifier, "predict_grid"):  # shares work among the settings
        training = data.features(train, train), data.y(train)
        return list(clone(classifier).predict_grid(*training, X, settings))
    candidates = (clone(classifier).set_params(**setting) for setting in settings)
    return [fit_classifier(candidate, data, train).predict(X) for candidate in candidates]


def predict_folds(classifier: Any, data: Labelled, block: Block) -> tuple[np.ndarray, np.ndarray]:
    """Predictions and scores for `block.test`, each fold by a fit that never saw it."""
    rows = np.sort(np.concatenate([block.train, block.test]))
    folds = [np.searchsorted(rows, fold) for fold in block.folds]
    classes = data.truth.shape[1]
    if len(folds) > 1 and hasattr(classifier, "predict_left_out"):  # the same, but faster
        model = clone(classifier)
        output = model.predict_left_out(data.features(rows, rows), data.y(rows), folds)
        if output is not None:
            return as_matrices(output[0], output[1], model.classes_, classes)
    parts = []
    for fold in folds:
        train = np.delete(rows, fold)
        if getattr(classifier, "constant", False):  # the floor: the best one answer for all
            train = rows
        model = fit_classifier(classifier, data, train)
        parts.append(predict_matrices(model, data.features(rows[fold], train), classes))
    predicted, scores = zip(*parts)
    return np.vstack(predicted), np.vstack(scores)


def evaluate_block(
    classifier: Any,
    settings: list[dict[str, Any]],
    data: Labelled,
    block: Block,
    seed: int,
    compared: bool,
) -> Arrays:
    """Tune on the block's training rows, then predict its folds. The earliest best setting wins.

    `compared` asks for the inner score even if there is nothing to tune, as a sweep needs it.
    """
    seed_globals(seed)
    inner = np.zeros(1)
    if compared or len(settings) > 1:
        inner = inner_scores(classifier, settings, data, block.train, seed)
    best = settings[int(inner.argmax())]
    predicted, scores = predict_folds(clone(classifier).set_params(**best), data, block)
    return {
        "predicted": predicted,
        "scores": scores,
        "inner": inner.max(),
        "setting": json.dumps(best, default=repr),
    }

"""The best cross-validated setting of a grid, without scoring every setting on every fold."""

from collections.abc import Callable

import numpy as np


def race(trial: Callable[[int, int], tuple[int, float]], settings: int, folds: int) -> int:
    """The setting with the fewest errors over all folds; the earliest on a tie.

    `trial(setting, fold)` gives the errors and the margin. Only the setting with the fewest errors
    so far moves on, so the first to finish can't be beaten. Margins only save time: a setting
    takes first the folds that others found hardest, where a poor one falls behind soonest.
    """
    errors, left = np.zeros(settings, int), np.ones((settings, folds), bool)
    margins, tries = np.zeros(folds), np.zeros(folds)
    while left[leader := int(errors.argmin())].any():
        open_folds = np.flatnonzero(left[leader])
        fold = int(open_folds[(margins / np.maximum(tries, 1))[open_folds].argmin()])
        wrong, margin = trial(leader, fold)
        errors[leader] += wrong
        margins[fold] += margin
        tries[fold] += 1
        left[leader, fold] = False
    return leader

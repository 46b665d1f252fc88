"""The best cross-validated setting of a grid, without scoring every setting on every fold."""

from collections.abc import Callable

import numpy as np


def race(count_errors: Callable[[int, int], int], settings: int, folds: int) -> int:
    """The setting with the fewest errors over all folds; the earliest on a tie.

    Only the setting with the fewest errors so far moves on, so the first to finish can't be
    beaten. It takes first the folds on which others failed, where a poor one falls behind soonest.
    """
    by_setting, by_fold = np.zeros(settings, int), np.zeros(folds, int)
    left = np.ones((settings, folds), bool)
    while left[leader := int(by_setting.argmin())].any():
        fold = int(np.where(left[leader], by_fold, -1).argmax())
        errors = count_errors(leader, fold)
        by_setting[leader] += errors
        by_fold[fold] += errors
        left[leader, fold] = False
    return leader

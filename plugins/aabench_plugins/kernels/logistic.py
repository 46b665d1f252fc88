"""Many penalised logistic regressions on one matrix, solved together in single precision.

Problems differ in their penalty and in the rows that they use, so that a grid or a jackknife
takes two large matrix products a step. No problem's steps depend on another's.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh

MAX_STEPS = 1000
SMALLEST_GAIN = 1e-5  # in the summed log loss; a problem whose step gains less is solved
MAX_ROTATED = 4000  # rows or columns, whichever are fewer; past this, rotating costs too much
TYPICAL_CURVATURE = 0.05  # p(1 - p) of a fitted model, for the preconditioner


def chances(logits: np.ndarray, exclusive: bool, axis: int = 1) -> np.ndarray:
    """Softmax for labels that exclude each other, or else a sigmoid for each."""
    if not exclusive:
        result = np.tanh(logits / 2)
        result += 1
        result /= 2
        return result
    result = logits - logits.max(axis=axis, keepdims=True)
    np.exp(np.maximum(result, -50, out=result), out=result)  # denormal numbers are slow
    result /= result.sum(axis=axis, keepdims=True)
    return result


def rotated(X: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """X on its principal axes, after a column of ones, and the way back for weights.

    The penalty is the same on those axes, there are no more of them than rows, and uncorrelated
    columns make the solver's steps few.
    """
    size = np.float32(np.abs(X).max() or 1)  # keeps the squares within range
    if min(X.shape) > MAX_ROTATED:
        columns, back = X, lambda weights: weights
    elif X.shape[1] <= len(X):
        unit = X / size
        axes = eigh(unit.T @ unit, driver="evd", check_finite=False)[1]
        columns, back = X @ axes, lambda weights: weights @ axes.T
    else:
        unit = X / size
        squares, vectors = eigh(unit @ unit.T, driver="evd", check_finite=False)
        kept = squares > 1e-6 * squares[-1]
        lengths, vectors = size * np.sqrt(squares[kept]), vectors[:, kept]
        columns, back = vectors * lengths, lambda weights: (weights / lengths) @ vectors.T @ X
    return np.hstack([np.ones((len(X), 1), np.float32), columns]), back


def solve(
    Z: np.ndarray,
    truth: np.ndarray,
    exclusive: bool,
    Cs: np.ndarray,
    used: np.ndarray,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Weights by [problem, label, column], by preconditioned conjugate gradients.

    Problem p minimises the log loss of the rows `used[p]`, plus |w|² / (2 Cs[p]). The first
    column of Z is the intercept's, and has no penalty.
    """
    targets = np.ascontiguousarray(truth.T, np.float32)
    mask = used[:, None, :].astype(np.float32)
    penalty = np.outer(1 / Cs, np.arange(Z.shape[1]) > 0)[:, None, :].astype(np.float32)
    scaling = 1 / (np.float32(TYPICAL_CURVATURE) * np.einsum("ij,ij->j", Z, Z) + penalty)
    solved = np.zeros((len(Cs), len(targets), Z.shape[1]), np.float32)
    solved += 0 if start is None else start
    active, weights = np.arange(len(Cs)), solved.copy()
    logits = _times(weights, Z.T)
    fitted = chances(logits, exclusive)
    errors = (fitted - targets) * mask
    direction, previous = np.zeros_like(weights), np.zeros_like(weights)
    previous_norm = np.full((len(Cs), 1, 1), np.inf, np.float32)
    for _ in range(MAX_STEPS):
        gradient = _times(errors, Z) + penalty * weights
        descent = gradient * scaling
        norm = _dot(gradient, descent)
        direction *= np.maximum((norm - _dot(previous, descent)) / previous_norm, 0)
        direction -= descent
        previous, previous_norm = gradient, norm
        change = _times(direction, Z.T)
        slope, stiffness = _dot(gradient, direction), _dot(penalty * direction, direction)
        step = -slope / (_curvature(fitted, change * mask, exclusive) + stiffness + 1e-30)
        shrinking = _dot(penalty * weights, direction)
        for _ in range(30):  # Newton's step along the line, halved while it overshoots far
            moved = logits + step * change
            fitted = chances(moved, exclusive)
            errors = (fitted - targets) * mask
            reached = _dot(errors, change) + shrinking + step * stiffness
            overshot = (-reached * np.sign(slope) > np.abs(slope) / 2) & (np.abs(slope) > 1e-7)
            if not overshot.any():
                break
            step = np.where(overshot, step / 2, step)
        logits = moved
        weights += step * direction
        solved[active] = weights
        going = (np.abs(step * slope) > SMALLEST_GAIN).ravel()
        if not going.any():
            break
        if not going.all():
            active, mask, penalty, scaling = (a[going] for a in (active, mask, penalty, scaling))
            weights, logits, fitted, errors = (a[going] for a in (weights, logits, fitted, errors))
            direction, previous, previous_norm = direction[going], gradient[going], norm[going]
    return solved


def _curvature(fitted: np.ndarray, change: np.ndarray, exclusive: bool) -> np.ndarray:
    """The second derivative of each problem's log loss, as its logits move along `change`."""
    expected = fitted * change
    mean = expected.sum(axis=1, keepdims=True) if exclusive else expected
    return np.maximum(_dot(expected, change - mean), 0)


def _times(stack: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return (stack.reshape(-1, stack.shape[2]) @ matrix).reshape(*stack.shape[:2], -1)


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one.reshape(len(one), 1, -1) @ other.reshape(len(one), -1, 1)

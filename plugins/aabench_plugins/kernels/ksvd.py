"""Approximate K-SVD (Rubinstein, Zibulevsky and Elad, 2008): one power step for each atom."""

from collections.abc import Callable, Iterable

import numpy as np

from aabench import compiled
from aabench_plugins.kernels.omp import Length, omp

SAME_ATOM = 0.99  # an atom this correlated with an earlier one is wasted


def ksvd(
    batches: Callable[[], Iterable[np.ndarray]],
    size: int,
    nonzeros: int,
    iterations: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Learn `size` unit atoms. An iteration codes and updates on each batch of signals in turn."""
    first = next(iter(batches()))
    atoms = first[rng.choice(len(first), size, replace=len(first) < size)]
    atoms = _unit(atoms + rng.normal(size=atoms.shape) * (1e-3 * np.abs(atoms).mean() or 1))
    for iteration in range(iterations):
        for signals in batches():
            chosen, coefficients = omp(signals, atoms, nonzeros)
            residuals = _residuals(signals, atoms, (0,) * nonzeros, chosen, coefficients)
            uses = _by_atom(chosen, coefficients, size)
            used = _update(atoms, *uses, residuals)
            if iteration < iterations - 1:
                _replace_wasted(atoms, used, residuals)
    return atoms


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _replace_wasted(atoms: np.ndarray, used: np.ndarray, residuals: np.ndarray) -> None:
    """An unused or repeated atom becomes the residual of one of the worst coded signals."""
    repeated = np.tril(np.abs(atoms @ atoms.T) > SAME_ATOM, -1).any(axis=1)
    wasted = np.flatnonzero(repeated | ~used)
    if len(wasted):
        errors = np.einsum("ij,ij->i", residuals, residuals).round(12)
        worst = np.argsort(-errors, kind="stable")[: min(len(wasted), np.count_nonzero(errors))]
        atoms[wasted[: len(worst)]] = _unit(residuals[worst])


@compiled
def _residuals(
    signals: np.ndarray, atoms: np.ndarray, steps: Length, chosen: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    residuals = np.empty(signals.shape)
    for row in range(len(signals)):
        for d in range(signals.shape[1]):
            total = signals[row, d]
            for step in range(len(steps)):
                total -= weights[row, step] * atoms[np.uint64(chosen[row, step]), d]
            residuals[row, d] = total
    return residuals


@compiled
def _update(
    atoms: np.ndarray,
    bounds: np.ndarray,
    users: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
) -> np.ndarray:
    """Refit each atom and its coefficients to what the others leave. Returns which are used."""
    used, new = np.empty(len(atoms), np.bool_), np.empty(atoms.shape[1])
    for atom in range(len(atoms)):
        old, own = atoms[atom], weights[bounds[atom] : bounds[atom + 1]]
        energy = _dot(own, own)
        for d in range(len(new)):
            new[d] = old[d] * energy
        for use in range(bounds[atom], bounds[atom + 1]):
            residual, weight = residuals[users[use]], weights[use]
            for d in range(len(new)):
                new[d] += weight * residual[d]
        norm = np.sqrt(_dot(new, new))
        used[atom] = norm > 1e-20
        if not used[atom]:
            continue
        for d in range(len(new)):
            new[d] /= norm
        kept = _dot(old, new)
        for use in range(bounds[atom], bounds[atom + 1]):
            residual, weight = residuals[users[use]], weights[use]
            refitted = weight * kept
            for d in range(len(new)):
                refitted += residual[d] * new[d]
            for d in range(len(new)):
                residual[d] += weight * old[d] - refitted * new[d]
        for d in range(len(new)):
            old[d] = new[d]
    return used


@compiled
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = 0.0
    for i in range(len(one)):
        total += one[i] * other[i]
    return total


def _by_atom(
    chosen: np.ndarray, coefficients: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each atom's uses start, and for each use its signal and coefficient."""
    bounds = np.concatenate([[0], np.bincount(chosen.ravel(), minlength=size).cumsum()])
    users, weights = np.empty(chosen.size, np.uint64), np.empty(chosen.size)
    _deal(chosen, coefficients, bounds.copy(), users, weights)
    return bounds, users, weights


@compiled
def _deal(
    chosen: np.ndarray,
    coefficients: np.ndarray,
    free: np.ndarray,
    users: np.ndarray,
    weights: np.ndarray,
) -> None:
    for signal in range(len(chosen)):
        for step in range(chosen.shape[1]):
            slot = free[chosen[signal, step]]
            users[slot], weights[slot] = signal, coefficients[signal, step]
            free[chosen[signal, step]] += 1

"""Approximate K-SVD (Rubinstein, Zibulevsky and Elad, 2008): one power step for each atom."""

from collections.abc import Callable, Iterable

import numpy as np

from aabench import compiled
from aabench_plugins.kernels.omp import omp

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
            chosen, coefficients, residuals = omp(signals, atoms, nonzeros)
            used = _update(atoms, chosen, coefficients, residuals)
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
def _update(
    atoms: np.ndarray, chosen: np.ndarray, coefficients: np.ndarray, residuals: np.ndarray
) -> np.ndarray:
    """Refit each atom and its coefficients to what the others leave. Returns which are used."""
    bounds, users, weights = _by_atom(chosen, coefficients, len(atoms))
    used = np.zeros(len(atoms), np.bool_)
    for atom in range(len(atoms)):
        old, uses = atoms[atom].copy(), range(bounds[atom], bounds[atom + 1])
        new = old * (weights[bounds[atom] : bounds[atom + 1]] ** 2).sum()
        for use in uses:
            residual, weight = residuals[users[use]], weights[use]
            for d in range(len(new)):
                new[d] += weight * residual[d]
        norm = np.sqrt((new * new).sum())
        used[atom] = norm > 1e-20
        if not used[atom]:
            continue
        new /= norm
        kept = (old * new).sum()
        for use in uses:
            residual, weight = residuals[users[use]], weights[use]
            refitted = weight * kept
            for d in range(len(new)):
                refitted += residual[d] * new[d]
            for d in range(len(new)):
                residual[d] += weight * old[d] - refitted * new[d]
        atoms[atom] = new
    return used


@compiled
def _by_atom(
    chosen: np.ndarray, coefficients: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The signals that use each atom, and their coefficients, by counting sort."""
    bounds = np.zeros(size + 1, np.int64)
    bounds[1:] = np.bincount(chosen.ravel(), minlength=size).cumsum()
    free = bounds.copy()
    users, weights = np.empty(chosen.size, np.int64), np.empty(chosen.size)
    for signal in range(len(chosen)):
        for step in range(chosen.shape[1]):
            slot = free[chosen[signal, step]]
            users[slot], weights[slot] = signal, coefficients[signal, step]
            free[chosen[signal, step]] += 1
    return bounds, users, weights

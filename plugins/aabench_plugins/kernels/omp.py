"""Orthogonal matching pursuit, on a block of signals at a time so that every loop vectorises."""

import numpy as np

from aabench import compiled

LANES = 128  # always padded to this, so a signal's code doesn't depend on its neighbours
DEPENDENT = 1e-14  # an atom with less squared norm outside the chosen ones adds nothing


@compiled
def omp(
    signals: np.ndarray, atoms: np.ndarray, nonzeros: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Code rows of `signals` by unit rows of `atoms`: (atom numbers, coefficients, residuals).

    Each step takes the atom most correlated with the residual, the earliest on a tie.
    """
    count, dimension = signals.shape
    chosen = np.empty((count, nonzeros), np.int32)
    coefficients = np.empty((count, nonzeros))
    residuals = np.empty((count, dimension))
    residual = np.empty((dimension, LANES))
    correlation = np.empty((len(atoms), LANES))
    picked = np.empty((nonzeros, LANES), np.int64)
    basis = np.empty((nonzeros, dimension, LANES))  # the picked atoms, made orthonormal
    overlap = np.empty((nonzeros, nonzeros, LANES))  # on the diagonal, 1 / the remaining norm
    weight = np.empty((nonzeros, LANES))
    strongest = np.empty(LANES)
    for start in range(0, count, LANES):
        used = min(LANES, count - start)
        residual[:, used:] = 0
        for lane in range(used):
            for d in range(dimension):
                residual[d, lane] = signals[start + lane, d]
        for step in range(nonzeros):
            np.dot(atoms, residual, correlation)
            _pick(correlation, strongest, picked[step])
            _extend(basis, overlap[step], step, atoms, picked[step])
            _remove(basis[step], residual, weight[step])
        _back_substitute(overlap, weight)
        for lane in range(used):
            for step in range(nonzeros):
                chosen[start + lane, step] = picked[step, lane]
                coefficients[start + lane, step] = weight[step, lane]
            for d in range(dimension):
                residuals[start + lane, d] = residual[d, lane]
    return chosen, coefficients, residuals


@compiled
def _pick(correlation: np.ndarray, strongest: np.ndarray, picked: np.ndarray) -> None:
    strongest[:] = -1
    for atom in range(len(correlation)):
        row = correlation[atom]
        for lane in range(len(row)):
            size, best = abs(row[lane]), strongest[lane]
            picked[lane] = atom if size > best else picked[lane]
            strongest[lane] = size if size > best else best


@compiled
def _extend(
    basis: np.ndarray, overlap: np.ndarray, step: int, atoms: np.ndarray, picked: np.ndarray
) -> None:
    """One Gram-Schmidt step."""
    vector, scale = basis[step], overlap[step]
    for lane in range(LANES):
        atom = atoms[picked[lane]]
        for d in range(len(atom)):
            vector[d, lane] = atom[d]
    for earlier in range(step):
        _remove(basis[earlier], vector, overlap[earlier])
    _dots(vector, vector, scale)
    for lane in range(len(scale)):
        scale[lane] = 1 / np.sqrt(scale[lane]) if scale[lane] > DEPENDENT else 0.0
    for d in range(len(vector)):
        for lane in range(len(scale)):
            vector[d, lane] *= scale[lane]


@compiled
def _dots(one: np.ndarray, other: np.ndarray, dots: np.ndarray) -> None:
    dots[:] = 0
    for d in range(len(one)):
        for lane in range(len(dots)):
            dots[lane] += one[d, lane] * other[d, lane]


@compiled
def _remove(direction: np.ndarray, vector: np.ndarray, amount: np.ndarray) -> None:
    """Take the part along a unit direction out of a vector, and note its amount."""
    _dots(direction, vector, amount)
    for d in range(len(vector)):
        for lane in range(len(amount)):
            vector[d, lane] -= amount[lane] * direction[d, lane]


@compiled
def _back_substitute(overlap: np.ndarray, weight: np.ndarray) -> None:
    """From weights on the orthonormal basis to coefficients of the atoms, in place."""
    for step in range(len(weight) - 1, -1, -1):
        for later in range(step + 1, len(weight)):
            for lane in range(LANES):
                weight[step, lane] -= weight[later, lane] * overlap[later, step, lane]
        for lane in range(LANES):
            weight[step, lane] *= overlap[step, step, lane]

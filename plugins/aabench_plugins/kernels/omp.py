"""Orthogonal matching pursuit, on a block of signals at a time so that every loop vectorises.

Work arrays are flat: row r of lane l is item `r * LANES + l`. The signals' dimension comes as the
length of a tuple, `dims`, which makes it a constant, so the compiler unrolls the loops over it.
"""

from math import prod

import numpy as np

from aabench import compiled

LANES = 64  # always padded to this, so a signal's code doesn't depend on its neighbours
DEPENDENT = 1e-14  # an atom with less squared norm outside the chosen ones adds nothing
Dims = tuple[int, ...]


def omp(
    signals: np.ndarray, atoms: np.ndarray, nonzeros: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Code rows of `signals` by unit rows of `atoms`: (atom numbers, coefficients, residuals).

    Each step takes the atom most correlated with the residual, the earliest on a tie.
    """
    count, dimension = signals.shape
    found = np.empty((count, nonzeros), np.int32), np.empty((count, nonzeros))
    residuals = np.empty((count, dimension))
    work = (
        _aligned(nonzeros + 1, dimension * LANES),
        _aligned(nonzeros + 1, nonzeros, LANES),
        _aligned(nonzeros, LANES).view(np.uint64),
    )
    signals, atoms = np.ascontiguousarray(signals, float), np.ascontiguousarray(atoms, float)
    _pursue(signals, atoms, (0,) * dimension, *work, *found, residuals)
    return *found, residuals


def _aligned(*shape: int) -> np.ndarray:
    """An empty array that starts a cache line. Without that, coding takes a third longer."""
    spare = np.empty(prod(shape) + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][: prod(shape)].reshape(shape)


@compiled
def _pursue(
    signals: np.ndarray,
    atoms: np.ndarray,
    dims: Dims,
    basis: np.ndarray,
    overlap: np.ndarray,
    picked: np.ndarray,
    chosen: np.ndarray,
    coefficients: np.ndarray,
    residuals: np.ndarray,
) -> None:
    """`basis` holds the picked atoms, made orthonormal, and last the residual.

    `overlap` holds their parts along the earlier ones; on the diagonal, 1 / the remaining norm.
    """
    steps = len(picked)
    residual, weight = basis[steps], overlap[steps]
    for start in range(0, len(signals), LANES):
        used = min(LANES, len(signals) - start)
        for lane in range(LANES):
            signal = start + min(lane, used - 1)
            for d in range(len(dims)):
                residual[d * LANES + lane] = signals[signal, d]
        for step in range(steps):
            vector, picks = basis[step], picked[step]
            _pick(atoms, residual, dims, weight[step], picks)
            for lane in range(LANES):
                for d in range(len(dims)):
                    vector[d * LANES + lane] = atoms[picks[lane], d]
            for earlier in range(step):
                _remove(basis[earlier], vector, dims, overlap[step, earlier])
            _normalise(vector, dims, overlap[step, step])
            _remove(vector, residual, dims, weight[step])
        for step in range(steps - 1, -1, -1):  # from the basis back to the atoms
            for later in range(step + 1, steps):
                for lane in range(LANES):
                    weight[step, lane] -= weight[later, lane] * overlap[later, step, lane]
            for lane in range(LANES):
                weight[step, lane] *= overlap[step, step, lane]
        for lane in range(used):
            for step in range(steps):
                chosen[start + lane, step] = picked[step, lane]
                coefficients[start + lane, step] = weight[step, lane]
            for d in range(len(dims)):
                residuals[start + lane, d] = residual[d * LANES + lane]


@compiled
def _pick(
    atoms: np.ndarray, residual: np.ndarray, dims: Dims, strongest: np.ndarray, picked: np.ndarray
) -> None:
    for lane in range(LANES):
        strongest[lane], picked[lane] = -1, 0
    for atom in range(len(atoms)):
        for lane in range(LANES):
            correlation = 0.0
            for d in range(len(dims)):
                correlation += atoms[atom, d] * residual[d * LANES + lane]
            size, best = abs(correlation), strongest[lane]
            picked[lane] = np.uint64(atom) if size > best else picked[lane]
            strongest[lane] = size if size > best else best


@compiled
def _normalise(vector: np.ndarray, dims: Dims, scales: np.ndarray) -> None:
    for lane in range(LANES):
        square = 0.0
        for d in range(len(dims)):
            square += vector[d * LANES + lane] * vector[d * LANES + lane]
        scale = scales[lane] = 1 / np.sqrt(square) if square > DEPENDENT else 0.0
        for d in range(len(dims)):
            vector[d * LANES + lane] *= scale


@compiled
def _remove(direction: np.ndarray, vector: np.ndarray, dims: Dims, amounts: np.ndarray) -> None:
    """Take the part along a unit direction out of a vector, and note its amount."""
    for lane in range(LANES):
        amount = 0.0
        for d in range(len(dims)):
            amount += direction[d * LANES + lane] * vector[d * LANES + lane]
        amounts[lane] = amount
        for d in range(len(dims)):
            vector[d * LANES + lane] -= amount * direction[d * LANES + lane]

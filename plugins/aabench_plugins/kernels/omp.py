"""Batch orthogonal matching pursuit (Rubinstein, Zibulevsky and Elad, 2008).

After the first step it works on correlations with the atoms, through their Gram matrix. The loops
over atoms vectorise, and a few signals take each step together, so that none waits for its result.
The dimension and the number of steps come as lengths of tuples, which makes them constants.
"""

from math import prod

import numpy as np

from aabench import compiled

TOGETHER = 8  # signals
LANES = 32  # atoms are padded to a multiple of this
DEPENDENT = 1e-10  # an atom with less squared norm outside the chosen ones adds nothing
MAX_ATOMS = 2**12
Length = tuple[int, ...]


class Coder:
    """Codes signals by unit rows of `atoms`. Their Gram matrix is computed once, for all calls."""

    def __init__(self, atoms: np.ndarray) -> None:
        width = -(-len(atoms) // LANES) * LANES
        self._columns = _aligned(atoms.shape[1], width)
        self._columns[:, : len(atoms)] = atoms.T
        self._gram = np.matmul(atoms, self._columns, out=_aligned(len(atoms), width))

    def code(self, signals: np.ndarray, nonzeros: int) -> tuple[np.ndarray, np.ndarray]:
        """(Atom numbers, coefficients) for each row of `signals`.

        Each step takes the atom most correlated with the residual; the earliest, of those that are
        equal to about 12 digits.
        """
        signals, (dimension, width) = np.ascontiguousarray(signals, float), self._columns.shape
        found = np.empty((len(signals), nonzeros), np.int32), np.empty((len(signals), nonzeros))
        work = (
            _aligned(TOGETHER, width),
            _aligned(TOGETHER, nonzeros, width),
            _aligned(TOGETHER, nonzeros, nonzeros),
        )
        lengths = (0,) * dimension, (0,) * nonzeros
        _pursue(signals, self._columns, self._gram, *lengths, *work, *found)
        return found


def omp(signals: np.ndarray, atoms: np.ndarray, nonzeros: int) -> tuple[np.ndarray, np.ndarray]:
    return Coder(atoms).code(signals, nonzeros)


def _aligned(*shape: int) -> np.ndarray:
    """Zeros that start a cache line, so that no vector straddles two."""
    spare = np.zeros(prod(shape) + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][: prod(shape)].reshape(shape)


@compiled
def _pursue(
    signals: np.ndarray,
    columns: np.ndarray,
    gram: np.ndarray,
    dims: Length,
    steps: Length,
    left: np.ndarray,
    basis: np.ndarray,
    overlap: np.ndarray,
    chosen: np.ndarray,
    weights: np.ndarray,
) -> None:
    """`left` is each atom's correlation with the residual, and `basis` with the picked atoms, made
    orthonormal. `overlap` holds a pick's parts along the earlier ones, and then 1 / what remains.
    """
    width, last = left.shape[1], len(steps) - 1
    for start in range(0, len(signals), TOGETHER):
        used = min(TOGETHER, len(signals) - start)
        for own in range(used):
            row = np.uint64(start + own)
            for atom in range(width):
                total = 0.0
                for d in range(len(dims)):
                    total += signals[row, d] * columns[d, atom]
                left[own, atom] = total
        for step in range(len(steps)):
            for own in range(used):
                row, best, remaining = np.uint64(start + own), 0, 1.0
                for atom in range(width):
                    best = max(best, _rank(left[own, atom], atom))
                pick = chosen[row, step] = ~best & (MAX_ATOMS - 1)
                for earlier in range(step):
                    part = overlap[own, step, earlier] = basis[own, earlier, pick]
                    remaining -= part * part
                scale = 1 / np.sqrt(remaining) if remaining > DEPENDENT else 0.0
                overlap[own, step, step], weights[row, step] = scale, scale * left[own, pick]
            for own in range(used if step < last else 0):
                row, scale = np.uint64(start + own), overlap[own, step, step]
                pick, weight = chosen[row, step], weights[row, step]
                for atom in range(width):
                    basis[own, step, atom] = scale * gram[pick, atom]
                for earlier in range(step):
                    part = scale * overlap[own, step, earlier]
                    for atom in range(width):
                        basis[own, step, atom] -= part * basis[own, earlier, atom]
                for atom in range(width):
                    left[own, atom] -= weight * basis[own, step, atom]
        for own in range(used):  # from the basis back to the atoms
            row = np.uint64(start + own)
            for step in range(last, -1, -1):
                weight = weights[row, step]
                for later in range(step + 1, len(steps)):
                    weight -= weights[row, later] * overlap[own, later, step]
                weights[row, step] = weight * overlap[own, step, step]


@compiled
def _rank(correlation: float, atom: int) -> int:
    """The bits of its size, but ending in the atom's inverted: a maximum of integers vectorises."""
    return int(np.float64(abs(correlation)).view(np.int64) | (MAX_ATOMS - 1)) - atom

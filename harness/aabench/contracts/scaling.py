"""Standardising columns, as plain arrays."""

import numpy as np


def standardiser(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean, and the factor that gives it unit variance (0 if it is constant)."""
    mean = X.mean(axis=0, dtype=float)
    centred = X - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    varies = spread > 1e-12 * np.abs(mean)
    return mean, np.divide(1, spread, out=np.zeros_like(spread), where=varies)


def block_standardiser(X: np.ndarray, widths: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """As `standardiser`, but every block of columns gets the same total variance."""
    mean, factor = standardiser(X)
    blocks = np.split(factor, np.cumsum(widths)[:-1])
    varying = np.maximum([np.count_nonzero(block) for block in blocks], 1)
    return mean, factor * np.repeat(np.sqrt(varying.mean() / varying), widths)

"""Many arrays, packed into one long array of each type so that they compress well."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

MAX_LEVELS = 250  # with the two infinities, they are numbered in one byte
_TYPES = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}


def coarsened(scores: np.ndarray, levels: int) -> np.ndarray:
    """Round to at most `levels` finite values, whatever the scale. No order is reversed.

    Half of the cuts are evenly spaced, to tell the rare high scores apart, and half are
    quantiles, to tell the many low ones apart.
    """
    finite = np.isfinite(scores)
    ordered = np.sort(scores[finite])
    if np.count_nonzero(np.diff(ordered)) < levels:
        return scores
    shares = np.linspace(0, 1, levels // 2 + 1)[1:-1]
    quantiles = ordered[(shares * len(ordered)).astype(int)]
    low, high = ordered[[len(ordered) // 1000, -1 - len(ordered) // 1000]]
    cuts = np.union1d(quantiles, low + shares * (high - low))
    ends = np.r_[0, np.searchsorted(ordered, cuts), len(ordered)]
    medians = ordered[(ends[:-1] + ends[1:]) // 2]
    values = np.array([float(f"{median:.6g}") for median in medians])
    return np.where(finite, values[np.searchsorted(cuts, scores, side="right")], scores)


class Packer:
    """Takes arrays, and gives for each a note from which `unpacked` restores it."""

    def __init__(self) -> None:
        self._parts: dict[str, list[np.ndarray]] = defaultdict(list)
        self._sizes: Counter[str] = Counter()

    def add(self, array: np.ndarray) -> dict[str, Any]:
        kind = _TYPES[array.dtype.kind]
        note: dict[str, Any] = {"shape": array.shape}
        values = array.astype(kind, copy=False).ravel("F")  # a class's column is alike throughout
        if kind == "float64" and len(levels := np.unique(values)) <= 256:
            note["levels"] = levels.tolist()
            kind, values = "uint8", np.searchsorted(levels, values).astype(np.uint8)
        note |= {"in": kind, "start": self._sizes[kind]}
        self._parts[kind].append(values)
        self._sizes[kind] += len(values)
        return note

    def packed(self) -> dict[str, np.ndarray]:
        joined = {kind: np.concatenate(parts) for kind, parts in sorted(self._parts.items())}
        return {kind: np.packbits(a) if kind == "bool" else a for kind, a in joined.items()}


def unpacked(note: dict[str, Any], packed: Mapping[str, np.ndarray]) -> np.ndarray:
    start, size, source = note["start"], prod(note["shape"]), packed[note["in"]]
    if note["in"] == "bool":
        bits = np.unpackbits(source[start // 8 : (start + size) // 8 + 1]).view(bool)
        values = bits[start % 8 :][:size]
    else:
        values = source[start : start + size]
    if "levels" in note:
        values = np.array(note["levels"], float)[values]
    return np.ascontiguousarray(values.reshape(note["shape"], order="F"))

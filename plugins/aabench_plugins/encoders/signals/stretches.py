"""One stretch of each protein in a batch, and what can be measured on it."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from aabench import RESIDUES, Batch
from aabench.toolkit import UNKNOWN
from aabench_plugins.kernels import scanning

UNIT = 1000  # scales are kept in thousandths
PSEUDOCOUNT = 0.25  # of each residue, so that a short or empty stretch looks ordinary


def scale(values: Any = 0.0, **groups: float) -> np.ndarray:
    """From 20 values, or from values for groups of residues. An unknown residue scores 0.

    >>> scale(AC=1, D=-0.5)[:4].tolist()
    [1000, 1000, -500, 0]
    """
    table = np.append(np.broadcast_to(values, UNKNOWN), 0.0)
    for letters, value in groups.items():
        table[_codes(letters)] = value
    return np.rint(table * UNIT).astype(np.int64)


@dataclass(frozen=True)
class Stretches:
    """Places count from the start of `codes`. Every cut is clipped to the stretch."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def whole(cls, batch: Batch) -> Self:
        return cls(batch.codes, batch.offsets[:-1], batch.offsets[1:])

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts

    def between(self, starts: np.ndarray, ends: np.ndarray) -> Self:
        starts = np.clip(starts, self.starts, self.ends)
        return replace(self, starts=starts, ends=np.clip(ends, starts, self.ends))

    def first(self, count: int, skipping: int = 0) -> Self:
        """The first `count` residues, less the first `skipping` of them."""
        return self.between(self.starts + skipping, self.starts + count)

    def last(self, count: int) -> Self:
        return self.between(self.ends - count, self.ends)

    def only(self, marked: np.ndarray) -> Self:
        """With every residue but the marked ones read as unknown."""
        return replace(self, codes=np.where(marked, self.codes, np.uint8(UNKNOWN)))

    @cached_property
    def counts(self) -> np.ndarray:
        return scanning.tally(*self._arrays)[:, :UNKNOWN]

    @cached_property
    def known(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def total(self, values: np.ndarray) -> np.ndarray:
        return self.counts @ values[:UNKNOWN] / UNIT

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / np.maximum(self.known, 1)

    def share(self, letters: str) -> np.ndarray:
        """The square root of the residues' share, which varies alike for rare and common ones."""
        count = self.counts[:, _codes(letters)].sum(axis=1) + PSEUDOCOUNT * len(letters)
        return np.sqrt(count / (self.known + PSEUDOCOUNT * UNKNOWN))

    def peak(self, values: np.ndarray, width: int) -> np.ndarray:
        """The highest mean over a window."""
        return scanning.best_window(*self._arrays, values, width)[0] / (UNIT * width)

    def peak_window(self, values: np.ndarray, width: int) -> Self:
        starts = scanning.best_window(*self._arrays, values, width)[1]
        return self.between(starts, starts + width)

    def cover(self, values: np.ndarray, width: int, mean: float) -> np.ndarray:
        """Marks the residues of all windows that reach this mean."""
        return scanning.cover(*self._arrays, values, width, round(mean * UNIT * width))

    def moment(self, values: np.ndarray, width: int, degrees: float) -> np.ndarray:
        """The highest hydrophobic moment of a window, for each of its residues."""
        turns = np.exp(1j * np.radians(degrees) * np.arange(width))
        return scanning.best_moment(*self._arrays, values, turns) / (UNIT * width)

    def site(self, *places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best score, and the end, of a site with one scale for each place."""
        scores, ends = scanning.best_site(*self._arrays, np.array(places))
        return scores / UNIT, ends

    def matches(self, *motifs: str) -> np.ndarray:
        """How often any of the motifs occurs. Their syntax: A, [AC], [^P], . and .{3}."""
        return np.sum([scanning.count_matches(*self._arrays, *_compile(m)) for m in motifs], axis=0)

    @property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.codes, self.starts, self.ends


def _codes(letters: str) -> list[int]:
    return [RESIDUES.index(letter) for letter in letters]


@cache
def _compile(motif: str) -> tuple[np.ndarray, int]:
    elements = re.findall(r"(\[.*?\]|[A-Z.])(?:\{(\d+)\})?", motif)
    places = [element for element, times in elements for _ in range(int(times or 1))]
    allowed = [
        sum(1 << bit for bit, place in enumerate(places) if re.match(place, letter))
        for letter in RESIDUES + "X"
    ]
    return np.array(allowed), len(places)

"""Scans of one stretch of each protein: `codes[starts[i]:ends[i]]`.

Scales hold whole numbers, so sums are exact, and of equal windows the earliest wins.
"""

import numpy as np

from aabench import compiled
from aabench.toolkit import UNKNOWN


@compiled
def tally(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Counts of each code."""
    counts = np.zeros((len(starts), UNKNOWN + 1))
    for row in range(len(starts)):
        for code in codes[starts[row] : ends[row]]:
            counts[row, code] += 1
    return counts


@compiled
def best_window(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, scale: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The highest sum over a window, and its start. A shorter stretch is one window."""
    sums, places = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
    for row in range(len(starts)):
        stretch = codes[starts[row] : ends[row]]
        total, place = 0, 0
        for code in stretch[:width]:
            total += scale[code]
        best = total
        for last in range(width, len(stretch)):
            total += scale[stretch[last]] - scale[stretch[last - width]]
            if total > best:
                best, place = total, last - width + 1
        sums[row], places[row] = best, starts[row] + place
    return sums, places


@compiled
def cover(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    scale: np.ndarray,
    width: int,
    least: int,
) -> np.ndarray:
    """Marks the residues of every whole window whose sum is at least `least`."""
    marked = np.zeros(len(codes), np.bool_)
    for row in range(len(starts)):
        total, done = 0, starts[row]
        for last in range(starts[row], ends[row]):
            total += scale[codes[last]]
            first = last - width + 1
            if first >= starts[row]:
                if total >= least:
                    marked[max(first, done) : last + 1] = True
                    done = last + 1
                total -= scale[codes[first]]
    return marked


@compiled
def count_matches(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, allowed: np.ndarray, length: int
) -> np.ndarray:
    """Overlapping matches of a motif. Bit p of `allowed[code]` lets the code stand at place p."""
    counts = np.zeros(len(starts))
    for row in range(len(starts)):
        alive, found = 0, 0
        for code in codes[starts[row] : ends[row]]:
            alive = (alive << 1 | 1) & allowed[code]
            found += alive >> (length - 1)
        counts[row] = found
    return counts


@compiled
def best_moment(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, scale: np.ndarray, turns: np.ndarray
) -> np.ndarray:
    """The highest |sum of scale times turn| over a window as long as `turns`, which is complex."""
    moments = np.zeros(len(starts))
    for row in range(len(starts)):
        stretch = codes[starts[row] : ends[row]]
        for first in range(max(1, len(stretch) - len(turns) + 1)):
            total = 0j
            for place in range(min(len(turns), len(stretch))):
                total += scale[stretch[first + place]] * turns[place]
            moments[row] = max(moments[row], total.real**2 + total.imag**2)
    return np.sqrt(moments)


@compiled
def best_site(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The best match of weights by [place, code], and its end; 0 and the start if none is above."""
    scores, places = np.zeros(len(starts), np.int64), starts.copy()
    for row in range(len(starts)):
        for first in range(starts[row], ends[row] - len(weights) + 1):
            total = 0
            for place in range(len(weights)):
                total += weights[place, codes[first + place]]
            if total > scores[row]:
                scores[row], places[row] = total, first + len(weights)
    return scores, places

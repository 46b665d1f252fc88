"""k-means whose result depends on the seed alone, and not on the number of threads."""

import numpy as np

from aabench import compiled

LANES = 64  # points at a time, so that the loops vectorise
TIE = 1e-12  # a later centre must be nearer by this much


def kmeans(points: np.ndarray, count: int, iterations: int, rng: np.random.Generator) -> np.ndarray:
    """Lloyd's algorithm from a k-means++ start. A centre without points stays where it is."""
    centres = _spread_out(points, count, rng)
    for _ in range(iterations):
        owners = nearest_centres(points, centres)[0]
        sizes = np.bincount(owners, minlength=count)[:, None]
        sums = np.column_stack([np.bincount(owners, column, count) for column in points.T])
        before, centres = centres, np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
        if np.array_equal(before, centres):
            break
    return centres


def _spread_out(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draws each centre with odds of its squared distance from the nearest one so far."""
    centres = np.empty((count, points.shape[1]))
    odds = np.ones(len(points))
    for number in range(count):
        running = odds.cumsum()
        centres[number] = points[np.searchsorted(running, rng.random() * running[-1])]
        distances = nearest_centres(points, centres[number : number + 1])[1]
        odds = np.minimum(odds, distances) if number else distances
    return centres


@compiled
def nearest_centres(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest centre, the earliest on a tie, and its squared distance."""
    padded = len(points) + LANES
    owners, least = np.zeros(padded, np.int64), np.empty(padded)
    block, distance = np.zeros((points.shape[1], LANES)), np.empty(LANES)
    for start in range(0, len(points), LANES):
        for lane in range(min(LANES, len(points) - start)):
            for d in range(len(block)):
                block[d, lane] = points[start + lane, d]
        owner, best = owners[start : start + LANES], least[start : start + LANES]
        best[:] = np.inf
        for centre in range(len(centres)):
            distance[:] = 0
            for d in range(len(block)):
                coordinate = centres[centre, d]
                for lane in range(len(distance)):
                    step = block[d, lane] - coordinate
                    distance[lane] += step * step
            for lane in range(len(distance)):
                nearer = distance[lane] < best[lane] - TIE
                owner[lane] = centre if nearer else owner[lane]
                best[lane] = distance[lane] if nearer else best[lane]
    return owners[: len(points)], least[: len(points)]

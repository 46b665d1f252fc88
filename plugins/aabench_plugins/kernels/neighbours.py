"""Exact nearest neighbours. Distances equal to 10 decimals tie, and the earliest row wins."""

import numpy as np

from aabench import compiled

DECIMALS = 10
PRODUCTS_AT_ONCE = 8_000_000


def nearest(rows: np.ndarray, count: int, queries: np.ndarray | None = None) -> np.ndarray:
    """The `count` nearest rows to each query; with no queries, to each row but for itself.

    A single-precision matrix product bounds every distance. Only the rows that those bounds can't
    rule out get an exact one.
    """
    own = queries is None
    queries = rows if queries is None else queries
    found = np.empty((len(queries), count), np.int32)
    if not found.size:
        return found
    centre = rows.mean(axis=0)
    unit = max(np.ptp(rows), np.ptp(queries), np.abs(queries[0] - centre).max()) or 1.0
    rough_rows = _rough(rows, centre, unit)
    rough_queries = rough_rows if own else _rough(queries, centre, unit)
    norms, query_norms = (np.einsum("ij,ij->i", x, x) for x in (rough_rows, rough_queries))
    error = np.float32((rows.shape[1] + 8) * 2.0**-22)
    step = max(1, PRODUCTS_AT_ONCE // len(rows))
    for start in range(0, len(queries), step):
        part = slice(start, start + step)
        products = rough_queries[part] @ rough_rows.T
        bounds = products, norms, query_norms[part], error, 10.0**-DECIMALS / unit
        _select(rows, queries[part], *bounds, start if own else -1, found[part])
    return found


@compiled
def _rough(rows: np.ndarray, centre: np.ndarray, unit: float) -> np.ndarray:
    rough = np.empty(rows.shape, np.float32)
    for row in range(len(rows)):
        for column in range(len(centre)):
            rough[row, column] = (rows[row, column] - centre[column]) * (1 / unit)
    return rough


@compiled
def _select(
    rows: np.ndarray,
    queries: np.ndarray,
    products: np.ndarray,
    norms: np.ndarray,
    query_norms: np.ndarray,
    error: float,
    rounding: float,
    first_own_row: int,
    found: np.ndarray,
) -> None:
    upper = np.empty(len(rows), np.float32)
    best = np.empty(found.shape[1])
    for query in range(len(queries)):
        own, numbers = query_norms[query], found[query]
        for row in range(len(rows)):
            both, product = norms[row] + own, products[query, row]
            upper[row] = both - product - product + both * error
        if first_own_row >= 0:
            upper[first_own_row + query] = np.inf
        best[:] = np.inf
        for row in range(len(rows)):
            if upper[row] < best[-1]:
                _insert(best, numbers, upper[row], row)
        reach = (np.sqrt(max(best[-1], 0.0)) + 2 * rounding) ** 2 + 1e-30
        best[:] = np.inf
        for row in range(len(rows)):
            if upper[row] - 2 * error * (norms[row] + own) <= reach:
                total = 0.0
                for column in range(rows.shape[1]):
                    total += (rows[row, column] - queries[query, column]) ** 2
                distance = np.rint(np.sqrt(total) * 10.0**DECIMALS)
                if distance < best[-1]:
                    _insert(best, numbers, distance, row)


@compiled
def _insert(values: np.ndarray, numbers: np.ndarray, value: float, number: int) -> None:
    """Into an ascending list, after its equals; the last item drops out."""
    slot = len(values) - 1
    while slot and values[slot - 1] > value:
        values[slot], numbers[slot] = values[slot - 1], numbers[slot - 1]
        slot -= 1
    values[slot], numbers[slot] = value, number

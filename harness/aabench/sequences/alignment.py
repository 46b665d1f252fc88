"""Exact local alignment of all pairs: BLOSUM62, with gaps costing 11 + 1 for each residue."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyopal

from aabench.notices import progress

MAX_E_VALUE = 1e-3
KARLIN_K, KARLIN_LAMBDA = 0.041, 0.267  # for this matrix and these gaps
MAX_SCORE = np.iinfo(np.uint16).max  # higher ones are stored as this


def _aligner() -> Any:
    return pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)


def _alignable(sequence: str) -> str:
    return sequence.replace("J", "X")  # BLOSUM62 has no J


def all_scores(sequences: Sequence[str], threads: int) -> np.ndarray:
    """The symmetric matrix of scores, with zeros on the diagonal."""
    # Longest first: the targets of a query are then no longer than it, and fill SIMD lanes evenly.
    order = np.argsort([-len(sequence) for sequence in sequences], kind="stable")
    ordered = [_alignable(sequences[row]) for row in order]
    database, aligner = pyopal.Database(ordered), _aligner()
    scores = np.zeros((len(order), len(order)), np.uint16)
    lengths = np.array([len(sequence) for sequence in ordered], float)
    cells = lengths * (lengths.sum() - lengths.cumsum())

    def align(query: int) -> int:
        hits = aligner.align(ordered[query], database, start=query + 1)
        row, others = order[query], order[query + 1 :]
        scores[row, others] = scores[others, row] = np.minimum([h.score for h in hits], MAX_SCORE)
        return query

    pool = ThreadPoolExecutor(threads)
    try:
        with progress("Aligning", cells.sum()) as advance:
            for query in pool.map(align, range(len(order) - 1)):
                advance(cells[query])
    finally:
        pool.shutdown(cancel_futures=True)
    return scores


def scores_against(queries: Sequence[str], targets: Sequence[str], threads: int) -> np.ndarray:
    """Scores of queries by targets. Identical sequences score the maximum."""
    database, aligner = pyopal.Database(list(map(_alignable, targets))), _aligner()

    def align(query: str) -> np.ndarray:
        scores = [hit.score for hit in aligner.align(_alignable(query), database)]
        identical = [query == target for target in targets]
        return np.where(identical, MAX_SCORE, np.minimum(scores, MAX_SCORE))

    with ThreadPoolExecutor(threads) as pool:
        return np.array(list(pool.map(align, queries)), np.uint16)


def identities(query: str, targets: Sequence[str]) -> list[float]:
    """Identical residues in the best local alignments, as shares of the query."""
    database = pyopal.Database(list(map(_alignable, targets)))
    hits = _aligner().align(_alignable(query), database, mode="full")
    return [hit.alignment.count("M") / len(query) for hit in hits]


def link(sequences: Sequence[str], scores: np.ndarray, threshold: float) -> np.ndarray:
    """Single-linkage families. The shorter sequence of a pair is its query.

    Only pairs below `MAX_E_VALUE` that are not yet joined are traced back, many at a time: first
    a query's best hit in each family, which mostly joins it, and then those that are left.
    """
    order = np.array(sorted(range(len(sequences)), key=lambda r: (len(sequences[r]), sequences[r])))
    families, residues = np.arange(len(sequences)), sum(map(len, sequences))

    def join(query: int, hits: np.ndarray) -> None:
        if len(hits := hits[families[hits] != families[query]]):
            shares = np.array(identities(sequences[query], [sequences[hit] for hit in hits]))
            families[np.isin(families, families[hits[shares >= threshold]])] = families[query]

    for place, query in reversed(list(enumerate(order))):
        needed = np.log(KARLIN_K * len(sequences[query]) * residues / MAX_E_VALUE) / KARLIN_LAMBDA
        longer = order[place + 1 :]
        hits = longer[scores[query, longer] > needed]
        hits = hits[np.argsort(scores[query, hits])[::-1]]
        best = np.unique(families[hits], return_index=True)[1]
        join(query, hits[best])
        join(query, np.delete(hits, best))
    return families

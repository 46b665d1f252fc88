"""Exact local alignment of all pairs: BLOSUM62, with gaps costing 11 + 1 for each residue."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyopal
from scipy.cluster.hierarchy import DisjointSet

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


def significant_pairs(sequences: Sequence[str], scores: np.ndarray) -> list[tuple[int, int]]:
    """Pairs below `MAX_E_VALUE` with the shorter one as the query, best score first."""
    lengths = np.array([len(sequence) for sequence in sequences], float)
    needed = np.log(KARLIN_K * lengths * lengths.sum() / MAX_E_VALUE) / KARLIN_LAMBDA
    passes = scores > needed[:, None]
    first, second = np.nonzero(np.triu(passes | passes.T, 1))
    order = np.argsort(-scores[first, second].astype(int), kind="stable")
    return list(zip(first[order].tolist(), second[order].tolist()))


def identity(one: str, other: str) -> float:
    """Identical residues in the best local alignment, as a share of the shorter sequence."""
    shorter, longer = sorted((one, other), key=lambda sequence: (len(sequence), sequence))
    target = pyopal.Database([_alignable(longer)])
    (hit,) = _aligner().align(_alignable(shorter), target, mode="full")
    return hit.alignment.count("M") / len(shorter)


def link(sequences: Sequence[str], scores: np.ndarray, threshold: float) -> np.ndarray:
    """Single-linkage families. Only pairs that are not yet joined are traced back."""
    families = DisjointSet(range(len(sequences)))
    for one, other in significant_pairs(sequences, scores):
        if not families.connected(one, other) and (
            identity(sequences[one], sequences[other]) >= threshold
        ):
            families.merge(one, other)
    return np.array([families[row] for row in range(len(sequences))])

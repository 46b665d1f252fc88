"""Boards as tidy rows: one for each score."""

from collections.abc import Iterator
from math import nan

from aabench.ranking.boards import Board, Score, Standing

COLUMNS = ("dataset", "encoder", "classifier", "protocol", "metric", "value", "low", "high")
Row = tuple[str, str, str, str, str, float, float, float]


def tidy_rows(boards: list[Board]) -> list[Row]:
    """A failed entry has one row, with no value. A sweep's points have metrics named "sweep_*"."""
    return [
        (
            board.trial.dataset,
            s.entry.encoder,
            s.entry.classifier,
            board.trial.protocol,
            name,
            *score,
        )
        for board in boards
        for s in board.standings + board.points
        for name, score in _scores(board, s)
    ]


def _scores(board: Board, standing: Standing) -> Iterator[tuple[str, Score]]:
    prefix = "sweep_" if standing.entry.role == "point" else ""
    for name, score in (standing.scores or {board.headline: Score(nan, nan, nan)}).items():
        yield prefix + name, score
    if standing.over_seeds:
        yield f"{prefix}seeds_{board.headline}", standing.over_seeds

"""Ranks across data sets."""

from typing import NamedTuple

from aabench.ranking.boards import Board


class MeanRank(NamedTuple):
    encoder: str
    classifier: str
    mean: float
    ranks: list[float]  # on each board; equal scores share the mean of their places


def mean_ranks(boards: list[Board]) -> list[MeanRank]:
    """Best first, for the entries that are ranked on every one of the boards."""
    found: dict[tuple[str, str], list[float]] = {}
    for board in boards:
        places = [standing.rank for standing in board.standings]
        for standing in board.standings:
            if standing.rank:
                key = standing.entry.encoder, standing.entry.classifier
                found.setdefault(key, []).append(
                    standing.rank + (places.count(standing.rank) - 1) / 2
                )
    means = [
        MeanRank(*key, sum(ranks) / len(ranks), ranks)
        for key, ranks in found.items()
        if len(ranks) == len(boards)
    ]
    return sorted(means, key=lambda item: item.mean)

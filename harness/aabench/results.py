"""What a run returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from aabench.contracts.metric import Metric
from aabench.evaluation.trials import Entry, Trial
from aabench.ranking.boards import Board, make_board
from aabench.ranking.tidy import COLUMNS, tidy_rows
from aabench.reporting.formats import render

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(eq=False, repr=False)
class Results:
    """Held-out predictions, and the boards that derive from them."""

    trials: list[Trial]
    headlines: dict[str, Metric]  # the first that suits a data set ranks it
    metrics: dict[str, Metric]  # to show
    versions: dict[str, str]
    larger: str = ""  # a data set with more power, to suggest when a verdict is undecided

    @cached_property
    def boards(self) -> list[Board]:
        """One for each data set and protocol. Later seeds only add their spread to it."""
        repeats: dict[tuple[str, str], list[Trial]] = {}
        for trial in self.trials:
            repeats.setdefault((trial.dataset, trial.protocol), []).append(trial)
        return [make_board(trials, self.headlines, self.metrics) for trials in repeats.values()]

    @cached_property
    def by_dataset(self) -> dict[str, list[Board]]:
        """Each data set's boards, with the one that ranks it last."""
        names = dict.fromkeys(trial.dataset for trial in self.trials)
        ordered = sorted(self.boards, key=lambda board: board.trial.ranks)
        return {name: [b for b in ordered if b.trial.dataset == name] for name in names}

    @cached_property
    def table(self) -> "DataFrame":
        """Tidy scores: dataset, encoder, classifier, protocol, metric, value, low, high."""
        from pandas import DataFrame

        return DataFrame(tidy_rows(self.boards), columns=list(COLUMNS))

    @property
    def failures(self) -> list[tuple[Trial, Entry]]:
        return [(t, e) for t in self.trials for e in t.entries if e.error and e.role != "point"]

    def render(self, format: str = "table") -> str:
        """As table, csv, json, markdown or latex."""
        return render(self, format)

    def __repr__(self) -> str:
        return self.render()

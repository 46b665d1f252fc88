"""What a run returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aabench.contracts.metric import Metric
from aabench.evaluation.trials import Entry, Trial
from aabench.ranking.boards import Board, make_board
from aabench.ranking.tidy import COLUMNS, tidy_rows
from aabench.reporting import exports
from aabench.reporting.formats import render
from aabench.reporting.verdicts import Verdict, verdicts
from aabench.reproduction.outcome import Figure, Reproduction
from aabench.storage import write_file

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Output:
    """How a report is written."""

    title: str = "Leaderboard"
    predictions: bool = True  # whether they are also listed as CSV
    score_levels: int | None = None  # to round saved scores to; None keeps them exact


@dataclass(eq=False, repr=False)
class Results:
    """Held-out predictions, and the boards that derive from them."""

    trials: list[Trial]
    headlines: dict[str, Metric]  # the first that suits a data set ranks it
    metrics: dict[str, Metric]  # to show
    versions: dict[str, str]
    larger: str = ""  # a data set with more power, to suggest when a verdict is undecided
    arguments: dict[str, list[str]] = field(default_factory=dict)  # to repeat a set's run there
    quoted: dict[str, list[Figure]] | None = None  # published scores by data set, once looked up
    reproduction: Reproduction | None = None
    output: Output = Output()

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
        return _frame(tidy_rows(self.boards), COLUMNS)

    @cached_property
    def comparisons(self) -> "DataFrame":
        """Paired differences from the leader, the reference encoder and the best built-in."""
        return _frame(exports.comparison_rows(self.boards), exports.COMPARISON_COLUMNS)

    @cached_property
    def predictions(self) -> "DataFrame":
        """Each entry's held-out prediction for each protein."""
        return _frame(exports.prediction_rows(self.trials), exports.PREDICTION_COLUMNS)

    @property
    def verdicts(self) -> list[Verdict]:
        """For each data set, each of your own encoders against the best built-in entry."""
        return verdicts(self)

    @property
    def failures(self) -> list[tuple[Trial, Entry]]:
        return [(t, e) for t in self.trials for e in t.entries if e.error and e.role != "point"]

    def render(self, format: str = "table") -> str:
        """As table, csv, json, markdown or latex."""
        return render(self, format)

    def save(self, path: str | Path) -> None:
        """To one file, which `aabench.load_results` opens."""
        from aabench.reporting.saved import to_bytes

        write_file(path, to_bytes(self))

    def write(self, folder: str | Path) -> None:
        """The whole report: HTML, Markdown, LaTeX, CSV and the saved results."""
        from aabench.reporting.folder import write_folder

        write_folder(self, Path(folder))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from aabench.reporting.page import to_notebook

        return to_notebook(self)


def _frame(rows: Iterable[tuple[Any, ...]], columns: Sequence[str]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(list(rows), columns=list(columns))

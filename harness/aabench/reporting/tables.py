"""Results as titled tables of plain text, which each format then escapes in its own way."""

import re
from dataclasses import dataclass, field, replace
from math import isnan
from typing import TYPE_CHECKING

from aabench.evaluation.trials import Trial
from aabench.ranking.boards import Board, Comparison, Score, Standing
from aabench.ranking.mean_ranks import mean_ranks

if TYPE_CHECKING:
    from aabench.results import Results


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    numeric: frozenset[int] = frozenset()  # the columns to align right
    fold: int | None = None  # the column at which a table that is too wide had best continue below

    @property
    def alignments(self) -> list[str]:
        return ["right" if i in self.numeric else "left" for i in range(len(self.header))]


def printable(text: str) -> str:
    """On one line, and with no control character."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def shortened(text: str, width: int) -> str:
    return printable(text if len(text) <= width else text[: width - 1] + "…")


def percent(value: float, sign: str = "") -> str:
    return "n/a" if isnan(value) else f"{round(100 * value, 1) + 0.0:{sign}.1f}"


def with_interval(score: Score | None, sign: str = "") -> str:
    if score is None:
        return ""
    return f"{percent(score.value, sign)} [{percent(score.low)}, {percent(score.high)}]"


def count_units(trial: Trial) -> str:
    """How many independent observations the statistics rest on."""
    kind = "families" if trial.unit == "families" else "distinct proteins"
    return f"{trial.units.max() + 1:,} {kind}"


def summary_tables(results: "Results") -> list[Table]:
    """Each data set's leaderboard, per-class figures and sweeps, and then the mean ranks."""
    tables = []
    for boards in results.by_dataset.values():
        tables += [leaderboard(boards), *class_tables(boards), *sweep_tables(boards)]
    return [table for table in (*tables, mean_rank_table(results)) if table.rows]


def leaderboard(boards: list[Board]) -> Table:
    """A data set's protocols side by side, ordered by the last."""
    ranking, trial = boards[-1], boards[-1].trial
    standings = ranking.standings
    columns = {
        "#": [f"{s.rank or ''}{'*' if s.ties_leader else ''}" for s in standings],
        "encoder": [s.entry.encoder + (" (!)" if s.entry.caveat else "") for s in standings],
        "classifier": [s.entry.classifier for s in standings],
    }
    for board in boards:
        ordered = in_order(board, ranking)
        columns[board.trial.protocol] = [with_interval(s.headline) or "failed" for s in ordered]
    columns["vs leader"] = [_difference(s, s.from_leader) for s in standings]
    for reference in dict.fromkeys(s.entry.encoder for s in standings if s.entry.reference):
        columns[f"vs {reference}"] = [_difference(s, s.from_reference) for s in standings]
    columns[f"{ranking.seeds} seeds"] = [with_interval(s.over_seeds) for s in standings]
    columns = {name: cells for name, cells in columns.items() if name == "#" or any(cells)}
    fold = len(columns)
    for name in _score_names(ranking):
        if name != ranking.headline and not name.endswith("]"):
            columns[name] = [percent(s.scores[name].value) if s.scores else "" for s in standings]
    title = f"{trial.dataset}: {ranking.headline} in %, ranked by {trial.protocol}"
    return replace(_table(title, columns, _notes(boards), text_columns=3), fold=fold)


def in_order(board: Board, ranking: Board) -> list[Standing]:
    """One protocol's standings, in the order of another's."""
    same = {s.entry.name: s for s in board.standings}
    return [same[s.entry.name] for s in ranking.standings]


def _table(title: str, columns: dict[str, list[str]], notes: list[str], text_columns: int) -> Table:
    rows = [list(row) for row in zip(*columns.values())]
    return Table(title, list(columns), rows, notes, frozenset(range(text_columns, len(columns))))


def _score_names(board: Board) -> list[str]:
    return list(dict.fromkeys(name for s in board.standings for name in s.scores))


def _difference(standing: Standing, comparison: Comparison | None) -> str:
    if comparison is None or comparison.other is standing.entry:
        return ""
    return with_interval(comparison.difference, "+")


def _notes(boards: list[Board]) -> list[str]:
    ranking, trial = boards[-1], boards[-1].trial
    units = count_units(trial) if trial.unit == "families" else "proteins"
    caution = (
        "" if trial.unit == "families" else " (families are unknown, so they may be too narrow)"
    )
    notes = [
        trial.description,
        f"{len(trial.ids):,} proteins held out. Brackets: 95% intervals from resampling {units}"
        f"{caution}. *: can't be told from the leader, by a test corrected for all pairs.",
    ]
    if ranking.seeds > 1:
        notes.append(f"{ranking.seeds} seeds: the mean, with the lowest and the highest.")
    for board in boards:
        notes += board.trial.notes
        for entry in (standing.entry for standing in board.standings):
            notes += [f"(!) {entry.encoder}: {entry.caveat}"] * bool(entry.caveat)
            notes += [f"{entry.name} failed: {entry.error}"] * bool(entry.error)
    return list(dict.fromkeys(filter(None, notes)))


def class_tables(boards: list[Board]) -> list[Table]:
    tables = []
    for board in boards:
        trial, scored = board.trial, [s for s in board.standings if s.scores]
        for name in dict.fromkeys(n.partition("[")[0] for n in _score_names(board) if "[" in n):
            rows = [
                [s.entry.encoder, s.entry.classifier]
                + [percent(s.scores[f"{name}[{label}]"].value) for label in trial.classes]
                for s in scored
            ]
            header = ["encoder", "classifier", *trial.classes]
            title = f"{trial.dataset}: {name} in %, {trial.protocol}"
            tables.append(Table(title, header, rows, [], frozenset(range(2, len(header)))))
    return tables


def sweep_tables(boards: list[Board]) -> list[Table]:
    ranking = boards[-1]
    tables = []
    for sweep in dict.fromkeys(point.entry.sweep for point in ranking.points):
        places = [i for i, point in enumerate(ranking.points) if point.entry.sweep == sweep]
        columns = {"point": [ranking.points[i].entry.name for i in places]}
        for board in boards:
            cells = [with_interval(board.points[i].headline) or "failed" for i in places]
            columns[board.trial.protocol] = cells
        note = "Not ranked: the entry on the board picks among these on inner folds."
        title = f"{ranking.trial.dataset}: {ranking.headline} in % along the sweep {sweep}"
        tables.append(_table(title, columns, [note], text_columns=1))
    return tables


def mean_rank_table(results: "Results") -> Table:
    boards = [boards[-1] for boards in results.by_dataset.values()]
    means = mean_ranks(boards) if len(boards) > 1 else []
    header = ["encoder", "classifier", "mean rank", *(board.trial.dataset for board in boards)]
    rows = [[m.encoder, m.classifier, f"{m.mean:.1f}", *(f"{r:g}" for r in m.ranks)] for m in means]
    return Table("Mean rank across data sets", header, rows, [], frozenset(range(2, len(header))))

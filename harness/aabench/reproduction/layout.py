"""A reproduction as tables of text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from aabench.reporting.tables import Table, percent
from aabench.reproduction.outcome import Figure, Point, Reproduction, Rung

Item = TypeVar("Item")
Key = TypeVar("Key")

STATUSES = (
    "exact: less than one unit of the last printed digit apart. close: within 0.015, within one"
    " row for a per-class figure, or inside the range over seeds."
)


def tables(reproduction: Reproduction) -> list[Table]:
    made: list[Table] = []
    for paper, citation in reproduction.citations.items():
        figures = [figure for figure in reproduction.figures if figure.paper == paper]
        figures.sort(key=lambda figure: (len(figure.table), figure.table))  # 9 before 10
        own = [figure for figure in figures if figure.status != "quoted"]
        rungs = (rung for rung in reproduction.rungs if rung.paper == paper)
        points = (point for point in reproduction.points if point.paper == paper)
        parts = [
            *map(_compared, _grouped(own, lambda figure: figure.table)),
            *_quoted([figure for figure in figures if figure.status == "quoted"]),
            *map(_ladder, _grouped(rungs, lambda rung: (rung.dataset, rung.metric))),
            *map(_curve, _grouped(points, lambda point: (point.curve, point.metric))),
        ]
        notes = [citation, *reproduction.notes.get(paper, ())]
        if own:
            made.append(_tally(paper, own, [*notes, STATUSES]))
        elif parts:
            parts[0].notes += notes
        made += parts
    return made


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> list[list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _tally(paper: str, figures: list[Figure], notes: list[str]) -> Table:
    statuses = list(dict.fromkeys(["exact", "close", "differs", *(f.status for f in figures)]))
    rows = []
    for group in _grouped(figures, lambda figure: figure.table):
        counts: Counter[str] = Counter(figure.status for figure in group)
        rows.append([group[0].table, *(str(counts[status]) for status in statuses)])
    numeric = frozenset(range(1, len(statuses) + 1))
    return Table(f"{paper}: figures by status", ["table", *statuses], rows, notes, numeric)


def _compared(figures: list[Figure]) -> Table:
    notes = list(dict.fromkeys(figure.note for figure in figures if figure.note))
    columns: dict[str, list[str]] = {
        "dataset": [f.dataset for f in figures],
        "method": [f.method for f in figures],
        "metric": [f.metric for f in figures],
        "published": [f.printed for f in figures],
        "measured": [_like(f.printed, f.measured) for f in figures],
        "seeds": [_range(f) for f in figures],
        "status": [f.status for f in figures],
        "note": [f"({notes.index(f.note) + 1})" if f.note else "" for f in figures],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    numeric = [i for i, name in enumerate(columns) if name in ("published", "measured", "seeds")]
    return Table(
        f"{figures[0].paper}, table {figures[0].table}",
        list(columns),
        [list(row) for row in zip(*columns.values())],
        [f"({number}) {note}" for number, note in enumerate(notes, 1)],
        frozenset(numeric),
    )


def _like(printed: str, value: float | None) -> str:
    """In the paper's own unit and precision."""
    if value is None:
        return ""
    places = len(printed.strip("% ").partition(".")[2])
    return f"{value:.{places}%}" if "%" in printed else f"{value:.{places}f}"


def _range(figure: Figure) -> str:
    if figure.low == figure.high:
        return ""
    return f"{_like(figure.printed, figure.low)} to {_like(figure.printed, figure.high)}"


def _crossed(title: str, corner: str, cells: dict[tuple[str, str], str], notes: list[str]) -> Table:
    """Cells by (row, column)."""
    names, columns = (list(dict.fromkeys(axis)) for axis in zip(*cells))
    rows = [[name, *(cells.get((name, column), "") for column in columns)] for name in names]
    return Table(title, [corner, *columns], rows, notes, frozenset(range(1, len(columns) + 1)))


def _quoted(figures: list[Figure]) -> Iterator[Table]:
    for group in _grouped(figures, lambda figure: (figure.table, figure.dataset)):
        first = group[0]
        title = f"{first.paper}, table {first.table}: other methods on {first.dataset}, not rerun"
        notes = dict.fromkeys(f"{f.method}: {f.note}" for f in group if f.note)
        yield _crossed(title, "method", {(f.method, f.metric): f.printed for f in group}, [*notes])


def _ladder(rungs: list[Rung]) -> Table:
    steps = list(dict.fromkeys(rung.label for rung in rungs))
    numbered = {label: f"{number}. {label}" for number, label in enumerate(steps, 1)}
    cells = {(numbered[rung.label], rung.method): percent(rung.score) for rung in rungs}
    commands = {steps.index(rung.label) + 1: rung.command for rung in rungs if rung.command}
    notes = ["Seed 0. Each rung keeps the changes above it."]
    notes += [f"Rung {number}: {command}" for number, command in commands.items()]
    first = rungs[0]
    title = f"{first.paper}, the ladder on {first.dataset}: {first.metric} in %"
    return _crossed(title, "rung", cells, notes)


def _curve(points: list[Point]) -> Table:
    first = points[0]
    cells = {(point.setting, point.dataset): percent(point.score) for point in points}
    title = f"{first.paper}, {first.curve}: {first.metric} in %"
    return _crossed(title, "setting", cells, ["Seed 0, under the paper's own procedure."])

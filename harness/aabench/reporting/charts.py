"""The page's plots, as positions for its SVG template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10

from aabench.evaluation.trials import Entry
from aabench.ranking.boards import Board, Score
from aabench.reporting.tables import in_order, percent, shortened, with_interval
from aabench.reproduction.outcome import Rung

LEFT, RIGHT, TOP, BOTTOM = 44, 346, 12, 226  # of the plotting area, in a picture of 360 by 270
LETTER, LINE = 6.4, 11  # the room that a label's text takes
MOST_LABELS = 10
SHORTEST_TIME = 1e-4


@dataclass
class Axis:
    title: str
    low: float
    high: float
    ticks: dict[float, str]


@dataclass
class Dot:
    x: float
    y: float
    style: str
    tip: str
    name: str = ""
    span: tuple[float, float] | None = None


@dataclass
class Chart:
    title: str
    caption: str
    x: Axis
    y: Axis
    dots: list[Dot]
    legend: dict[str, str] = field(default_factory=dict)  # by style; each is joined by a line
    diagonal: bool = False

    def across(self, value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value - self.x.low) / (self.x.high - self.x.low), 1)

    def down(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - self.y.low) / (self.y.high - self.y.low), 1)

    def labels(self) -> list[tuple[float, float, str]]:
        """The first dots' names, each beside its dot wherever it covers nothing."""
        spots = [(self.across(dot.x), self.down(dot.y)) for dot in self.dots]
        taken = [(x - 3, x + 3, y, 3.0) for x, y in spots]
        placed = []
        for dot, (x, y) in zip(self.dots, spots):
            width = LETTER * len(name := shortened(dot.name, 22))
            beside = (
                (x + 7, y),
                (x - 7 - width, y),
                (x - width / 2, y - 10),
                (x - width / 2, y + 11),
            )
            for left, middle in beside if name else ():
                if LEFT < left < RIGHT + 12 - width and not any(
                    left < end and start < left + width and abs(middle - at) < half + LINE / 2
                    for start, end, at, half in taken
                ):
                    taken.append((left, left + width, middle, LINE / 2))
                    placed.append((round(left + width / 2, 1), round(middle, 1), name))
                    break
        return placed[:MOST_LABELS]


def share_axis(title: str, values: Sequence[float]) -> Axis:
    """Round percentages that enclose the values."""
    step = next(s for s in (2, 5, 10, 20) if 100 * (max(values) - min(values)) <= 5 * s)
    low = min(floor(100 * min(values) / step) * step, 100 - step)
    high = max(ceil(100 * max(values) / step) * step, low + step)
    return Axis(title, low / 100, high / 100, {t / 100: str(t) for t in range(low, high + 1, step)})


def _steps_axis(title: str, names: Sequence[str]) -> Axis:
    """Evenly spaced names, thinned until they fit."""
    names = [shortened(name, 14) for name in names]
    every = ceil(len(names) * (max(map(len, names)) + 1) * LETTER / (RIGHT - LEFT))
    return Axis(title, -0.5, len(names) - 0.5, dict(list(enumerate(names))[::every]))


def style_of(entry: Entry) -> str:
    return "baseline" if entry.role == "baseline" else "builtin" if entry.builtin else "own"


def tracks(boards: list[Board]) -> tuple[Axis, list[list[tuple[float, ...]]]]:
    """A leaderboard's axis, and each line's marks: series, value, low and high, in % of it."""
    columns = [in_order(board, boards[-1]) for board in reversed(boards)]
    ends = [end for column in columns for s in column if s.headline for end in _span(s.headline)]
    axis = share_axis("", ends or [0, 1])

    def placed(score: Score) -> list[float]:
        values = score.value, *_span(score)
        return [round(100 * (value - axis.low) / (axis.high - axis.low), 1) for value in values]

    return axis, [
        [(series % 8, *placed(s.headline)) for series, s in enumerate(line) if s.headline]
        for line in zip(*columns)
    ]


def dataset_charts(boards: list[Board]) -> list[Chart]:
    ranking = boards[-1]
    sweeps = dict.fromkeys(point.entry.sweep for point in ranking.points)
    charts = [
        *(_protocols(board, ranking) for board in boards[:-1]),
        _time(ranking),
        *(_sweep(boards, sweep) for sweep in sweeps),
    ]
    return [chart for chart in charts if chart]


def _protocols(other: Board, ranking: Board) -> Chart | None:
    one, two = other.trial.protocol, ranking.trial.protocol
    dots, named = [], set()
    for a, b in zip(in_order(other, ranking), ranking.standings):
        if a.headline and b.headline:
            x, y, entry = a.headline.value, b.headline.value, b.entry
            tip = f"{entry.name}: {one} {percent(x)}, {two} {percent(y)}"
            dots.append(
                Dot(x, y, style_of(entry), tip, entry.encoder * (entry.encoder not in named))
            )
            named.add(entry.encoder)
    if not dots:
        return None
    values = [value for dot in dots for value in (dot.x, dot.y)]
    axes = share_axis(f"{one}, %", values), share_axis(f"{two}, %", values)
    caption = f"An entry below the line scores less under {two}. Grey dots are baselines."
    return Chart(f"{one} against {two}", caption, *axes, dots, diagonal=True)


def _time(board: Board) -> Chart | None:
    best: dict[str, Dot] = {}
    for standing in board.standings:
        entry, score = standing.entry, standing.headline
        if score and standing.rank and entry.encoder not in best:
            tip = f"{entry.name}: {percent(score.value)} in {entry.seconds:.2g} s"
            power = log10(max(entry.seconds, SHORTEST_TIME))
            best[entry.encoder] = Dot(power, score.value, style_of(entry), tip, entry.encoder)
    if len(dots := list(best.values())) < 2:
        return None
    low, high = floor(min(dot.x for dot in dots)), floor(max(dot.x for dot in dots)) + 1
    ticks = {float(power): f"{10.0**power:g}" for power in range(low, high + 1)}
    return Chart(
        "Encoding time against score",
        "Each encoder with its best classifier. The time includes the encoder's own fitting.",
        Axis("seconds to encode the data set", low, high, ticks),
        share_axis(f"{board.trial.protocol}, %", [dot.y for dot in dots]),
        dots,
    )


def _sweep(boards: list[Board], sweep: str) -> Chart | None:
    dots, legend = [], {}
    for number, board in enumerate(reversed(boards)):
        legend[style := f"series{number % 8}"] = board.trial.protocol
        points = [point for point in board.points if point.entry.sweep == sweep]
        for place, point in enumerate(points):
            if score := point.headline:
                tip = f"{point.entry.name}, {board.trial.protocol}: {with_interval(score)}"
                dots.append(Dot(place + 0.06 * number, score.value, style, tip, span=_span(score)))
    if not dots:
        return None
    return Chart(
        f"Sweep: {sweep}",
        "With 95% intervals. Not ranked: the entry on the board picks among these on inner folds.",
        _steps_axis(*_settings([point.entry for point in points])),
        share_axis(f"{board.headline}, %", [end for dot in dots for end in dot.span or ()]),
        dots,
        legend,
    )


def _span(score: Score) -> tuple[float, float]:
    return min(score.value, score.low), max(score.value, score.high)


def _settings(points: list[Entry]) -> tuple[str, list[str]]:
    """The parameters that differ between the points, and each point's values of them."""
    pairs = [re.findall(r"(\w+)=(\"[^\"]*\"|.+?(?=,\w+=|[+@]| / |$))", p.name) for p in points]
    varied = [column for column in zip(*pairs) if len(set(column)) > 1]
    if not varied:
        return "point", [str(number + 1) for number in range(len(points))]
    values = [", ".join(value for _, value in row) for row in zip(*varied)]
    return ", ".join(column[0][0] for column in varied), values


def ladder_chart(rungs: list[Rung]) -> Chart:
    steps = list(dict.fromkeys(rung.label for rung in rungs))
    methods = dict.fromkeys(rung.method for rung in rungs)
    styles = {method: f"series{number % 8}" for number, method in enumerate(methods)}
    return Chart(
        f"{rungs[0].paper} on {rungs[0].dataset}",
        "",
        _steps_axis("rung", [str(number + 1) for number in range(len(steps))]),
        share_axis(f"{rungs[0].metric}, %", [rung.score for rung in rungs]),
        [
            Dot(
                steps.index(r.label),
                r.score,
                styles[r.method],
                f"{r.method}, {r.label}: {percent(r.score)}",
            )
            for r in rungs
        ],
        {style: method for method, style in styles.items()},
    )

"""The one figure for a README: each data set's best entries and baselines."""

import warnings
from io import StringIO
from typing import Any

from aabench.ranking.boards import Board
from aabench.reporting.document import MARK
from aabench.reporting.tables import in_order, shortened
from aabench.results import Results

BEST = 6
# On a clear background, these mid-tones read on white and on black alike.
INK, RANKING, OTHERS = "#768089", "#2f81f7", ("#d9731a", "#2a9d6f", "#b060d0")
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "aabench",
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 10,
    "text.parse_math": False,
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
}
WIDTH, NAMES, ROW, HEADING, FOOT = 8.0, 2.9, 0.21, 0.42, 0.3  # inches


def to_figure(results: Results) -> str:
    import matplotlib.style
    from matplotlib.figure import Figure

    sets = [(boards, _places(boards[-1])) for boards in results.by_dataset.values()]
    height = sum(HEADING + ROW * max(len(places), 1) + FOOT for _, places in sets)
    output = StringIO()
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts draw the text
        figure, top = Figure(figsize=(WIDTH, height)), height
        for boards, places in sets:
            tall = ROW * max(len(places), 1)
            top -= HEADING + tall + FOOT
            box = NAMES / WIDTH, (top + FOOT) / height, 0.97 - NAMES / WIDTH, tall / height
            _panel(figure.add_axes(box), boards, places)
        figure.savefig(
            output, format="svg", transparent=True, metadata={"Date": None, "Creator": None}
        )
    _, start, rest = output.getvalue().partition("<svg")
    return f"<!-- {MARK} -->\n{start}{rest}"


def _places(ranking: Board) -> list[int]:
    """Of the best encoders, the user's own and the baselines, each with its best classifier."""
    best: dict[str, int] = {}
    for place, standing in enumerate(ranking.standings):
        if standing.headline:
            best.setdefault(standing.entry.encoder, place)
    entries = {place: ranking.standings[place].entry for place in best.values()}
    leading = [place for place, entry in entries.items() if entry.role == "entry"][:BEST]
    return [
        place
        for place, entry in entries.items()
        if place in leading or entry.role == "baseline" or entry.reference or not entry.builtin
    ]


def _panel(axes: Any, boards: list[Board], places: list[int]) -> None:
    ranking, marks = boards[-1], []
    for number, board in enumerate(reversed(boards)):
        colour = OTHERS[(number - 1) % len(OTHERS)] if number else RANKING
        ordered = in_order(board, ranking)
        scores = {row: s for row, place in enumerate(places) if (s := ordered[place].headline)}
        rows = [row + (0.12 if number else -0.12) * (len(boards) > 1) for row in scores]
        values, lows, highs = ([100 * s[part] for s in scores.values()] for part in range(3))
        axes.hlines(rows, lows, highs, color=colour, linewidth=1.6, alpha=0.55)
        shape = "D" if number else "o"
        marks += axes.plot(
            values, rows, shape, color=colour, markersize=4 if number else 5.5, clip_on=False
        )
    entries = [ranking.standings[place].entry for place in places]
    axes.set_yticks(range(len(entries)), [shortened(entry.name, 38) for entry in entries])
    for label, entry in zip(axes.get_yticklabels(), entries):
        label.set(style="italic" if entry.role == "baseline" else "normal")
        label.set(weight="normal" if entry.builtin else "bold")
    axes.set(xlim=(0, 100), ylim=(max(len(entries), 1) - 0.5, -0.5), frame_on=False, axisbelow=True)
    for row in range(0, len(entries), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=INK, alpha=0.09, linewidth=0)
    axes.xaxis.set_major_formatter("{x:.0f}%")
    axes.tick_params(length=0, pad=6)
    axes.grid(axis="x", color=INK, alpha=0.25, linewidth=0.6)
    title = f"{shortened(ranking.trial.dataset, 30)}: {ranking.headline}"
    axes.set_title(title, x=-0.56, loc="left", weight="bold", size=11)
    names = [shortened(board.trial.protocol, 22) for board in reversed(boards)]
    axes.legend(
        marks,
        names,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=len(boards),
        frameon=False,
        borderaxespad=0,
        handletextpad=0,
        columnspacing=1,
    )

"""Tables for a terminal."""

import shutil
import textwrap

from tabulate import simple_separated_format, tabulate

from aabench.reporting.tables import Table, printable
from aabench.reporting.verdicts import MORE_POWER, Verdict, commands

WIDTH = 120  # where there is no terminal to ask
PROSE_WIDTH = 100


def to_terminal(table: Table) -> str:
    """Columns that don't fit continue below, beside the text columns that name the rows."""
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    naming = min(table.numeric, default=1)
    blocks = _blocks(widths, naming, None)
    if len(blocks) > 1:
        blocks = min(_blocks(widths, naming, table.fold), blocks, key=len)
    roomy = all(sum(widths[column] + 2 for column in block) - 2 <= _width() for block in blocks)
    bodies = [
        tabulate(
            [[row[column] for column in block] for row in cells],
            tablefmt=simple_separated_format("  " if roomy else " "),
            disable_numparse=True,
            colalign=[table.alignments[column] for column in block],
        )
        for block in blocks
    ]
    notes = "\n".join(map(wrapped, table.notes))
    return "\n\n".join(filter(None, [wrapped(table.title), *bodies, notes])) + "\n"


def verdicts_as_text(verdicts: list[Verdict]) -> str:
    parts = [f"Verdict: {printable(v.claim)}\n{wrapped(v.evidence)}" for v in verdicts]
    parts += [f"{MORE_POWER}\n  {printable(command)}" for command in commands(verdicts)]
    return "\n\n".join(parts) + "\n"


def wrapped(text: str) -> str:
    width = min(_width(), PROSE_WIDTH)
    return textwrap.fill(printable(text), width, break_long_words=False, break_on_hyphens=False)


def _width() -> int:
    return shutil.get_terminal_size((WIDTH, 0)).columns


def _blocks(widths: list[int], naming: int, fold: int | None) -> list[list[int]]:
    blocks = [list(range(naming))]
    room = _width() - sum(widths[:naming]) - naming
    for column in range(naming, len(widths)):
        needed = sum(widths[other] + 1 for other in blocks[-1][naming:]) + widths[column]
        full = needed > room >= max(widths[naming:])
        if blocks[-1][naming:] and (full or column == fold):
            blocks.append(list(range(naming)))
        blocks[-1].append(column)
    return blocks

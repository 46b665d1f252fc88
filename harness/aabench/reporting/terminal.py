"""Tables for a terminal."""

import shutil
import textwrap

from tabulate import simple_separated_format, tabulate

from aabench.reporting.tables import Table, printable

WIDTH = 120  # where there is no terminal to ask
PROSE_WIDTH = 100


def to_terminal(table: Table) -> str:
    """Columns that don't fit continue below, beside the text columns that name the rows."""
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    blocks = []
    for columns in _blocks(widths, min(table.numeric, default=1)):
        roomy = sum(widths[column] + 2 for column in columns) - 2 <= _width()
        rule = ["-" * width for width in widths]
        blocks.append(
            tabulate(
                [[row[column] for column in columns] for row in (cells[0], rule, *cells[1:])],
                tablefmt=simple_separated_format("  " if roomy else " "),
                disable_numparse=True,
                colalign=[table.alignments[column] for column in columns],
            )
        )
    body = "\n\n".join(blocks)
    return "\n".join([printable(table.title), "", body, *map(wrapped, table.notes)]) + "\n"


def wrapped(text: str) -> str:
    width = min(_width(), PROSE_WIDTH)
    return textwrap.fill(printable(text), width, break_long_words=False, break_on_hyphens=False)


def _width() -> int:
    return shutil.get_terminal_size((WIDTH, 0)).columns


def _blocks(widths: list[int], naming: int) -> list[list[int]]:
    blocks = [list(range(naming))]
    room = _width() - sum(widths[:naming]) - naming
    for column in range(naming, len(widths)):
        needed = sum(widths[other] + 1 for other in blocks[-1][naming:]) + widths[column]
        if needed > room and blocks[-1][naming:] and room >= max(widths[naming:]):
            blocks.append(list(range(naming)))
        blocks[-1].append(column)
    return blocks

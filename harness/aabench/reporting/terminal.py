"""Tables for a terminal."""

import re
import textwrap

from tabulate import tabulate

from aabench.reporting.tables import Table


def to_terminal(table: Table) -> str:
    body = tabulate(
        [list(map(_printable, row)) for row in table.rows],
        list(map(_printable, table.header)),
        disable_numparse=True,
        colalign=["right" if i in table.numeric else "left" for i in range(len(table.header))],
    )
    notes = [
        textwrap.fill(_printable(note), 100, break_long_words=False, break_on_hyphens=False)
        for note in table.notes
    ]
    return "\n".join([_printable(table.title), "", body, *notes]) + "\n"


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)

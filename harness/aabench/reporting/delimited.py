"""Rows as CSV and JSON."""

import csv
import json
from collections.abc import Iterable, Sequence
from io import StringIO
from math import isnan
from typing import Any


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [as_text(cell) if isinstance(cell, str) else _number(cell) for cell in row]
        for row in (header, *rows)
    )
    return output.getvalue()


def to_json(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    records = [json.dumps(dict(zip(header, map(_number, row)))) for row in rows]
    return "[\n" + ",\n".join(records) + "\n]\n"


def _number(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return None if isnan(value) else round(value, 10)

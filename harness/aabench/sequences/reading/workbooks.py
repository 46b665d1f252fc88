"""The sheets of an Excel workbook."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from aabench.errors import InputError, cause, unknown
from aabench.sequences.reading.sources import Source, check_size


def sheets(source: Source, choice: str | None) -> list[tuple[str, Iterator[list[str]]]]:
    """The title and rows of the chosen sheet, or of each visible one."""
    from openpyxl import load_workbook

    content = BytesIO(source.content())
    with _reading(source.name), warnings.catch_warnings(action="ignore"):  # about styles
        check_size(source.name, sum(part.file_size for part in ZipFile(content).infolist()))
        book = load_workbook(content, read_only=True, data_only=True)
    if choice is None:
        chosen = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    else:
        chosen = [sheet for sheet in book.worksheets if sheet.title.lower() == str(choice).lower()]
        if not chosen:
            raise unknown("sheet", str(choice), book.sheetnames)
    return [(sheet.title, _rows(source.name, sheet)) for sheet in chosen]


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record too small a size
    with _reading(name):
        for row in sheet.iter_rows():
            yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    """A whole number shows no decimals, and the leading zeros that its format gives it."""
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        zeros = cell.number_format or ""
        return str(int(value)).zfill(0 if zeros.strip("0") else len(zeros))
    return "" if value is None else str(value)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            f"{name} is a zip archive, but no readable .xlsx workbook ({cause(error)})."
            " Unpack it, or save it again."
        ) from error

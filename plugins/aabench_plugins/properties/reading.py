"""Reading a user's property table."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

from Bio.Data.IUPACData import protein_letters_3to1

from aabench import RESIDUES, InputError
from aabench.toolkit import notify, read_rows

Properties = dict[str, list[float]]  # each in the order of RESIDUES

MAX_ROWS = 10_000
_LETTERS = {name.upper(): letter for name, letter in protein_letters_3to1.items()}
_LETTERS |= {letter: letter for letter in RESIDUES}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234 is either 1234 or 1.234


def read_properties(path: Path) -> Properties:
    """A table with a row for each residue and a column for each property, or the transpose."""
    rows = [[cell.strip() for cell in row] for row in islice(read_rows(path), MAX_ROWS + 1)]
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has over {MAX_ROWS:,} rows, too many for a property table")
    if _residues_in(rows[0]) > len(RESIDUES) // 2:
        rows = [list(column) for column in zip(*rows)]
    key = max(range(len(rows[0])), key=lambda column: _residues_in([row[column] for row in rows]))
    by_residue = _by_residue(rows, key, path)
    names = [""] * len(rows[0]) if _letter(rows[0][key]) else rows[0]
    properties: Properties = {}
    for column, title in enumerate(names):
        cells = {residue: row[column] for residue, row in by_residue.items()}
        name = title or f"property{len(properties) + 1}"
        if column == key or (column < key and _counts_rows(list(cells.values()))):
            continue
        if title.lower() in ("total", "sum") or not re.search(r"\d", "".join(cells.values())):
            if title:
                notify(f"{path}: {title!r} is no property, and is left out")
        elif name in properties:
            raise InputError(f"{path} has two properties named {name!r}")
        else:
            properties[name] = _numbers([cells[r] for r in RESIDUES], f"{path}: {name}")
    return properties


def _letter(cell: str) -> str | None:
    return _LETTERS.get(cell.upper())


def _residues_in(cells: list[str]) -> int:
    return len(set(map(_letter, cells)) - {None})


def _by_residue(rows: list[list[str]], key: int, path: Path) -> dict[str, list[str]]:
    """Other rows, such as one for X or a total, are left out."""
    counts = Counter(_letter(row[key]) for row in rows)
    if missing := [residue for residue in RESIDUES if not counts[residue]]:
        raise InputError(
            f"{path} lacks the residues {', '.join(missing)}. Name them by one or three letters."
        )
    if repeated := [residue for residue in RESIDUES if counts[residue] > 1]:
        raise InputError(f"{path} lists {', '.join(repeated)} more than once")
    return {letter: row for row in rows if (letter := _letter(row[key]))}


def _counts_rows(cells: list[str]) -> bool:
    return any(cells == [str(first + row) for row in range(len(cells))] for first in (0, 1))


def _numbers(cells: list[str], where: str) -> list[float]:
    """A comma is the decimal mark, if some value of the property can't be read otherwise."""
    commas = [cell for cell in cells if "," in cell]
    if commas and (all(map(_GROUPED.fullmatch, commas)) or any("." in cell for cell in cells)):
        raise InputError(
            f"{where} has {commas[0]!r}, which is ambiguous. Write decimals with a point, and no"
            " thousands separator."
        )
    numbers = []
    for residue, cell in zip(RESIDUES, cells):
        try:
            numbers.append(float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")))
        except ValueError:
            raise InputError(f"{where} has {cell!r} for {residue}, which is no number") from None
    return numbers

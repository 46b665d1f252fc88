"""Reading a property table from a file."""

import csv
import re
from pathlib import Path

from aabench import RESIDUES, InputError

Properties = dict[str, list[float]]  # each in the order of RESIDUES


def read_properties(path: Path) -> Properties:
    """A table with a row for each residue and a column for each property, or the transpose."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"can't read the property table {path}: {error}") from error
    rows = [
        [cell.strip() for cell in next(csv.reader([re.sub("[\t;]", ",", line)]))]
        for line in lines
        if line.strip(" \t,;") and not line.startswith("#")
    ]
    rows = [row for row in rows if any(row[1:])]  # not a title
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"the rows of {path} differ in length; write decimals with a point")
    if rows and set(RESIDUES) <= {cell.upper() for cell in rows[0]}:
        rows = [list(column) for column in zip(*rows)]
    by_residue = {row[0].upper(): row[1:] for row in rows}
    if missing := [residue for residue in RESIDUES if residue not in by_residue]:
        raise InputError(f"{path} has no row for the residues {', '.join(missing)}")
    if sum(row[0].upper() in set(RESIDUES) for row in rows) > len(RESIDUES):
        raise InputError(f"{path} lists a residue twice")
    header = rows[0][1:]
    if rows[0][0].upper() in set(RESIDUES) or len(set(header)) < len(header):
        header = [f"property{column + 1}" for column in range(len(header))]
    try:
        return {
            name: [float(by_residue[residue][column]) for residue in RESIDUES]
            for column, name in enumerate(header)
            if name or any(row[column + 1] for row in rows)
        }
    except ValueError as error:
        raise InputError(f"{path} holds a value that is no number: {error}") from error

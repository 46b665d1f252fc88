"""Amino-acid property tables. Each data file names its source in its comments."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from aabench import RESIDUES, InputError
from aabench_plugins.properties.reading import Properties as Properties
from aabench_plugins.properties.reading import read_properties

NAMED = {  # a file, and the columns to keep
    "wang": ("wang2017", ()),
    "chou": ("wang2017", ("hydrophobicity", "hydrophilicity", "mass")),
    "amphiphilic": ("wang2017", ("hydrophobicity", "hydrophilicity")),
    "aaindex8": ("aaindex8", ()),
}


@cache
def shipped(name: str) -> Properties:
    """A table of this folder, whose rows are in the order of RESIDUES."""
    columns = list(zip(*shipped_rows(name)))[1:]
    return {title: list(map(float, values)) for title, *values in columns}


def shipped_rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(f"{name}.tsv").read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def pair_table(name: str) -> np.ndarray:
    """A shipped value for each ordered pair of residues."""
    return np.column_stack([shipped(name)[second] for second in RESIDUES])


def is_named(given: Any) -> bool:
    return isinstance(given, str) and given.lower() in NAMED


def properties_of(given: Any) -> Properties:
    """From a table's name, its path, or a dict from names to 20 values."""
    if is_named(given):
        file, columns = NAMED[given.lower()]
        return {name: shipped(file)[name] for name in columns or shipped(file)}
    if isinstance(given, str | Path) and Path(given).is_file():
        return read_properties(Path(given))
    if not hasattr(given, "items"):
        raise InputError(f"properties is {', '.join(NAMED)} or the path of a table, not {given!r}")
    return {str(name): _in_residue_order(values) for name, values in given.items()}


def _in_residue_order(values: Any) -> list[float]:
    if hasattr(values, "keys") and set(RESIDUES) <= set(values.keys()):
        values = [values[residue] for residue in RESIDUES]
    try:
        return [float(value) for value in values]
    except (TypeError, ValueError) as error:
        raise InputError("each property needs a number for each of the 20 residues") from error


def standardised(properties: Properties) -> np.ndarray:
    """Residues by properties, each with mean 0 and population SD 1."""
    if not properties:
        raise InputError("the property table is empty")
    for name, values in properties.items():
        if len(values) != len(RESIDUES) or not np.isfinite(values).all() or not np.ptp(values):
            raise InputError(f"property {name!r} needs 20 finite values that are not all equal")
        if not 1e-100 < np.abs(values).max() < 1e100:
            raise InputError(f"property {name!r} has values too large or too small to square")
    table = np.array(list(properties.values()), float).T
    return np.ascontiguousarray((table - table.mean(axis=0)) / table.std(axis=0))

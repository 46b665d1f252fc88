"""How a written report differs from a recomputation."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from math import isclose
from pathlib import Path

import numpy as np

from aabench.evaluation.trials import Trial
from aabench.ranking.tidy import COLUMNS
from aabench.reporting import exports, folder
from aabench.reporting.tables import printable
from aabench.results import Results

TOLERANCE = 1e-6
MOST_LINES = 15  # for each file
_KEYS = {
    folder.SCORES: COLUMNS.index("value"),
    folder.COMPARISONS: len(exports.COMPARISON_KEYS),
    folder.FIGURES: len(exports.FIGURE_KEYS),
}


class Outdated(AssertionError):
    """A report that no longer matches a recomputation."""

    def __init__(self, differences: list[str]) -> None:
        super().__init__("\n".join(["The report no longer matches a recomputation.", *differences]))


def differences(home: Path, before: Results, now: Results) -> list[str]:
    """Lines to read, or none. Timings don't count, and versions are only a hint at the cause."""
    fresh = folder.score_files(now)
    by_file = {
        name: list(_between_files(_text(home / name), fresh.get(name, ""), name)) for name in _KEYS
    }
    by_file["saved results"] = list(_between_trials(before.trials, now.trials))
    lines = []
    for name, found in by_file.items():
        more = [f"and {len(found) - MOST_LINES:,} more"] if len(found) > MOST_LINES else []
        if found:
            lines += [f"{name}:", *(f"  {printable(line)}" for line in found[:MOST_LINES] + more)]
    versions = [
        f"{name} was {version}, and is now {now.versions.get(name)}."
        for name, version in before.versions.items()
        if version != now.versions.get(name)
    ]
    return lines + versions if lines else []


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def _rows(text: str, keys: int) -> dict[tuple[str, int], list[str]]:
    """Each row's values by its naming cells, and by which row of that name it is."""
    seen: Counter[str] = Counter()
    rows = {}
    for row in list(filter(any, csv.reader(StringIO(text))))[1:]:
        name = ", ".join(row[:keys])
        seen[name] += 1
        rows[name, seen[name]] = row[keys:]
    return rows


def _between_files(before: str, now: str, file: str) -> Iterator[str]:
    old, new = _rows(before, _KEYS[file]), _rows(now, _KEYS[file])
    columns = folder.HEADERS[file][_KEYS[file] :]
    for key in old | new:
        if key not in old or key not in new:
            yield f"{key[0]}: {'no longer computed' if key in old else 'not in the report'}"
            continue
        changes = [
            f"{column} was {was or 'empty'}, now {is_now or 'empty'}"
            for column, was, is_now in zip(columns, old[key] + [""] * len(columns), new[key])
            if not _same(was, is_now)
        ]
        if changes:
            yield f"{key[0]}: {changes[0]}"


def _same(one: str, other: str) -> bool:
    try:
        return isclose(float(one), float(other), abs_tol=TOLERANCE)
    except ValueError:
        return one == other


def _between_trials(before: list[Trial], now: list[Trial]) -> Iterator[str]:
    old, new = (
        {f"{t.dataset}, {t.protocol}, seed {t.seed}": t for t in trials} for trials in (before, now)
    )
    for name in old | new:
        if name not in old or name not in new:
            yield f"{name}: {'no longer computed' if name in old else 'not in the report'}"
        elif old[name].data_hash != new[name].data_hash:
            yield f"{name}: the data set has changed"
        elif not np.array_equal(old[name].folds, new[name].folds):
            yield f"{name}: the folds have changed"
        else:
            yield from (f"{name}, {line}" for line in _between_predictions(old[name], new[name]))


def _between_predictions(before: Trial, now: Trial) -> Iterator[str]:
    old = {(entry.name, entry.role): entry.predicted for entry in before.entries}
    for entry in now.entries:
        was = old.get((entry.name, entry.role))
        if entry.error:
            yield f"{entry.name}: failed: {entry.error}"
        elif was is None:
            yield f"{entry.name}: not in the report"
        elif len(rows := np.flatnonzero((was != entry.predicted).any(axis=1))):
            count = f"{len(rows):,} of {len(was):,}"
            yield f"{entry.name}: {count} predictions changed, the first for {now.ids[rows[0]]}"

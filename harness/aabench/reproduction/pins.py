"""Pinned measurements: recomputing them at seed 0, comparing, and rewriting them on request."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from aabench.errors import InputError, TaskFailed
from aabench.notices import notify
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.reproduction.claims import (
    ClaimsFile,
    Experiment,
    Papers,
    read_versioned,
    select_papers,
)
from aabench.reproduction.jobs import COUNT, Agenda, Wanted
from aabench.reproduction.published import published
from aabench.reproduction.scoring import NOISE, measure
from aabench.reproduction.working import work
from aabench.storage import write_file

VERSION = 1
DECIMALS = 12
CLASS_ROWS = 2  # where there is a tolerance, a per-class figure may move by this many rows


class PinsFile(msgspec.Struct):
    version: int
    pins: dict[str, dict[str, dict[str, float]]]  # by data set, method and metric


@dataclass
class Subject:
    """One method on one data set, with the metrics to pin."""

    file: ClaimsFile
    method: str
    experiment: Experiment
    metrics: list[str]

    @property
    def dataset(self) -> str:
        return self.experiment.dataset or ""


@dataclass
class Checked:
    paper: str
    dataset: str
    method: str
    metric: str
    pinned: float | None
    measured: float | None = None
    tolerance: float = 0.0
    status: Literal["holds", "drifted", "not pinned", "failed", "not run", "new", "changed"] = (
        "not run"
    )
    note: str = ""

    @property
    def wrong(self) -> bool:
        return self.status in ("drifted", "not pinned", "failed")

    def __str__(self) -> str:
        name = f"{self.paper}: {self.metric} of {self.method} on {self.dataset}"
        if self.status not in ("drifted", "changed"):
            return f"{name}: {self.status}" + f" ({self.note})" * bool(self.note)
        allowed = f"tolerance {self.tolerance:.3g}" if self.tolerance else "pinned exactly"
        return f"{name} {self.status} from {self.pinned:.10g} to {self.measured:.10g} ({allowed})"


def subjects_of(papers: Papers, registry: Registry) -> list[Subject]:
    found: dict[tuple[str, str, str], Subject] = {}
    for file in select_papers(papers, registry):
        for method, experiment, metric in _pinnable(file):
            new = Subject(file, method, experiment, [])
            subject = found.setdefault((file.name, new.dataset, method), new)
            if subject.experiment != experiment:
                raise InputError(
                    f"{file.path}: two experiments on {new.dataset} are called {method!r}."
                    " Give each a method name of its own."
                )
            subject.metrics += [metric] * (metric not in subject.metrics)
    return list(found.values())


def _pinnable(file: ClaimsFile) -> Iterator[tuple[str, Experiment, str]]:
    for claim in file.paper.claims:
        for figure, _, experiment in () if claim.quoted else published(file, claim):
            yield figure.method, experiment, figure.metric
    for guard in file.paper.guards:
        for metric in guard.metrics:
            yield guard.method, guard.within(file.paper), metric


def pins_path(file: ClaimsFile) -> Path:
    return file.path.with_suffix(".pins.json")


def _read_pins(path: Path) -> PinsFile:
    if not path.exists():
        return PinsFile(VERSION, {})
    return read_versioned(path, msgspec.json, PinsFile, VERSION)


def check(
    subjects: list[Subject], registry: Registry, plugins: PluginFiles = (), jobs: int | None = None
) -> list[Checked]:
    """Recompute everything, with no cache, and compare it with the pins."""
    agenda = Agenda(registry)
    files = {path: _read_pins(path) for path in {pins_path(s.file) for s in subjects}}
    planned = []
    for s in subjects:
        pins = files[pins_path(s.file)].pins.get(s.dataset, {}).get(s.method, {})
        for metric in s.metrics:
            wanted = agenda.want(s.file, s.method, s.experiment, metric)
            row = Checked(s.file.name, s.dataset, s.method, metric, pins.get(metric))
            row.note = agenda.unavailable.get(s.dataset, "")
            planned.append((row, wanted, s.experiment.tolerance or 0.0))
    work(agenda, plugins, jobs, cache=False)
    return [_compared(*each) for each in planned]


def _compared(row: Checked, wanted: Wanted, tolerance: float) -> Checked:
    if not wanted.jobs:
        return row
    try:
        measured = measure(wanted)
    except TaskFailed as error:
        return replace(row, status="failed", note=str(error))
    if tolerance and wanted.metric != COUNT:
        row.tolerance = max(tolerance, CLASS_ROWS * measured.row)
    row.measured = round(measured.mean, DECIMALS)
    if row.pinned is None:
        return replace(row, status="not pinned", note="--update-pins pins it")
    holds = _agree(row.pinned, row.measured, row.tolerance)
    return replace(row, status="holds" if holds else "drifted")


def repin(subjects: list[Subject], rows: list[Checked]) -> list[Checked]:
    """Rewrite the pins. A figure that could not be measured keeps its pin."""
    paths = {subject.file.name: pins_path(subject.file) for subject in subjects}
    contents = {name: PinsFile(VERSION, {}) for name in paths}
    rows = list(map(_repinned, rows))
    for row in rows:
        value = row.measured if row.status in ("new", "changed") else row.pinned
        if value is not None:
            methods = contents[row.paper].pins.setdefault(row.dataset, {})
            methods.setdefault(row.method, {})[row.metric] = value
    for name, path in paths.items():
        write_file(path, msgspec.json.format(msgspec.json.encode(contents[name])) + b"\n")
        notify(f"wrote {path}")
    return rows


def _repinned(row: Checked) -> Checked:
    if row.measured is None:
        return row
    if row.pinned is None:
        return replace(row, status="new", note="")
    return row if _agree(row.pinned, row.measured, 0) else replace(row, status="changed")


def _agree(pinned: float, measured: float, tolerance: float) -> bool:
    return abs(measured - pinned) <= tolerance + NOISE * max(1, abs(pinned))

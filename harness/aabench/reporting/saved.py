"""Saved results: a zip of JSON and plain arrays, which holds no code and no sequence."""

import json
import zlib
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_BZIP2, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np

from aabench.errors import InputError, cause
from aabench.evaluation.trials import Entry, Trial
from aabench.limits import MAX_MATRIX_VALUES
from aabench.notices import notify
from aabench.plugin_files import PluginFiles
from aabench.ranking.boards import Board, Comparison, Standing
from aabench.registry import Registry
from aabench.reporting.arrays import Packer, coarsened, unpacked
from aabench.reproduction.outcome import Figure, Reproduction
from aabench.results import Output, Results

VERSION = 1
FILE = "results.npz"
CONTENTS = "aabench-results.json"
TIMINGS = "timings.json"  # apart and last, as nothing else differs between two equal runs
MAX_BYTES = 8 * MAX_MATRIX_VALUES


class _Contents(msgspec.Struct):
    version: int
    versions: dict[str, str]
    output: Output
    larger: str
    arguments: dict[str, list[str]]
    quoted: dict[str, list[Figure]] | None
    reproduction: Reproduction | None
    trials: list[Trial]
    boards: list[dict[str, Any]]  # kept, so that redrawing is quick and needs no plugin


def to_bytes(results: Results) -> bytes:
    levels, packer = results.output.score_levels, Packer()
    contents = _Contents(
        VERSION,
        results.versions,
        results.output,
        results.larger,
        results.arguments,
        results.quoted,
        results.reproduction,
        [replace(t, entries=[_to_store(e, levels) for e in t.entries]) for t in results.trials],
        [_by_number(board, results.trials) for board in results.boards],
    )
    plain = msgspec.to_builtins(
        contents, enc_hook=lambda v: packer.add(v) if isinstance(v, np.ndarray) else v.item()
    )
    timings = [[entry.seconds for entry in trial.entries] for trial in results.trials]
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for kind, array in packer.packed().items():
            with archive.open(_member(f"{kind}.npy"), "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
        archive.writestr(_member(CONTENTS), json.dumps(plain, separators=(",", ":")))
        archive.writestr(_member(TIMINGS), json.dumps(timings))
    return buffer.getvalue()


def _member(name: str) -> ZipInfo:
    member = ZipInfo(name)  # its date is fixed
    member.compress_type, member.external_attr = ZIP_BZIP2, 0o644 << 16
    return member


def _to_store(entry: Entry, levels: int | None) -> Entry:
    scores = (
        coarsened(entry.scores, levels) if levels and entry.scores is not None else entry.scores
    )
    return replace(entry, scores=scores, seconds=0.0)


def _by_number(board: Board, trials: list[Trial]) -> dict[str, Any]:
    """A board that points to its trial and its entries by their positions."""

    def numbered(value: Any) -> Any:
        if isinstance(value, Standing | Comparison):
            return {key: numbered(part) for key, part in vars(value).items()}
        if isinstance(value, list):
            return list(map(numbered, value))
        return board.trial.entries.index(value) if isinstance(value, Entry) else value

    parts = {key: numbered(part) for key, part in vars(board).items()}
    return parts | {"trial": trials.index(board.trial)}


def _from_numbers(stored: dict[str, Any], trials: list[Trial]) -> Board:
    trial = trials[stored["trial"]]
    for standing in stored["standings"] + stored["points"]:
        standing["entry"] = trial.entries[standing["entry"]]
        for key, comparison in standing.items():
            if key.startswith("from_") and comparison:
                comparison["other"] = trial.entries[comparison["other"]]
    return msgspec.convert(stored | {"trial": trial}, Board)


def load_results(path: str | Path, metrics: Any = None, *, plugins: PluginFiles = ()) -> Results:
    """The results in a report's folder, or in a file of saved results.

    With `metrics`, given as to `aabench.run`, the saved predictions are scored anew.
    """
    file = Path(path) / FILE if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise InputError(f"there are no saved results at {file}")
    try:
        results = _read(file)
    except InputError:
        raise
    except (
        *(BadZipFile, zlib.error, OSError, EOFError, NotImplementedError),
        *(LookupError, TypeError, ValueError, msgspec.ValidationError),
    ) as error:
        raise InputError(f"can't read {file} as saved results: {cause(error)}") from error
    if not metrics:
        return results
    from aabench.selection import select_metrics

    if levels := results.output.score_levels:
        notify(f"{file} rounds scores to {levels} levels, so a metric of scores is approximate")
    headlines, shown = select_metrics(metrics, Registry(plugins))
    return replace(results, headlines=headlines, metrics=shown)


def _read(file: Path) -> Results:
    with ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"{file} unpacks to more than the limit of {MAX_BYTES:,} bytes")
        plain = json.loads(archive.read(CONTENTS))
        if plain["version"] > VERSION:
            raise InputError(
                f"{file} has format version {plain['version']}, and this aabench reads up to"
                f" version {VERSION}. Upgrade aabench."
            )
        timings = json.loads(archive.read(TIMINGS))
        packed = {
            name.removesuffix(".npy"): np.load(BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name.endswith(".npy")
        }
    stored = msgspec.convert(plain, _Contents, dec_hook=lambda _, note: unpacked(note, packed))
    for trial, times in zip(stored.trials, timings, strict=True):
        for entry, seconds in zip(trial.entries, times, strict=True):
            entry.seconds = float(seconds)
    results = Results(
        stored.trials,
        headlines={},
        metrics={},
        versions=stored.versions,
        larger=stored.larger,
        arguments=stored.arguments,
        quoted=stored.quoted,
        reproduction=stored.reproduction,
        output=stored.output,
    )
    results.boards = [_from_numbers(board, stored.trials) for board in stored.boards]
    return results

"""A run's command line, less whatever belongs to its data."""

from collections.abc import Sequence
from typing import Any

from aabench.building import build
from aabench.registry import Registry
from aabench.results import Results
from aabench.sequences.dataset import Dataset
from aabench.specs import parse


def remember_arguments(
    results: Results, plugins: Sequence[Any], protocols: Sequence[str], options: dict[str, Any]
) -> None:
    """Let the verdicts spell out the same run on another data set.

    `options` maps each further flag to its value, a list of values, or True for a switch.
    """
    if all(entry.builtin for trial in results.trials for entry in trial.entries):
        return
    words = []
    for flag, given in {
        "--plugin": plugins,
        "-p": _portable(protocols),
        **options,
    }.items():
        for value in filter(None, given if isinstance(given, list | tuple) else [given]):
            words += [flag] if value is True else [flag, str(value)]
    results.arguments = {trial.dataset: words for trial in results.trials}


def _portable(protocols: Sequence[str]) -> list[str]:
    """Without those that need something of the data set's own, such as its split.

    A plugin file's protocols stay, since the file may no longer load once the run is over.
    """
    registry, bare = Registry(), Dataset("", ["1", "2"], ["A", "C"], [("a",), ("b",)])
    return [
        spec
        for spec in protocols
        if not registry.has("protocols", parse(spec).name)
        or build("protocols", spec, registry).points[0].estimator.suits(bare)
    ]

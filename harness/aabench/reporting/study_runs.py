"""Computing the runs of a study, and joining their results."""

from collections import Counter
from dataclasses import replace
from typing import Any

import aabench
from aabench import selection
from aabench.building import build
from aabench.errors import InputError
from aabench.reporting.rerun import remember_arguments
from aabench.reporting.study_file import READING_KEYS, Study
from aabench.reproduction.published import quoted_figures
from aabench.results import Results
from aabench.sequences.loading import resolve
from aabench.sequences.reading.options import Reading


def compute(study: Study, workers: dict[str, Any]) -> Results:
    if len(study.runs) > 1:
        _check_runs(study)
    parts = [_run(study, run, workers) for run in study.runs]
    shared = {"plugins": study.plugins, "jobs": workers["jobs"], "cache": workers["cache"]}
    return replace(
        parts[0],
        trials=[trial for part in parts for trial in part.trials],
        arguments={name: words for part in parts for name, words in part.arguments.items()},
        quoted=quoted_figures(study.registry),
        reproduction=aabench.reproduce(**shared) if study.reproduce else None,
        output=study.output,
    )


def _check_runs(study: Study) -> None:
    """A mistake in the last run must not wait for the first to finish."""
    names: Counter[str] = Counter()
    for run in study.runs:
        selection.select_encoders(run.get("encoders"), study.registry)
        selection.select_classifiers(run.get("classifiers"), study.registry)
        for spec in _specs(run.get("protocols")):
            build("protocols", spec, study.registry)
        if not run.get("datasets"):
            raise InputError("in a study with several runs, each must name its datasets")
        reading = Reading(**{key: run[key] for key in READING_KEYS if key in run})
        names.update(
            {
                label or resolve(item, study.registry, reading).name
                for label, item in selection.named(run["datasets"])
            }
        )
    for name, count in names.items():
        if count > 1:
            raise InputError(
                f"{name} is in {count} runs of the study. Join them, or give it another name in"
                f' one: datasets = {{ again = "{name}" }}'
            )


def _specs(items: Any) -> list[str]:
    return [item for _, item in selection.named(items) if isinstance(item, str)]


def _run(study: Study, run: dict[str, Any], workers: dict[str, Any]) -> Results:
    results = aabench.run(**run, metrics=study.metrics, plugins=study.plugins, **workers)
    options = {
        "-e": _specs(run.get("encoders")),
        "-c": _specs(run.get("classifiers")),
        "-m": _specs(study.metrics),
        "--seed": run.get("seed"),
        "--seeds": run.get("seeds"),
    }
    remember_arguments(results, study.plugins, _specs(run.get("protocols")), options)
    return results

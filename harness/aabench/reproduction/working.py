"""Doing the jobs: papers' procedures in workers, and protocols through `run` itself."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aabench.building import fill_in, seeded
from aabench.cache import Arrays, Cache, digest
from aabench.contracts.encoder import features_of, fit_with_groups
from aabench.errors import InputError, TaskFailed, cause
from aabench.evaluation.fitting import seed_globals
from aabench.execution.executor import Executor
from aabench.execution.fingerprint import Fingerprints
from aabench.notices import progress
from aabench.plugin_files import PluginFiles
from aabench.reproduction.jobs import FEATURES, Agenda, Job
from aabench.runner import run
from aabench.sequences.dataset import Dataset


def work(agenda: Agenda, plugins: PluginFiles, workers: int | None, cache: bool) -> None:
    """Fill in each job's result, or else its error."""
    own: list[Job] = []
    runs: dict[tuple[Any, ...], list[Job]] = {}
    for job in agenda.jobs:
        if job.protocol:
            runs.setdefault((job.data, job.classifier, job.protocol, job.seed), []).append(job)
        elif job.encoder:
            own.append(job)
        else:
            job.result = {"truth": job.data.truth}
    _in_workers(own, agenda, workers, Cache(cache))
    for together in runs.values():
        _through_run(together, plugins, workers, cache)


def _in_workers(jobs: list[Job], agenda: Agenda, workers: int | None, cache: Cache) -> None:
    fingerprints, this_code = Fingerprints(cache), Path(__file__).read_bytes()
    pending = []
    for job in sorted(jobs, key=lambda job: -len(job.data)):  # so that workers finish together
        procedure, encoder, classifier = agenda.call_of(job)
        if not cache.enabled:  # an encoder may have a cache of its own
            fill_in(encoder, "cache", default=True, value=False)
        call = procedure, encoder, classifier, job.parameters
        key = digest(fingerprints.key(call), job.data.digest, job.seed, this_code)
        job.result = cache.get("predictions", key) or {}
        if not job.result:
            pending.append((job, key, call))
    if not pending:
        return
    with Executor(fingerprints, workers) as executor, progress("Rerunning", len(pending)) as step:
        tasks = [executor.submit(_perform, job.data, job.seed, *call) for job, _, call in pending]
        for (job, key, _), task in zip(pending, tasks):
            try:
                job.result = task.result()
                cache.put("predictions", key, job.result)
            except TaskFailed as error:
                job.error = cause(error)
            step(1)


def _through_run(jobs: list[Job], plugins: PluginFiles, workers: int | None, cache: bool) -> None:
    first = jobs[0]
    (trial,) = run(
        replace(first.data, notes=()),
        {job.encoder: job.encoder for job in jobs},
        first.classifier,
        first.protocol,
        plugins=plugins,
        seed=first.seed,
        baselines=False,
        jobs=workers,
        cache=cache,
    ).trials
    ranked = {entry.encoder: entry for entry in trial.entries if entry.role != "point"}
    for job in jobs:
        # A classifier that needs no encoder has one entry for all.
        entry = ranked[job.encoder] if len(ranked) > 1 else trial.entries[0]
        job.result = {"truth": trial.truth, "predicted": entry.predicted, "scores": entry.scores}
        job.error = entry.error


def _perform(
    data: Dataset,
    seed: int,
    procedure: Callable[..., Any] | None,
    encoder: Any,
    classifier: Any,
    parameters: dict[str, Any],
) -> Arrays:
    seed_globals(seed)
    encoder = seeded(encoder, seed)
    if procedure is None:
        fit_with_groups(encoder, data.sequences, data.y, data.twins)
        return {FEATURES: checksum(features_of(encoder, data.sequences, data.ids))}
    output = procedure(data, encoder, seeded(classifier, seed), seed, **parameters)
    return _checked(output, len(data.classes))


def checksum(features: np.ndarray) -> float:
    """Moves with any value or any reordering, but unlike a hash, hardly with rounding noise."""
    weights = np.sin(np.arange(1.0, features.size + 1))
    return float(features.ravel() @ weights / np.sqrt(features.size))


def _checked(output: Any, classes: int) -> Arrays:
    if not (isinstance(output, Mapping) and {"truth", "predicted"} <= output.keys()):
        raise InputError("a procedure must return a dict with `truth` and `predicted`")
    kinds = {"truth": bool, "predicted": bool, "scores": float, "strata": bool}
    given = {"scores": output["predicted"], **output}
    matrices = {name: np.asarray(given[name], kinds[name]) for name in kinds if name in given}
    rows = len(matrices["truth"])
    if not rows or any(matrix.shape != (rows, classes) for matrix in matrices.values()):
        raise InputError(f"a procedure must return matrices of scored rows by {classes} classes")
    return matrices

"""The main job: every encoder crossed with every classifier, on every data set."""

import platform
from importlib.metadata import version
from typing import Any

from aabench import selection
from aabench.building import Method
from aabench.cache import Cache
from aabench.errors import InputError
from aabench.evaluation.cells import Setup, compute
from aabench.evaluation.crossing import Pairing, cross, gather, takes
from aabench.evaluation.features import Services
from aabench.execution.executor import Executor, count_jobs
from aabench.execution.fingerprint import Fingerprints
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.results import Results
from aabench.sequences.dataset import Dataset
from aabench.sequences.families import Relatives
from aabench.sequences.reading.options import Reading

LIBRARIES = ("aabench", "numpy", "scipy", "numba", "scikit-learn", "imbalanced-learn", "pyopal")


def run(
    datasets: Any = None,
    encoders: Any = None,
    classifiers: Any = None,
    protocols: Any = None,
    metrics: Any = None,
    *,
    plugins: PluginFiles = (),
    seed: int = 0,
    seeds: int = 1,
    baselines: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    cache: bool = True,
    **reading: Any,
) -> Results:
    """Score encoders on held-out proteins.

    Each of the first five arguments is one item, a list, or a dict from labels to items, and has
    a default. An item is a name with optional parameters, a path, or the object itself: a
    DataFrame, a function or a scikit-learn estimator. `seeds` repeats the run from `seed` upwards,
    to show the spread. Other keywords are those of `aabench.load`.
    """
    if not (seeds >= 1 and 0 <= seed <= 2**32 - seeds):
        raise InputError("the seed must be from 0 to 2**32 - 1, and seeds at least 1")
    store = Cache(cache)
    registry, fingerprints = Registry(plugins), Fingerprints(store)
    encoders = selection.select_encoders(encoders, registry)
    classifiers = selection.select_classifiers(classifiers, registry)
    headlines, metrics = selection.select_metrics(metrics, registry)
    floors = selection.select_baselines(registry) if baselines else []
    floors = [floor for floor in floors if floor.label not in {c.label for c in classifiers}]
    jobs_by_data = [
        (data, selection.select_protocols(protocols, registry, data))
        for data in selection.select_datasets(datasets, registry, Reading(**reading))
    ]
    with Executor(fingerprints, jobs, scheduler, timeout) as executor:
        planned: list[tuple[Setup, list[Pairing], bool, list[str]]] = []
        for data, methods in jobs_by_data:
            relatives = Relatives(data, store, count_jobs(jobs))
            for number in range(seed, seed + seeds):
                setups = [_set_up(data, relatives, method, number) for method in methods]
                strictest = max(reversed(setups), key=lambda s: s.plan.families is not None)
                kept, notes = _affordable(floors, relatives)
                planned += [
                    (setup, cross(setup, encoders, classifiers + kept), setup is strictest, notes)
                    for setup in setups
                ]
        cells = [cell for _, pairings, *_ in planned for p in pairings for cell in p.cells]
        compute(cells, Services(store, fingerprints, executor))
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    larger = next((offer.name for offer in registry.offers("datasets", "larger")), "")
    return Results([gather(*parts) for parts in planned], headlines, metrics, versions, larger)


def _set_up(data: Dataset, relatives: Relatives, protocol: Method, seed: int) -> Setup:
    plan = protocol.points[0].estimator.plan(data, seed, relatives)
    plan.check(data)
    return Setup(data, relatives, protocol.label, seed, plan)


def _affordable(baselines: list[Method], relatives: Relatives) -> tuple[list[Method], list[str]]:
    """The baselines that can be had on this data set, and a word on the others."""
    costly = [b for b in baselines if takes(b) == "alignments" and not relatives.affordable]
    notes = [f"The baseline {b.label} is left out: the set is too large to align." for b in costly]
    return [baseline for baseline in baselines if baseline not in costly], notes

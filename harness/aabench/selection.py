"""What a run covers: whatever the user names, or else the plugins tagged as defaults."""

from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from aabench.building import Method, build, build_encoder
from aabench.contracts.metric import Metric
from aabench.errors import InputError, Unavailable
from aabench.notices import notify
from aabench.registry import Registry
from aabench.sequences.dataset import Dataset
from aabench.sequences.loading import resolve
from aabench.sequences.reading.options import Reading


def named(given: Any) -> list[tuple[str | None, Any]]:
    """One item, a list of them, or a dict from labels to them, as (label or None, item)."""
    if isinstance(given, Mapping):
        return [(str(label), item) for label, item in given.items()]
    items = given if isinstance(given, list | tuple) else [] if given is None else [given]
    unique = {item if isinstance(item, str | Path) else id(item): item for item in items}
    return [(None, item) for item in unique.values()]


def _defaults(registry: Registry, kind: str) -> list[tuple[str | None, Any]]:
    """What a user's plugin file offers joins the defaults."""
    return [
        (None, offer.name)
        for offer in registry.offers(kind)
        if "default" in offer.plugin.tags
        or (offer.from_file and "wrapper" not in offer.plugin.tags)
    ]


def _distinct(labels: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        seen[label] += 1
        distinct.append(f"{label}#{seen[label]}" if seen[label] > 1 else label)
    return distinct


def select_datasets(given: Any, registry: Registry, reading: Reading) -> list[Dataset]:
    if items := named(given):
        datasets = [resolve(item, registry, reading) for _, item in items]
        datasets = [
            replace(d, name=label) if label else d for (label, _), d in zip(items, datasets)
        ]
    else:
        datasets = _default_datasets(registry)
    unique = list({(data.name, data.digest): data.labelled() for data in datasets}.values())
    for data in unique:
        for note in data.notes:
            notify(f"{data.name}: {note}")
    names = _distinct(data.name for data in unique)
    return [
        data if name == data.name else replace(data, name=name) for name, data in zip(names, unique)
    ]


def _default_datasets(registry: Registry) -> list[Dataset]:
    names = [name for _, name in _defaults(registry, "datasets")]
    with ThreadPoolExecutor(max(len(names), 1)) as pool:  # so that all downloads fail at once
        loads = [pool.submit(resolve, name, registry) for name in names]
    missing = {
        n: e for n, load in zip(names, loads) if isinstance(e := load.exception(), Unavailable)
    }
    datasets = [load.result() for name, load in zip(names, loads) if name not in missing]
    if missing:
        notify(f"{', '.join(missing)} not available: {next(iter(missing.values()))}")
    if not datasets:
        datasets = [resolve(o.name, registry) for o in registry.offers("datasets", "fallback")]
        notify(f"running on the embedded {', '.join(data.name for data in datasets)} instead")
    return datasets


def _labelled(items: list[tuple[str | None, Any]], methods: list[Method]) -> list[Method]:
    """Specs that mean the same are one method. Objects with the same name are numbered."""
    methods = [replace(m, label=label) if label else m for (label, _), m in zip(items, methods)]
    unique = list({m.label if m.offers else id(m): m for m in methods}.values())
    return [replace(m, label=label) for m, label in zip(unique, _distinct(m.label for m in unique))]


def select_encoders(given: Any, registry: Registry) -> list[Method]:
    items = named(given) or _defaults(registry, "encoders")
    methods = [build_encoder(item, registry) for _, item in items]
    used = {offer.package for method in methods for offer in method.offers}
    for offer in registry.offers("encoders"):  # a plugin file is there to be run
        if offer.from_file and offer.package not in used and "wrapper" not in offer.plugin.tags:
            items.append((None, offer.name))
            methods.append(build_encoder(offer.name, registry))
    return _labelled(items, methods)


def select_classifiers(given: Any, registry: Registry) -> list[Method]:
    items = named(given) or _defaults(registry, "classifiers")
    return _labelled(items, [build("classifiers", item, registry) for _, item in items])


def select_baselines(registry: Registry) -> list[Method]:
    return [
        build("classifiers", o.name, registry) for o in registry.offers("classifiers", "baseline")
    ]


def select_protocols(given: Any, registry: Registry, data: Dataset) -> list[Method]:
    items = named(given) or named(data.protocols)
    methods = _labelled(items, [build("protocols", item, registry) for _, item in items])
    if not methods:
        defaults = (
            build("protocols", o.name, registry) for o in registry.offers("protocols", "default")
        )
        methods = [method for method in defaults if method.points[0].estimator.suits(data)][:1]
    return [
        replace(method, label=point.label, points=[point]) if len(method.points) > 1 else method
        for method in methods
        for point in method.points
    ]


def select_metrics(given: Any, registry: Registry) -> tuple[dict[str, Metric], dict[str, Metric]]:
    """The headline metrics, and the metrics to show. "all" stands for every one."""
    headlines = [(None, offer.name) for offer in registry.offers("metrics", "headline")]
    items = named(given) or [*headlines, *_defaults(registry, "metrics")]
    if (None, "all") in items:
        items += [(None, offer.name) for offer in registry.offers("metrics")]
    shown = dict(_metric(label, item, registry) for label, item in items if item != "all")
    return dict(_metric(None, name, registry) for _, name in headlines), shown


def _metric(label: str | None, item: Any, registry: Registry) -> tuple[str, Metric]:
    if isinstance(item, str):
        offer = registry.find("metrics", item)
        label, item = label or offer.name, offer.load()
    if not callable(item):
        raise InputError(f"{label or item!r} is no metric: give a name, a function or a Metric")
    metric = item if isinstance(item, Metric) else Metric(item)
    return label or getattr(metric.function, "__name__", "metric"), metric

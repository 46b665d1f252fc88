"""From experiments to jobs that are checked and ready to run."""

import inspect
from dataclasses import dataclass, field, replace
from typing import Any

from aabench.building import build, build_encoder
from aabench.contracts.metric import Metric
from aabench.errors import InputError, Unavailable, unknown
from aabench.registry import Registry
from aabench.reproduction.claims import ClaimsFile, Experiment
from aabench.selection import select_metrics
from aabench.sequences.dataset import Dataset
from aabench.sequences.loading import resolve

COUNT = "count"  # of rows
FEATURES = "features"  # a checksum of the encoder's output


@dataclass(eq=False)
class Job:
    """One experiment at one seed. With no classifier it only encodes; with no encoder, counts."""

    data: Dataset
    seed: int = 0
    encoder: str = ""
    classifier: str = ""
    protocol: str = ""
    procedure: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    result: dict[str, Any] = field(default_factory=dict, repr=False)
    error: str = field(default="", repr=False)


@dataclass
class Wanted:
    """A number to measure: one job for each seed, or none if the data set can't be had."""

    jobs: list[Job]
    metric: Metric | str  # or COUNT, or FEATURES
    column: int | None  # of its class

    @property
    def error(self) -> str:
        return next((job.error for job in self.jobs if job.error), "")


class Agenda:
    """Collects the distinct jobs, and refuses a faulty experiment before any work starts."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.unavailable: dict[str, str] = {}  # the reason, by data set
        self._jobs: dict[tuple[int, str], Job] = {}
        self._datasets: dict[str, Dataset | None] = {}

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs.values())

    def want(
        self, file: ClaimsFile, method: str, experiment: Experiment, metric: str, seeds: int = 1
    ) -> Wanted:
        """`metric` may name a class, as in "name[class]"."""
        name, bracket, label = metric.removesuffix("]").partition("[")
        try:
            data = self._dataset(file, experiment.dataset)
            if data is None:
                return Wanted([], name, None)
            if bracket and label not in data.classes:
                raise unknown("class", label, data.classes)
            job = _job(data, experiment, name)
            return Wanted(
                [self._add(replace(job, seed=seed)) for seed in range(seeds if job.encoder else 1)],
                name if name in (COUNT, FEATURES) else self._metric(name),
                data.classes.index(label) if bracket else None,
            )
        except InputError as error:
            raise InputError(f"{file.path}, {method}: {error}") from error

    def _metric(self, name: str) -> Metric:
        offer = self.registry.find("metrics", name)
        return select_metrics(offer.name, self.registry)[1][offer.name]

    def _dataset(self, file: ClaimsFile, name: str | None) -> Dataset | None:
        if not name:
            raise InputError("it names no dataset")
        source = file.locate(name, self.registry)
        if source not in self._datasets:
            try:
                self._datasets[source] = resolve(source, self.registry).labelled()
            except Unavailable as error:
                self._datasets[source], self.unavailable[name] = None, str(error)
        return self._datasets[source]

    def _add(self, job: Job) -> Job:
        key = id(job.data), repr(job)
        if key not in self._jobs:
            self.call_of(job)
        return self._jobs.setdefault(key, job)

    def call_of(self, job: Job) -> tuple[Any, Any, Any]:
        """The job's procedure, encoder and classifier; None for those that it lacks."""
        registry = self.registry
        encoder = build_encoder(job.encoder, registry, tune=False) if job.encoder else None
        classifier = build("classifiers", job.classifier, registry) if job.classifier else None
        if job.protocol:
            if len(build("protocols", job.protocol, registry).points) > 1:
                raise InputError(f"{job.protocol} is more than one protocol")
        elif any(method and len(method.points) > 1 for method in (encoder, classifier)):
            raise InputError("a sweep with | needs a protocol. For a procedure, use `sweep`")
        procedure = registry.find("procedures", job.procedure).load() if job.procedure else None
        if procedure is not None:
            try:
                inspect.signature(procedure).bind(job.data, None, None, job.seed, **job.parameters)
            except TypeError as error:
                raise InputError(f"can't call the procedure {job.procedure}: {error}") from error
        return (
            procedure,
            encoder and encoder.points[0].estimator,
            classifier and classifier.points[0].estimator,
        )


def _job(data: Dataset, experiment: Experiment, metric: str) -> Job:
    e = experiment
    if not e.encoder:
        if metric != COUNT:
            raise InputError(f"{metric} needs an encoder, or else quoted = true")
        return Job(data)
    if metric == FEATURES:
        return Job(data, 0, e.encoder)
    if not (e.classifier and (e.protocol or e.procedure)):
        raise InputError(f"{metric} needs a classifier, and a protocol or a procedure")
    return Job(data, 0, e.encoder, e.classifier, e.protocol or "", e.procedure or "", e.parameters)

"""The conformance suite: whether an encoder keeps the contract that fair scores rest on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_tb
from typing import Any, Literal

from sklearn.base import clone

from aabench.authoring import probes
from aabench.authoring.examples import example_sets
from aabench.authoring.probes import NotApplicable, Subject
from aabench.building import Method, build_encoder, fill_in, seeded
from aabench.cache import Cache
from aabench.errors import InputError, TaskFailed, cause
from aabench.execution.executor import Executor
from aabench.execution.fingerprint import Fingerprints
from aabench.execution.origins import users_line
from aabench.plugin_files import PluginFiles, as_paths
from aabench.registry import Registry
from aabench.sequences.loading import resolve
from aabench.sequences.reading.options import Reading

Probe = Callable[[Subject], str]
Status = Literal["ok", "FAIL", "skip"]

PROBES: dict[str, Probe] = {
    "shape": probes.shape,
    "finite": probes.finite,
    "determinism": probes.determinism,
    "unusual": probes.unusual,
    "cloning": probes.cloning,
    "batch": probes.batch,
    "order": probes.order,
    "stateless": probes.stateless,
}
WORKERS = "workers"


@dataclass(frozen=True)
class Outcome:
    encoder: str
    check: str
    status: Status
    detail: str


@dataclass(frozen=True, repr=False)
class Conformance:
    """True if no check failed. It prints as one line for each."""

    outcomes: list[Outcome]

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "FAIL"]

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(
            f"{o.status:4}  {o.encoder}  {o.check:11}  {o.detail}" for o in self.outcomes
        )


def check(
    encoder: Any = None,
    *,
    plugins: PluginFiles = (),
    data: Any = None,
    timeout: float | None = None,
    **reading: Any,
) -> Conformance:
    """Check a spec, a function, a transformer, or every encoder of a plugin file.

    The proteins are made up, unless `data` gives some. Other keywords are those of `aabench.load`.
    """
    files = as_paths(plugins)
    if isinstance(encoder, str | Path) and str(encoder).endswith(".py") and "=" not in str(encoder):
        files, encoder = [Path(encoder), *files], None
    registry = Registry(files)
    given = [encoder]
    if encoder is None:
        given = [offer.name for offer in registry.offers("encoders") if offer.from_file]
    if not given:
        raise InputError("name an encoder to check, or a .py file that offers one")
    proteins = None if data is None else resolve(data, registry, Reading(**reading))
    outcomes = []
    for item in given:
        try:
            method = build_encoder(item, registry, tune=False)
        except InputError as error:
            if not _arose_in_clone(error):
                raise
            label = item if isinstance(item, str) else getattr(item, "__name__", "encoder")
            outcomes.append(Outcome(label, "cloning", "FAIL", str(error)))
            continue
        for label, estimator in _estimators(method):
            subject = Subject(estimator, *example_sets(estimator, proteins))
            outcomes += [Outcome(label, *found) for found in _examine(subject, timeout)]
    return Conformance(outcomes)


def _arose_in_clone(error: InputError) -> bool:
    """What can't be cloned can't even be built, but that is a failed check, not bad usage."""
    frames = walk_tb(error.__cause__.__traceback__) if error.__cause__ else ()
    return any(frame.f_code is clone.__code__ for frame, _ in frames)


def _estimators(method: Method) -> Iterator[tuple[str, Any]]:
    """Each point of a sweep, seeded, and without a cache of its own to hide behind."""
    for point in method.points:
        estimator = fill_in(seeded(point.estimator, 0), "cache", default=True, value=False)
        yield (point if len(method.points) > 1 else method).label, estimator


def _examine(subject: Subject, timeout: float | None) -> list[tuple[str, Status, str]]:
    """In a worker wherever the encoder can go there, so that a crash fails only its check."""
    fingerprints = Fingerprints(Cache(enabled=False))
    with Executor(fingerprints, jobs=1, timeout=timeout) as executor:

        def remotely(function: Callable[..., Any], *arguments: Any) -> Any:
            return executor.submit(function, *arguments).result()

        def arrives(subject: Subject) -> str:
            if getattr(subject.encoder, "runs_locally", False):
                raise NotApplicable("it runs in the main process")
            fingerprints.key(subject.encoder)
            return str(remotely(bool, subject))

        def same_elsewhere(subject: Subject) -> str:
            there = remotely(probes.features, subject)
            fault = "another process gave other features, as with hash() or the order of a set"
            probes.require_same(probes.features(subject), there, fault)
            return "a worker gives the same features"

        arrival = _attempt(arrives, subject)
        arrived = arrival[0] == "ok"

        def run(probe: Probe) -> tuple[Status, str]:
            try:
                return remotely(_attempt, probe, subject) if arrived else _attempt(probe, subject)
            except TaskFailed as error:
                return "FAIL", str(error)

        first = run(probes.shape)
        if first[0] == "FAIL":
            rest = [name for name in (*PROBES, WORKERS) if name != "shape"]
            return [("shape", *first), *((name, "skip", "fix the shape first") for name in rest)]
        found = [(name, *(first if name == "shape" else run(p))) for name, p in PROBES.items()]
        return [*found, (WORKERS, *(_attempt(same_elsewhere, subject) if arrived else arrival))]


def _attempt(probe: Probe, subject: Subject) -> tuple[Status, str]:
    try:
        return "ok", probe(subject)
    except NotApplicable as reason:
        return "skip", str(reason)
    except Exception as error:
        return "FAIL", cause(error) + users_line(error)

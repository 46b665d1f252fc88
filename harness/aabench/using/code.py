"""The only code that a model file can name: aabench's own, a safe list, and its plugins.

A file names a class or function by a short reference, never by a path to import:

    ["aabench", NAME]            one of `OWN`
    ["library", MODULE, NAME]    a public estimator of a module in `LIBRARIES`, or a numpy ufunc
    [KIND, NAME]                 a registered encoder or classifier
    ["helper", NAME]             what a plugin is built from, or what the user's own files define
"""

import inspect
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from aabench.building import Method
from aabench.contracts.against_rest import AgainstRest
from aabench.contracts.encoder import FunctionEncoder
from aabench.contracts.joined import Joined
from aabench.errors import InputError
from aabench.execution.fingerprint import Fingerprints
from aabench.execution.origins import is_users
from aabench.execution.sources import PLUGIN_FILE_PREFIX
from aabench.registry import Offer, Registry
from aabench.using.aligning import Alignments

OWN = {
    "function": FunctionEncoder,
    "joined": Joined,
    "alignments": Alignments,
    "against-rest": AgainstRest,
}
_SKLEARN = (
    "calibration cluster cross_decomposition decomposition discriminant_analysis dummy ensemble"
    " feature_extraction feature_extraction.text feature_selection impute kernel_approximation"
    " linear_model multiclass multioutput naive_bayes neighbors neural_network pipeline"
    " preprocessing random_projection svm"
)
LIBRARIES = (
    *(f"sklearn.{name}" for name in _SKLEARN.split()),
    *(f"imblearn.{name}" for name in ("over_sampling", "pipeline", "under_sampling")),
    "numpy",
)
KINDS = ("encoders", "classifiers")
Reference = list[str]


class Unsaveable(Exception):
    """Something that a model file can't hold. The message says what it is."""


@dataclass
class Code:
    """The plugins that a model runs, and the translation between them and references."""

    registry: Registry
    offers: list[Offer]
    given: list[Any] = field(default_factory=list)  # functions and estimators passed from Python
    helpers: dict[str, Any] = field(default_factory=dict)  # those referred to so far

    @classmethod
    def of_methods(cls, methods: Iterable[Method], registry: Registry, given: list[Any]) -> Self:
        offers = [o for method in methods for o in method.offers if "recipe" not in o.plugin.tags]
        return cls(registry, list({(o.kind, o.name): o for o in offers}.values()), given)

    def refer(self, target: Any) -> Reference:
        """The reference to a class or a function."""
        name, home = getattr(target, "__name__", ""), getattr(target, "__module__", None) or "numpy"
        for word, own in OWN.items():
            if own is target:
                return ["aabench", word]
        for module in LIBRARIES:
            if f"{home}.".startswith(f"{module}.") and _from_library(module, name) is target:
                return ["library", module, name]
        if offer := self._offer_of(target):
            if not any(offer is known for known in self.offers):
                self.offers.append(offer)
            return [offer.kind, offer.name]
        if name and self.find(["helper", name]) is target:  # so loading will find it too
            self.helpers[name] = target
            return ["helper", name]
        raise Unsaveable(f"{home}.{name}" if name else repr(target))

    def find(self, reference: Reference) -> Any:
        """The class or function for a reference, or None if it is not allowed or not there."""
        match reference:
            case ["aabench", word]:
                return OWN.get(word)
            case ["library", module, name] if module in LIBRARIES:
                return _from_library(module, name)
            case ["helper", name]:
                found = (t for t in self._helpers_at_hand() if getattr(t, "__name__", "") == name)
                return self.helpers.get(name) or next(found, None)
            case [kind, name] if kind in KINDS and self.registry.has(kind, name):
                return _code_of(self.registry.find(kind, name).load())
        return None

    def records(self) -> list[dict[str, str]]:
        """Each plugin's name, where it came from, and the hash of its code."""
        sources = [(o.kind, o.name, _origin(o), o.load()) for o in self.offers]
        sources += [("helper", name, Path(_file(t)).name, t) for name, t in self.helpers.items()]
        fingerprints = Fingerprints()
        return [
            {"kind": kind, "name": name, "from": origin, "hash": fingerprints.code_hash(target)}
            for kind, name, origin, target in sources
        ]

    def require(self, records: list[dict[str, str]]) -> list[str]:
        """Take up the plugins that a file records. Returns the names of those that have changed."""
        for record in sorted(records, key=lambda record: record["kind"] == "helper"):
            kind, name = record["kind"], record["name"]
            if (target := self.find([kind, name])) is None:
                raise InputError(_missing(record))
            if kind == "helper":
                self.helpers[name] = target
            else:
                self.offers.append(self.registry.find(kind, name))
        hashes = {(now["kind"], now["name"].lower()): now["hash"] for now in self.records()}
        changed = [r for r in records if hashes.get((r["kind"], r["name"].lower())) != r["hash"]]
        named = {record["from"] for record in changed if record["kind"] != "helper"}
        return [r["name"] for r in changed if r["kind"] != "helper" or r["from"] not in named]

    def _offer_of(self, target: Any) -> Offer | None:
        """Loads no plugin but those in use, and those that are offered as this very target."""
        path = f"{getattr(target, '__module__', '')}:{getattr(target, '__qualname__', '')}"
        others = (
            offer
            for kind in KINDS
            for offer in self.registry.offers(kind)
            if offer.plugin.target is target or str(offer.plugin.target) == path
        )
        return next((o for o in (*self.offers, *others) if _code_of(o.load()) is target), None)

    def _helpers_at_hand(self) -> Iterator[Any]:
        offered = [offer.load() for offer in self.offers]
        yield from map(_code_of, self.given)
        for target in (*self.given, *offered):
            if isinstance(target, BaseEstimator):
                yield from filter(_is_users, map(_code_of, target.get_params().values()))
        offers = (offer for kind in KINDS for offer in self.registry.offers(kind))
        files = {str(Path(offer.package).resolve()) for offer in offers if offer.from_file}
        for name, module in list(sys.modules.items()):
            if name.startswith(PLUGIN_FILE_PREFIX) and module.__file__ in files:
                yield from filter(_is_users, vars(module).values())
        for target in map(_code_of, self.given):
            yield from filter(_is_users, _beside(target))
        for target in map(_code_of, offered):
            yield from (v for v in _beside(target) if _is_estimator(v) and _top(v) == _top(target))


def _from_library(module: str, name: str) -> Any:
    library = import_module(module)
    found: Any = getattr(library, name, None) if name in library.__all__ else None
    if module == "numpy":
        number = inspect.isclass(found) and issubclass(found, np.number)
        return found if number or isinstance(found, np.ufunc) else None
    scoring = module == "sklearn.feature_selection" and inspect.isfunction(found)
    return found if scoring or _is_estimator(found) else None


def _code_of(target: Any) -> Any:
    """An estimator that is offered ready made stands for its class."""
    return type(target) if isinstance(target, BaseEstimator) else target


def _is_estimator(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, BaseEstimator)


def _is_users(value: Any) -> bool:
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return False
    file = _file(value)
    return is_users(file) if file else value.__module__ == "__main__"


def _file(target: Any) -> str:
    return getattr(sys.modules.get(target.__module__), "__file__", None) or ""


def _beside(target: Any) -> list[Any]:
    """All that its module defines or imports."""
    module = sys.modules.get(getattr(target, "__module__", None) or "")
    return list(vars(module).values()) if module else []


def _top(target: Any) -> str:
    return str(target.__module__).partition(".")[0]


def _origin(offer: Offer) -> str:
    return Path(offer.package).name if offer.from_file else offer.package


def _missing(record: dict[str, str]) -> str:
    kind, name, origin = record["kind"], record["name"], record["from"]
    if kind == "helper":
        in_python = f"in Python, pass it as load_model(path, plugins=[{name.strip('<>')}])"
        return (
            f"it needs `{name}`{f' from {origin}' if origin else ''}."
            f" Pass the file that defines it with --plugin or, {in_python}."
        )
    advice = f"Pass --plugin {origin}" if origin.endswith(".py") else f"Install {origin}"
    return f"it needs the {kind[:-1]} {name!r}, which came from {origin}. {advice}."

"""From what a user names or passes to estimators that are ready to run."""

import inspect
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from aabench.contracts.component import Component, interpret
from aabench.contracts.encoder import FunctionEncoder
from aabench.contracts.joined import Joined
from aabench.errors import InputError, cause, unknown
from aabench.plugin_files import PluginFiles
from aabench.registry import Offer, Registry
from aabench.specs import Spec, check_sweep, parse, parse_encoder, readings

Setting = dict[str, Any]


@dataclass
class Point:
    """One estimator, with the settings among which inner folds choose."""

    label: str
    estimator: Any
    settings: list[Setting] = field(default_factory=lambda: [{}])


@dataclass(eq=False)
class Method:
    """What a board shows under one label: a single point, or the points of a sweep."""

    label: str
    points: list[Point]
    offers: list[Offer] = field(default_factory=list)

    @property
    def builtin(self) -> bool:
        return bool(self.offers) and all(offer.package == "aabench" for offer in self.offers)

    def tagged(self, tag: str) -> bool:
        return any(tag in offer.plugin.tags for offer in self.offers)


def encoder(spec: str, /, *, plugins: PluginFiles = (), **parameters: Any) -> Any:
    """The scikit-learn transformer for a spec such as "name:key=value" or "one+other"."""
    return _single(build_encoder(spec, Registry(plugins), tune=False), parameters)


def classifier(spec: str, /, *, plugins: PluginFiles = (), **parameters: Any) -> Any:
    """The scikit-learn estimator for a spec such as "name:key=value"."""
    return _single(build("classifiers", spec, Registry(plugins)), parameters)


def _single(method: Method, parameters: Setting) -> Any:
    if len(method.points) > 1:
        raise InputError(f"{method.label} is a sweep; give each parameter one value here")
    return configure(method.points[0].estimator, parameters, method.label)


def build(kind: str, given: Any, registry: Registry) -> Method:
    """A classifier or a protocol, from a spec or an object."""
    if not isinstance(given, str):
        label = _name_of(given)
        return Method(label, [_point(label, _instance(kind, given, label))])
    spec = parse(given)
    offer = registry.find(kind, spec.name)
    spec = Spec(offer.name, spec.parameters)
    points = [_point(str(one), _configured(offer, one), one) for one in spec.points()]
    return Method(str(spec), points, [offer])


def build_encoder(given: Any, registry: Registry, tune: bool = True) -> Method:
    """An encoder, from a spec, a function or a transformer. Its grid becomes a sweep."""
    if not isinstance(given, str | Path):
        label = _name_of(given)
        return Method(label, _spread(_point(label, _instance("encoders", given, label)), tune))
    text = str(given)
    if not registry.has("encoders", text) and _is_file(text):
        return _from_file(text, registry)
    terms = [_term(specs, registry, tune) for specs in parse_encoder(text)]
    if len(terms) == 1:
        return terms[0]
    check_sweep(prod(len(term.points) for term in terms), text)
    points = [
        Point("+".join(p.label for p in parts), Joined([(p.label, p.estimator) for p in parts]))
        for parts in product(*(term.points for term in terms))
    ]
    offers = [offer for term in terms for offer in term.offers]
    return Method("+".join(term.label for term in terms), points, offers)


def _is_file(text: str) -> bool:
    return len(text.encode(errors="replace")) < 255 and Path(text).is_file()


def _from_file(path: str, registry: Registry) -> Method:
    if path.endswith(".py"):
        raise InputError(f"{path} is a plugin file: pass it as --plugin {path}")
    reader = next(iter(registry.offers("encoders", "file")), None)
    if reader is None:
        raise InputError(f"no installed encoder reads features from a file such as {path}")
    estimator = configure(_instance("encoders", reader.load(), path), {"path": path}, path)
    return Method(path, [Point(path, estimator)])


def _term(specs: list[Spec], registry: Registry, tune: bool) -> Method:
    """An encoder inside its wrappers."""
    *inner_specs, spec = specs
    offer = registry.find("encoders", spec.name)
    spec = Spec(offer.name, spec.parameters)
    if not inner_specs and "recipe" in offer.plugin.tags:
        if spec.parameters:
            raise InputError(f"{offer.name} takes no parameters; it is {offer.plugin.target}")
        recipe = build_encoder(offer.plugin.target, registry, tune)
        return Method(offer.name, recipe.points, [offer, *recipe.offers])
    if inner_specs and "wrapper" not in offer.plugin.tags:
        raise unknown(
            "wrapper", spec.name, (o.name for o in registry.offers("encoders", "wrapper"))
        )
    points = [
        point
        for one in spec.points()
        for point in _spread(_point(str(one), _configured(offer, one), one), tune)
    ]
    if not inner_specs:
        return Method(str(spec), points, [offer])
    inner = _term(inner_specs, registry, tune)
    check_sweep(len(inner.points) * len(points), spec)
    wrapped = [
        Point(f"{fed.label}@{p.label}", clone(p.estimator).set_params(encoder=fed.estimator))
        for fed, p in product(inner.points, points)
    ]
    return Method(f"{inner.label}@{spec}", wrapped, [*inner.offers, offer])


def _spread(point: Point, tune: bool) -> list[Point]:
    """One point for each setting of an encoder's grid."""
    if not tune or point.settings == [{}]:
        return [Point(point.label, point.estimator)]
    check_sweep(len(point.settings), point.label)
    joint = "," if ":" in point.label else ":"
    return [
        Point(
            point.label + joint + ",".join(f"{key}={value}" for key, value in setting.items()),
            configure(clone(point.estimator), setting, point.label),
        )
        for setting in point.settings
    ]


def _point(label: str, estimator: Any, spec: Spec | None = None) -> Point:
    """A parameter that the user has set is not tuned."""
    defaults = inspect.signature(type(estimator)).parameters
    grid = {
        key: list(values)
        for key, values in getattr(estimator, "grid", {}).items()
        if not (spec and key.lower() in map(str.lower, spec.parameters))
        and (key not in defaults or getattr(estimator, key) == defaults[key].default)
    }
    return Point(label, estimator, list(ParameterGrid(grid)))


def _configured(offer: Offer, spec: Spec) -> Any:
    estimator = _instance(offer.kind, offer.load(), offer.name)
    known = {name.lower(): name for name in parameters_of(estimator)}
    names = {
        key: key if key in known.values() else known.get(key.lower(), key)
        for key in spec.parameters
    }
    values = {
        names[key]: interpret(estimator, names[key], readings(text))
        for key, (text,) in spec.parameters.items()
    }
    return configure(estimator, values, offer.name)


def parameters_of(estimator: Any) -> Setting:
    """The parameters that a user may set, with their present values."""
    if isinstance(estimator, FunctionEncoder):
        return estimator.function_parameters()
    return dict(estimator.get_params())


def configure(estimator: Any, parameters: Setting, label: str) -> Any:
    """Set and check parameters, in place."""
    valid = parameters_of(estimator)
    for key in parameters:
        if key not in valid:
            raise unknown(f"{label} parameter", key, valid)
    if isinstance(estimator, FunctionEncoder):
        estimator.keywords = {**(estimator.keywords or {}), **parameters}
    else:
        estimator.set_params(**parameters)
    if isinstance(estimator, Component):
        try:
            estimator.prepare()
        except InputError as error:
            raise InputError(f"{label}: {error}") from error
    return estimator


def _instance(kind: str, target: Any, label: str) -> Any:
    needed = {"encoders": "transform", "classifiers": "predict", "protocols": "plan"}[kind]
    if not hasattr(target, needed):
        if kind == "encoders" and callable(target) and not inspect.isclass(target):
            return FunctionEncoder(target)
        raise InputError(f"{label} is no {kind[:-1]}: it has no `{needed}` method")
    if not hasattr(target, "get_params"):
        raise InputError(f"{label} must derive from scikit-learn's BaseEstimator")
    try:
        return clone(target() if inspect.isclass(target) else target)
    except Exception as error:
        raise InputError(f"can't make {label}: {cause(error)}") from error


def _name_of(target: Any) -> str:
    return str(getattr(target, "__name__", type(target).__name__)).strip("<>")


def seeded(estimator: Any, seed: int) -> Any:
    """A copy in which every `random_state` that the user left open is the run's seed."""
    return fill_in(clone(estimator), "random_state", default=None, value=seed)


def fill_in(estimator: Any, name: str, default: Any, value: Any) -> Any:
    """Set a parameter wherever it is at its default, in nested estimators too."""
    for _, part in estimator.parts if isinstance(estimator, Joined) else ():
        fill_in(part, name, default, value)
    parameters = estimator.get_params()
    keys = [k for k in parameters if k.rpartition("__")[2] == name and parameters[k] is default]
    return estimator.set_params(**dict.fromkeys(keys, value))

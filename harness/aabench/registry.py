"""Finding plugins: installed ones through entry points, and users' own files."""

import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

import pluggy

from aabench.errors import InputError, cause, unknown
from aabench.execution.origins import installed
from aabench.hookspecs import Hooks, Plugin, hookimpl
from aabench.notices import notify
from aabench.plugin_files import PluginFiles, as_paths, forget_imports, hooks_in, load_plugin_file

KINDS = ("encoders", "classifiers", "metrics", "datasets", "protocols", "papers", "procedures")
NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Offer:
    """A registered plugin."""

    kind: str
    name: str
    plugin: Plugin
    package: str  # the distribution or the file that offers it
    from_file: bool

    def load(self) -> Any:
        target = self.plugin.target
        if not (isinstance(target, str) and re.fullmatch(r"[\w.]+:[\w.]+", target)):
            return target
        try:
            return resolve_name(target)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self.name}, from {self.package}, failed to load: {cause(error)}"
            ) from error


class Registry:
    """Every offer of the installed plugins and of the given files, by kind and name."""

    def __init__(self, files: PluginFiles = ()) -> None:
        self._offers: dict[str, dict[str, list[Offer]]] = {kind: {} for kind in KINDS}
        for point in installed():
            package = point.dist.name if point.dist else point.module
            try:
                self._register(point.load(), package, from_file=False)
            except (Exception, SystemExit) as error:
                notify(f"plugin {point.name} of package {package} failed to load: {cause(error)}")
        if paths := as_paths(files):
            forget_imports()
        for path in paths:
            try:
                self._register(load_plugin_file(path), str(path), from_file=True)
            except Exception as error:
                raise InputError(f"plugin {path} failed to load: {cause(error)}") from error

    def _register(self, hooks: object, package: str, from_file: bool) -> None:
        manager = pluggy.PluginManager("aabench")
        manager.add_hookspecs(Hooks)
        manager.register(_marked(hooks), package)
        offers = [
            Offer(kind, name, _described(name, target), package, from_file)
            for kind in KINDS
            for returned in getattr(manager.hook, f"aabench_{kind}")()
            for name, target in _items(kind, returned)
        ]
        for offer in offers:
            for name in dict.fromkeys(map(str.lower, (offer.name, *offer.plugin.aliases))):
                rivals = self._offers[offer.kind].setdefault(name, [])
                rivals.append(offer)
                if len(rivals) > 1 and from_file:
                    raise InputError(f"{_registered_twice(name, rivals)}. Give yours another name.")
                if len(rivals) > 1:
                    notify(_registered_twice(name, rivals))

    def offers(self, kind: str, tag: str | None = None) -> list[Offer]:
        """The offers of a kind in registration order, all or those with a tag."""
        return [
            offer
            for name, rivals in self._offers[kind].items()
            for offer in rivals
            if name == offer.name.lower() and (tag is None or tag in offer.plugin.tags)
        ]

    def has(self, kind: str, name: str) -> bool:
        return name.lower() in self._offers[kind]

    def find(self, kind: str, name: str) -> Offer:
        if not self.has(kind, name):
            raise unknown(kind[:-1], name, (offer.name for offer in self.offers(kind)))
        rivals = self._offers[kind][name.lower()]
        if len(rivals) > 1:
            raise InputError(_registered_twice(name, rivals))
        return rivals[0]


def _marked(plugin: object) -> object:
    """A hook's name says enough, so the `hookimpl` decorator is optional."""
    valid = [f"aabench_{kind}" for kind in KINDS]
    hooks = hooks_in(plugin)
    for name, hook in hooks.items():
        if name not in valid:
            raise unknown("hook", name, valid)
        if not hasattr(hook, "aabench_impl"):
            hookimpl(getattr(hook, "__func__", hook))
    return SimpleNamespace(**hooks)


def _items(kind: str, returned: object) -> Iterable[tuple[str, Any]]:
    if not isinstance(returned, Mapping):
        raise InputError(f"aabench_{kind} must return a dict from names to {kind}")
    return returned.items()


def _described(name: str, target: Any) -> Plugin:
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise InputError(f"{name!r} is no valid name: use letters, digits, '_', '.' and '-'")
    if isinstance(target, Plugin):
        return target
    documented = inspect.isroutine(target) or inspect.isclass(target)
    return Plugin(target, (target.__doc__ or "").strip().split("\n")[0] if documented else "")


def _registered_twice(name: str, rivals: list[Offer]) -> str:
    packages = " and ".join(offer.package for offer in rivals)
    return f"{rivals[0].kind[:-1]} {name!r} is registered twice, by {packages}"

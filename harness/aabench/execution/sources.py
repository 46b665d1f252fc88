"""Finding the source files that a plugin runs, by following its imports without running them."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from aabench.registry import installed

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class Source:
    path: str
    text: bytes
    package_folders: tuple[str, ...] | None
    imports: frozenset[str]
    files: tuple[str, ...]  # data files that its string literals name


class Sources:
    """Users' and plugin packages' modules are read; a library is known by its stamp alone."""

    def __init__(self) -> None:
        self.modules: dict[str, Source | None] = {}
        self.plugin_packages = {point.module.partition(".")[0] for point in installed()}

    def closure(self, names: Iterable[str]) -> tuple[dict[str, Source], set[str]]:
        """The modules that these reach, and the libraries that they import."""
        found: dict[str, Source] = {}
        seen: set[str] = set()
        libraries, pending = set(), list(names)
        while pending:
            name = pending.pop()
            top = name.partition(".")[0]
            if name in seen or top in ("aabench", "__main__"):
                continue
            seen.add(name)
            if top not in self.plugin_packages and is_library(top):
                libraries.add(top)
            elif source := self._source(name):
                found[name] = source
                pending += source.imports
                if top not in self.plugin_packages:  # there, a parent only lists the plugins
                    pending.append(name.rpartition(".")[0] or name)
        return found, libraries

    def users_own(self) -> dict[str, Source]:
        """The modules seen so far that no worker can be expected to have installed."""
        return {
            name: source
            for name, source in self.modules.items()
            if source and name.partition(".")[0] not in self.plugin_packages
        }

    def _source(self, name: str) -> Source | None:
        if name not in self.modules:
            spec = _spec(name)
            self.modules[name] = _read(name, spec) if spec else None
        return self.modules[name]


def is_library(top: str) -> bool:
    spec = _spec(top)
    if spec is None or spec.origin in ("built-in", "frozen"):
        return spec is not None
    path = Path(spec.origin or next(iter(spec.submodule_search_locations or []), ""))
    return bool(_LIBRARY_FOLDERS & set(path.parts)) or path.is_relative_to(_standard_library())


def library_stamp(top: str) -> object:
    """Changes when the library is reinstalled or upgraded."""
    spec = _spec(top)
    return file_stamp(spec.origin) if spec and spec.has_location and spec.origin else top


def file_stamp(path: str | Path) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_size, status.st_mtime_ns


def named_files(strings: Iterable[object], folders: Iterable[Path]) -> tuple[str, ...]:
    """The existing files among some values, relative to any of the folders."""
    names = [s for s in strings if isinstance(s, str) and len(s) < 255 and "\n" not in s]
    # os.path, unlike pathlib, answers False for every name that can't be a path.
    paths = {os.path.join(folder, name) for folder in folders for name in names}  # noqa: PTH118
    return tuple(sorted(filter(os.path.isfile, paths)))


@cache
def _standard_library() -> str:
    return sysconfig.get_path("stdlib")


def _spec(name: str) -> ModuleSpec | None:
    if loaded := getattr(sys.modules.get(name), "__spec__", None):
        return loaded
    parent = name.rpartition(".")[0]
    if not parent:
        return None if name in sys.modules else find_spec(name)
    package = _spec(parent)
    folders = package and package.submodule_search_locations
    return PathFinder.find_spec(name, list(folders)) if folders else None


def _read(name: str, spec: ModuleSpec) -> Source:
    locations = spec.submodule_search_locations
    folders = None if locations is None else tuple(locations)
    path = spec.origin or ""
    if not path.endswith(".py"):  # a namespace package, or a compiled module
        return Source(path, b"", folders, frozenset(), (path,) if path else ())
    text = Path(path).read_bytes()
    nodes = list(ast.walk(ast.parse(text, path)))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant)]
    files = named_files((s for s in strings if "." in str(s)), [Path(path).parent, Path.cwd()])
    return Source(path, text, folders, frozenset(_imports(nodes, spec.parent or "")), files)


def _imports(nodes: list[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            name, called = str(node.args[0].value), ast.unparse(node.func)
            if name[:1].isidentifier() and called.endswith(("import_module", "__import__")):
                yield name

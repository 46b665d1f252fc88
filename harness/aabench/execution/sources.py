"""Finding the source files that a plugin runs, by following its imports without running them."""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from aabench.errors import InputError
from aabench.execution.origins import builtin_packages, in_library, plugin_packages

PLUGIN_FILE_PREFIX = "aabench_file_"  # of the module that a plugin file becomes
HOLE = "\0"
_FILE_PATTERN = re.compile(rf"[\w./-]*{HOLE}[\w-]*\.\w+")  # such as f"{name}.tsv"


@dataclass(frozen=True)
class Source:
    path: str
    text: bytes
    package_folders: tuple[str, ...] | None
    imports: frozenset[str]
    strings: frozenset[str]  # its literals, which may name data files, with HOLE in f-strings
    builtin: bool


class Sources:
    """Users' and plugin packages' modules are read; a library is known by its stamp alone."""

    def __init__(self) -> None:
        self.modules: dict[str, Source | None] = {}
        self._plugin_packages = plugin_packages()

    def closure(self, names: Iterable[str]) -> tuple[dict[str, Source], set[str]]:
        """The modules that these reach, and the libraries that they import."""
        found: dict[str, Source] = {}
        seen: set[str] = set()
        libraries, pending = set(), list(names)
        while pending:
            name = pending.pop()
            top = name.partition(".")[0]
            if name in seen or top in ("aabench", "__main__", ""):
                continue
            seen.add(name)
            if top not in self._plugin_packages and _is_library(top):
                libraries.add(top)
            elif source := self._source(name):
                found[name] = source
                pending += source.imports
                if not source.builtin:  # a built-in's parent only lists the plugins
                    pending.append(name.rpartition(".")[0])
        return found, libraries

    def users_own(self) -> dict[str, Source]:
        """The modules seen so far that no worker can be expected to have, as they now are."""
        return {name: s for name, s in self.modules.items() if s and not s.builtin}

    def _source(self, name: str) -> Source | None:
        if name not in self.modules:
            spec = _spec(name)
            source = self.modules[name] = _read(name, spec) if spec else None
            if source and name.startswith(PLUGIN_FILE_PREFIX):
                _check_neighbours(source)
        return self.modules[name]


def library_stamp(top: str) -> object:
    """Changes when the library is reinstalled or upgraded."""
    spec = _spec(top)
    if not (spec and spec.origin and os.path.isfile(spec.origin)):  # noqa: PTH113
        return top
    status = Path(spec.origin).stat()
    return top, status.st_size, status.st_mtime_ns


def named_files(strings: Iterable[str], folders: Iterable[Path]) -> set[str]:
    """The existing files that strings name, in the folders or in a subfolder that they name."""
    # os.path, unlike pathlib, answers False for every name that can't be a path.
    join, is_folder = os.path.join, os.path.isdir
    names = [os.path.expanduser(s) for s in strings if HOLE not in s]  # noqa: PTH111
    homes = {str(folder) for folder in folders}
    homes |= set(filter(is_folder, {join(home, name) for home in homes for name in names}))
    paths = {join(home, name) for home in homes for name in names}
    return set(map(os.path.abspath, filter(os.path.isfile, paths)))


def filled_in(source: Source, words: set[str]) -> set[str]:
    """A module's literals, and its f-strings of file names with each word in the hole."""
    patterns = [string for string in source.strings if HOLE in string]
    return {pattern.replace(HOLE, word) for pattern in patterns for word in words} | source.strings


def may_be_path(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) < 1024 and "\n" not in value


def _is_library(top: str) -> bool:
    spec = _spec(top)
    if spec is None or spec.origin in ("built-in", "frozen"):
        return spec is not None
    return in_library(spec.origin or next(iter(spec.submodule_search_locations or []), ""))


def _spec(name: str) -> ModuleSpec | None:
    if loaded := getattr(sys.modules.get(name), "__spec__", None):
        return loaded
    parent, _, last = name.rpartition(".")
    if not parent:
        return None if name in sys.modules else find_spec(name)
    package = _spec(parent)
    folders = package and package.submodule_search_locations
    # By its last name, since the full name of a namespace package needs its parent imported.
    return PathFinder.find_spec(last, list(folders)) if folders else None


def _read(name: str, spec: ModuleSpec) -> Source:
    locations = spec.submodule_search_locations
    folders = None if locations is None else tuple(locations)
    path, builtin = spec.origin or "", name.partition(".")[0] in builtin_packages()
    if not path.endswith(".py"):  # a namespace package, or a compiled module
        return Source(path, b"", folders, frozenset(), frozenset(filter(None, [path])), builtin)
    try:
        text = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"can't read the module {name}: {path}: {error.strerror}") from error
    package = name if folders is not None else name.rpartition(".")[0]
    return Source(path, text, folders, *_parse(text, package), builtin)


@lru_cache(1000)
def _parse(text: bytes, package: str) -> tuple[frozenset[str], frozenset[str]]:
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):  # reported with its line, if the module is ever imported
        nodes = []
    literals = [node.value for node in nodes if isinstance(node, ast.Constant)]
    for parts in (node.values for node in nodes if isinstance(node, ast.JoinedStr)):
        pattern = "".join(str(p.value) if isinstance(p, ast.Constant) else HOLE for p in parts)
        literals += [pattern] * bool(_FILE_PATTERN.fullmatch(pattern))
    return frozenset(_imports(nodes, package)), frozenset(map(str, filter(may_be_path, literals)))


def _imports(nodes: list[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # a relative import that leads out of the package
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield module
                yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            if called in ("import_module", "__import__"):
                yield str(node.args[0].value)


def _check_neighbours(plugin: Source) -> None:
    """Python has one module of each name, so a namesake would be used in silence."""
    folder = Path(plugin.path).parent
    for top in sorted({name.partition(".")[0] for name in plugin.imports} - {""}):
        beside = [
            str(f) for f in (folder / top / "__init__.py", folder / f"{top}.py") if f.is_file()
        ]
        spec = _spec(top) if beside and beside[0] != plugin.path else None
        if spec and os.path.realpath(spec.origin or "") != os.path.realpath(beside[0]):
            raise InputError(
                f"{plugin.path} imports {top}, but that name is taken by {spec.origin}."
                f" Rename {beside[0]}."
            )

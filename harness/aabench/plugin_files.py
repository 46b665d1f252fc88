"""Loading users' plugins from plain .py files, as they are on disk now."""

import ast
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source, module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from aabench.errors import InputError, cause
from aabench.execution.origins import is_users, users_line
from aabench.execution.sources import PLUGIN_FILE_PREFIX, Sources

PluginFiles = str | Path | Iterable[str | Path]

_folders: list[str] = []  # that plugin files added to the import path
_imported: dict[str, str] = {}  # users' modules that plugin files import, with their paths


def as_paths(files: PluginFiles) -> list[Path]:
    """Each file once, however it is spelt."""
    paths = [Path(file) for file in ([files] if isinstance(files, str | Path) else files)]
    return list({path.resolve(): path for path in paths}.values())


def forget_imports() -> None:
    """Call before loading a set of files, so that no earlier import stands in for an edit."""
    while _imported:
        name, path = _imported.popitem()
        sys.modules.pop(name, None)
        _remove_bytecode(path)
    invalidate_caches()


def load_plugin_file(path: Path) -> object:
    """Run the file and return its hooks. A file with none offers its one encoder."""
    if not path.is_file():
        raise InputError("it is a folder, not a .py file" if path.is_dir() else "no such file")
    if path.suffix != ".py":
        raise InputError("a plugin file's name ends in .py")
    module = _execute(path.resolve())
    if hooks_in(module):
        return module
    offer = {re.sub(r"[^\w-]", "_", path.stem).lstrip("-"): _only_encoder(module, path)}
    return SimpleNamespace(aabench_encoders=lambda: offer)


def hooks_in(plugin: object) -> dict[str, Any]:
    found = {name: getattr(plugin, name) for name in dir(plugin) if name.startswith("aabench_")}
    return {name: value for name, value in found.items() if inspect.isroutine(value)}


def _execute(path: Path) -> ModuleType:
    spec = spec_from_file_location(_module_name(path), path)
    assert spec is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    _put_on_path(str(path.parent))
    try:
        with _fresh_imports(spec.name, path.parent), redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(cause(error) + users_line(error)) from error
    return module


def _module_name(path: Path) -> str:
    """Files of the same name in different folders get different modules."""
    stem = PLUGIN_FILE_PREFIX + re.sub(r"\W", "_", path.stem)
    names = (f"{stem}_{number}" if number else stem for number in count())
    return next(n for n in names if getattr(sys.modules.get(n), "__file__", str(path)) == str(path))


def _put_on_path(folder: str) -> None:
    """After the libraries, which no stray file may hide, but before earlier plugins' folders."""
    if folder in _folders or folder not in sys.path:
        earlier = [entry for entry in sys.path if entry in _folders and entry != folder]
        _folders[:] = [folder, *earlier]
        sys.path[:] = [entry for entry in sys.path if entry not in _folders] + _folders


@contextmanager
def _fresh_imports(plugin: str, folder: Path) -> Iterator[None]:
    """The plugin gets its neighbours anew, and the caller keeps those that it imported itself."""
    modules = Sources().closure([plugin])[0]
    paths = {name: s.path for name, s in modules.items() if name != plugin and not s.builtin}
    callers = {
        name: sys.modules.pop(name)
        for name, path in paths.items()
        if name in sys.modules and name not in _imported and _is_neighbour(name, path, folder)
    }
    for name, path in paths.items():
        if name not in sys.modules:
            _remove_bytecode(path)
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in set(sys.modules) - before:
            paths.setdefault(name, getattr(sys.modules[name], "__file__", None) or "")
        for name in paths.keys() - before - callers.keys():
            is_package = name in modules and not paths[name]  # one with no __init__.py
            if is_package or (paths[name].endswith(".py") and is_users(paths[name])):
                _imported[name] = paths[name]
        sys.modules.update(callers)


def _is_neighbour(name: str, path: str, folder: Path) -> bool:
    home = folder / name.partition(".")[0]
    return path.endswith(".py") and (path == f"{home}.py" or Path(path).is_relative_to(home))


def _remove_bytecode(path: str) -> None:
    """Python trusts it for as long as the source's size and time, to the second, are the same."""
    if path.endswith(".py") and is_users(path):
        with suppress(OSError):
            Path(cache_from_source(path)).unlink()


def _only_encoder(module: ModuleType, path: Path) -> Any:
    """Of the likeliest candidates, the one that no other is built from."""
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    uses = _uses(path)
    own = {n for n, v in public.items() if getattr(v, "__module__", None) == module.__name__}
    transformers = {n for n in uses.keys() & public.keys() if hasattr(public[n], "transform")}
    functions = {name for name in own if _takes_a_sequence(public[name])}
    named = {"encode", "encoder"} & public.keys()
    candidates = named | (transformers & own) or transformers | functions
    found = sorted(candidates - {used for name in candidates for used in _reach(name, uses)})
    if len(found) != 1:
        problem = f"can't tell which of {', '.join(found)} is" if found else "can't find"
        raise InputError(
            f"{problem} the encoder. Name a function `encode`, write `encoder = ...`, or return"
            " {name: encoder} from a function `aabench_encoders`."
        )
    return public[found[0]]


def _takes_a_sequence(value: Any) -> bool:
    return inspect.isroutine(value) and bool(inspect.signature(value).parameters)


def _uses(path: Path) -> dict[str, set[str]]:
    """For each name that the file defines, the names in its definition."""
    uses: dict[str, set[str]] = {}
    for statement in ast.parse(path.read_bytes()).body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            uses[statement.name] = {node.id for node in names}
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for target in (node.id for node in names if isinstance(node.ctx, ast.Store)):
                uses.setdefault(target, set()).update(node.id for node in names)
    return uses


def _reach(name: str, uses: dict[str, set[str]]) -> set[str]:
    reached, pending = {name}, [name]
    while pending:
        new = uses.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached - {name}

"""Loading a user's plugin from a plain .py file."""

import inspect
import re
import sys
import traceback
from collections.abc import Iterable
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from aabench.errors import InputError, cause
from aabench.hookspecs import hookimpl

PluginFiles = str | Path | Iterable[str | Path]
MODULE_PREFIX = "aabench_file_"

_neighbours: set[str] = set()  # modules that plugin files imported from their own folders


def load_plugin_file(path: Path) -> object:
    """Run the file and return its hooks. A file with none offers its one encoder."""
    module = _execute(path.resolve())
    if any(name.startswith("aabench_") and callable(value) for name, value in vars(module).items()):
        for name, value in vars(module).items():
            if name.startswith("aabench_") and callable(value):
                hookimpl(value)  # the name says enough, so the decorator is optional
        return module
    offer = {re.sub(r"[^\w-]", "_", path.stem): _only_encoder(module)}
    return SimpleNamespace(aabench_encoders=hookimpl(lambda: offer))


def _execute(path: Path) -> ModuleType:
    source = path.read_bytes()
    spec = spec_from_file_location(MODULE_PREFIX + re.sub(r"\W", "_", path.stem), path)
    if spec is None:
        raise InputError("a plugin file's name ends in .py")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    # Neither an earlier import nor its bytecode may stand in for an edited file.
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    invalidate_caches()
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.dont_write_bytecode = True
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" (line {frame.lineno})" for frame in frames if frame.filename == str(path)]
        raise InputError(cause(error) + "".join(lines[-1:])) from error
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        _neighbours.update(
            name for name in set(sys.modules) - before if _lies_in(name, path.parent)
        )
    return module


def _lies_in(module: str, folder: Path) -> bool:
    file = getattr(sys.modules[module], "__file__", None) or ""
    home = folder / module.partition(".")[0]
    return Path(file) == home.with_suffix(".py") or Path(file).is_relative_to(home)


def _only_encoder(module: ModuleType) -> Any:
    own = {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }
    transformers = [v for v in own.values() if inspect.isclass(v) and hasattr(v, "transform")]
    named = [vars(module)[name] for name in ("encoder", "encode") if name in vars(module)]
    found = named[:1] or transformers or [v for v in own.values() if inspect.isroutine(v)]
    if len(found) != 1:
        raise InputError(
            "can't tell which is the encoder. Name a function `encode`, define one transformer"
            " class, or return {name: encoder} from a function `aabench_encoders`."
        )
    return found[0]

"""Digests of estimators, which change whenever their parameters, code or data files do."""

import dis
import hashlib
import inspect
import io
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from aabench.cache import digest
from aabench.errors import InputError, cause
from aabench.execution.sources import Sources, file_stamp, library_stamp, named_files

_RESULT_SHAPING_FOLDERS = ("contracts", "sequences", "evaluation")
_CORE_LIBRARIES = {"numpy", "scipy", "sklearn", "numba"}


class Fingerprints:
    """Reads each source file once, so one instance serves one run."""

    def __init__(self) -> None:
        self.sources = Sources()
        self._files: dict[str, str] = {}

    def key(self, estimator: Any) -> str:
        """For the cache: parameters, code, data files, libraries and the harness itself."""
        scan = _Scan()
        description = scan.describe(estimator)
        modules, libraries = self.sources.closure(scan.modules)
        files = {file for source in modules.values() for file in source.files}
        files.update(named_files(scan.strings, [Path.cwd()]))
        return digest(
            description,
            [digest(modules[name].text) for name in sorted(modules)],
            sorted(map(self._file_digest, files)),
            [library_stamp(name) for name in sorted(libraries | _CORE_LIBRARIES)],
            _harness_digest(),
        )

    def code_hash(self, target: Any) -> str:
        """Of a plugin's own source alone, so it is the same on every machine."""
        scan = _Scan()
        scan.describe(target)
        modules, _ = self.sources.closure(scan.modules)
        return digest(sorted(digest(source.text) for source in modules.values()))

    def stamp(self) -> str:
        """Changes when anything that an idle worker may have loaded does."""
        roots = [Path(sys.modules[name].__file__ or "") for name in self._loaded_packages()]
        files = [
            f for r in roots for f in (r.parent.rglob("*.py") if r.stem == "__init__" else [r])
        ]
        return digest(sorted(map(file_stamp, files)), sorted(self._files.items()))

    def _loaded_packages(self) -> Iterable[str]:
        return self.sources.plugin_packages & sys.modules.keys()

    def _file_digest(self, path: str) -> str:
        if path not in self._files:
            with Path(path).open("rb") as file:
                self._files[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._files[path]


class _Scan(cloudpickle.Pickler):
    """Describes a value, noting the modules and the possible file names that it refers to."""

    def __init__(self) -> None:
        self._pickled = io.BytesIO()
        super().__init__(self._pickled)
        self.modules: set[str] = set()
        self.strings: set[object] = set()

    def describe(self, value: Any) -> Any:
        if isinstance(value, str | Path):
            self.strings.add(str(value))
        if value is None or isinstance(value, str | Path | int | float):
            return value
        if isinstance(value, list | tuple):
            return [self.describe(item) for item in value]
        if isinstance(value, dict):
            return [(self.describe(key), self.describe(item)) for key, item in value.items()]
        if hasattr(value, "get_params") and not inspect.isclass(value):
            return self.describe([type(value), value.get_params(deep=False)])
        start = self._pickled.tell()
        try:
            self.dump(value)
        except Exception as error:
            raise InputError(f"{value!r} can't be sent to a worker: {cause(error)}") from error
        return digest(self._pickled.getvalue()[start:])

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, CodeType):  # of a function that is pickled by value
            steps = dis.get_instructions(value)
            self.modules.update(s.argval for s in steps if s.opname == "IMPORT_NAME" and s.argval)
            self.strings.update(s for s in value.co_consts if isinstance(s, str) and "." in s)
        elif isinstance(module := getattr(value, "__module__", None), str):
            self.modules.add(module)
        return super().reducer_override(value)


@cache
def _harness_digest() -> str:
    root = Path(__file__).parents[1]
    files = sorted(file for name in _RESULT_SHAPING_FOLDERS for file in (root / name).glob("*.py"))
    return digest(*(file.read_bytes() for file in files))

"""Digests of estimators, which change whenever their parameters, code or data files do."""

import hashlib
import os
import sys
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from aabench.cache import Cache, digest
from aabench.execution.describing import Description
from aabench.execution.origins import builtin_packages, is_users
from aabench.execution.sources import Source, Sources, filled_in, library_stamp, named_files
from aabench.execution.watching import READ, WRITTEN, AccessLog

_RESULT_SHAPING_FOLDERS = ("contracts", "sequences", "evaluation")
_CORE_LIBRARIES = {"numpy", "scipy", "sklearn", "numba"}
HASHED_BYTES = 64 * 2**20  # a larger file is known by its status, which any write changes


class Fingerprints:
    """Reads each file once, so one instance serves one run."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.sources = Sources()
        self.accesses = AccessLog(cache or Cache())
        self._files: dict[str, object] = {}
        self._loadable: set[str] = set()  # data files that a worker may hold on to
        self._kernels: set[str] = set()

    def key(self, estimator: Any) -> str:
        """For the cache: parameters, code, data files, libraries and the harness itself."""
        description = Description(estimator)
        modules, libraries = self.sources.closure(description.modules)
        own = [source for source in modules.values() if not source.builtin]
        self._kernels |= description.kernels
        return digest(
            description.digest,
            [(name, s.path, digest(s.text)) for name, s in sorted(modules.items())],
            self._data(description, list(modules.values())),
            _variables(description, own),
            self._builtins_digest if _may_call_builtins(description, own) else None,
            [library_stamp(name) for name in sorted(libraries | _CORE_LIBRARIES)],
            _harness_digest(),
        )

    def code_hash(self, target: Any) -> str:
        """Of a plugin's own source alone, so it is the same on every machine."""
        description = Description(target)
        modules, _ = self.sources.closure(description.modules)
        texts = sorted(digest(s.text.replace(b"\r\n", b"\n")) for s in modules.values())
        sourceless = sorted(description.code) if "__main__" in description.modules else []
        return digest(texts + sourceless)

    def stamp(self) -> str:
        """Changes when anything does that an idle worker may have loaded, bar users' modules."""
        files = [(path, self._files[path]) for path in sorted(self._loadable)]
        return digest(self._builtins_digest, files, sorted(self._kernels))

    def _data(self, description: Description, modules: list[Source]) -> object:
        """The files that the parameters and the code name, or that the code was seen to read."""
        script = getattr(sys.modules["__main__"], "__file__", None)
        beside_script = [Path(script).parent] if script and script in description.strings else []
        named = named_files(description.strings, [Path.cwd(), *beside_script])
        words = description.strings.union(*(source.strings for source in modules))
        for source in modules:
            folders = [Path(source.path).parent] + [Path.cwd()] * (not source.builtin)
            named |= named_files(filled_in(source, words), folders)
        readers = [*description.code, *(source.path for source in modules if not source.builtin)]
        named -= self.accesses.paths(readers, WRITTEN)  # such as a log
        computed = self.accesses.paths(readers, READ) - named
        files = [(path, self._file_digest(path)) for path in sorted(named | computed)]
        self._loadable.update(filter(is_users, named | computed))
        return files, Path.cwd() if computed else None  # elsewhere, the names may come out others

    def _file_digest(self, path: str) -> object:
        if path not in self._files:
            self._files[path] = _content(Path(path))
        return self._files[path]

    @cached_property
    def _builtins_digest(self) -> str:
        files = (f for folder in builtin_packages().values() for f in _package_files(folder))
        return digest([self._file_digest(file) for file in sorted(files)])


def _content(path: Path) -> object:
    try:
        status = path.stat()
        if path.is_dir():
            return sorted(entry.name for entry in path.iterdir() if entry.name != "__pycache__")
        if status.st_size > HASHED_BYTES or not path.is_file():
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return error.errno


def _package_files(package: Path) -> Iterable[str]:
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        yield from (f"{folder}{os.sep}{name}" for name in names)


def _variables(description: Description, own: list[Source]) -> list[tuple[str, str]]:
    """The environment variables that users' code names. The shell's `_` is only a character."""
    names = set().union(*(s.strings for s in own), description.strings if description.code else ())
    return sorted((name, value) for name, value in os.environ.items() if name in names - {"_"})


def _may_call_builtins(description: Description, own: list[Source]) -> bool:
    """Code that has the API can ask it for any built-in by name."""
    imported = description.modules.union(*(source.imports for source in own))
    return not imported.isdisjoint({"aabench", "aabench.building"})


@cache
def _harness_digest() -> str:
    root = Path(__file__).parents[1]
    files = sorted(file for name in _RESULT_SHAPING_FOLDERS for file in (root / name).glob("*.py"))
    return digest(*(file.read_bytes() for file in files))

"""Which files users' code really opens, since a computed name can't be found in its source.

Workers watch, and report with each reply. The files then count in every later cache key of the
code that opened them, so a result stored before they were known is never found again.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from threading import Lock
from types import FrameType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.np.ufunc.ufuncbuilder import UFuncDispatcher

from aabench.cache import Cache, cache_folder, digest
from aabench.execution.describing import code_digest
from aabench.execution.origins import is_users

# The reader is a module's path, or the digest of code that travels by value.
Access = tuple[str, str, str]  # reader, READ or WRITTEN, path
READ, WRITTEN = "read", "written"
_exists = os.path.exists  # unlike Path.exists, it never raises
_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect"})
_IMPORTERS = ("importlib", "_frozen_importlib", "pkgutil")  # they list every folder on the path


class Watch:
    """The worker's side. It also keeps old bytecode and machine code from hiding an edit."""

    def __init__(self, source_paths: Iterable[str]) -> None:
        self._source_paths = set(source_paths)
        self._ignored = ("/proc/", "/sys/", "/dev/", str(cache_folder().absolute() / "aabench-"))
        self._seen: set[Access] = set()
        self._new: list[tuple[Access, bool]] = []  # each with whether it sought a missing file
        is_users("")  # its first call opens files
        sys.addaudithook(self._audit)
        for dispatcher in (Dispatcher, UFuncDispatcher):
            _keep_no_machine_code_of_users(dispatcher)

    def report(self) -> list[Access]:
        """What is new since the last report, without the temporary files."""
        new, self._new = self._new, []
        return [access for access, sought in new if sought or _exists(access[2])]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        if not is_users(path) or path.startswith(self._ignored):
            return
        readers = list(self._readers(sys._getframe(1), listing=event.startswith("os.")))
        if readers and path.endswith(f".{sys.implementation.cache_tag}.pyc"):
            raise FileNotFoundError(path)  # so Python reads the source instead
        flags = arguments[2] if event == "open" else 0
        kind = WRITTEN if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) else READ
        for access in {(reader, kind, path) for reader in readers} - self._seen:
            self._seen.add(access)
            self._new.append((access, kind == READ and not _exists(path)))

    def _readers(self, frame: FrameType | None, listing: bool) -> Iterator[str]:
        """The users' code on the stack, unless a library is only setting itself up."""
        while frame:
            code, module = frame.f_code, str(frame.f_globals.get("__name__"))
            if is_users(code.co_filename):
                listing = False
                known = code.co_filename in self._source_paths
                yield code.co_filename if known else code_digest(code)
            elif code.co_name == "<module>" or (listing and module.startswith(_IMPORTERS)):
                return
            frame = frame.f_back


def _keep_no_machine_code_of_users(dispatcher: Any) -> None:
    """numba freezes globals into it, and would miss an edit to the table that they came from."""
    enable = dispatcher.enable_caching

    def enable_caching(self: Any) -> None:
        if not is_users(self.py_func.__code__.co_filename):
            enable(self)

    dispatcher.enable_caching = enable_caching


_lock = Lock()
_reported: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)  # for as long as workers last


class AccessLog:
    """The parent's side: what workers have reported, in this process or in an earlier one."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._recalled: dict[str, set[tuple[str, str]]] = {}

    def note(self, accesses: list[Access]) -> None:
        with _lock:
            for reader, kind, path in accesses:
                _reported[reader].add((kind, path))
            for reader in {access[0] for access in accesses}:
                self._merge(reader)

    def paths(self, readers: Iterable[str], kind: str) -> set[str]:
        """As first recalled, so that a key stays the same throughout a run."""
        found: set[str] = set()
        with _lock:
            for reader in readers:
                if reader not in self._recalled:
                    self._recalled[reader] = self._merge(reader)
                found.update(path for how, path in self._recalled[reader] if how == kind)
        return found

    def _merge(self, reader: str) -> set[tuple[str, str]]:
        key = digest("accesses", reader)
        entry = self._cache.get("features", key)
        stored = {(kind, path) for kind, path in entry["accesses"].tolist()} if entry else set()
        known = stored | _reported.get(reader, set())
        if known != stored:
            self._cache.put("features", key, {"accesses": np.array(sorted(known))})
        return known

"""The disposable cache. A damaged entry is a miss, and a failed write only a notice."""

import hashlib
import os
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from aabench.notices import notify
from aabench.storage import atomic

SECTIONS = ("data", "alignments", "features", "embeddings", "predictions")
Arrays = dict[str, Any]


def cache_folder() -> Path:
    return Path(os.environ.get("AABENCH_CACHE") or user_cache_path("aabench")).expanduser()


def digest(*parts: Any) -> str:
    """A key for arrays, bytes and values with a faithful `repr`."""
    total = hashlib.sha256()
    for part in parts:
        if hasattr(part, "tobytes"):
            part = f"{part.dtype}{part.shape}".encode() + part.tobytes()
        total.update(hashlib.sha256(part if type(part) is bytes else repr(part).encode()).digest())
    return total.hexdigest()[:32]


class Cache:
    """Named arrays by key. A disabled cache neither reads nor writes."""

    def __init__(self, enabled: bool = True) -> None:
        self.enabled = enabled
        self.folder = cache_folder()

    def path(self, section: str, name: str = "") -> Path:
        # The prefix keeps clear of a user's own `data` or `features` in the same folder.
        return self.folder / f"aabench-{section}" / name

    def get(self, section: str, key: str) -> Arrays | None:
        import numpy as np

        if not self.enabled:
            return None
        try:
            with self.path(section, f"{key}.npz").open("rb") as file:
                return dict(np.load(file))
        except Exception:  # absent, or damaged in any of the ways that zip and npy can be
            return None

    def put(self, section: str, key: str, arrays: Arrays) -> None:
        import numpy as np

        if self.enabled:
            self.store(section, f"{key}.npz", lambda path: np.savez(path, **arrays))

    def store(self, section: str, name: str, write: Callable[[Path], object]) -> None:
        try:
            with atomic(self.path(section, name)) as temporary:
                write(temporary)
        except OSError as error:
            _report_unwritable(self.folder, error.strerror)

    def remember(self, section: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.get(section, key)
        if arrays is None:
            arrays = compute()
            self.put(section, key, arrays)
        return arrays

    def sizes(self) -> dict[str, int]:
        """Bytes held by each section."""
        return {
            section: sum(f.stat().st_size for f in self.path(section).rglob("*") if f.is_file())
            for section in SECTIONS
        }

    def clear(self) -> None:
        """Remove the cache's own sections, and nothing else that the folder holds."""
        for section in SECTIONS:
            if self.path(section).exists():
                shutil.rmtree(self.path(section))


@cache
def _report_unwritable(folder: Path, reason: str | None) -> None:
    notify(
        f"can't write the cache at {folder} ({reason}), so this work won't be kept."
        " Set AABENCH_CACHE to move it."
    )

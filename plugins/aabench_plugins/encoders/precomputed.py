import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from aabench import InputError, StatelessEncoder
from aabench.toolkit import check_matrix
from aabench_plugins.encoders.feature_files import FeatureFile, read_features

NAMED_IDS = 10
SETTLED_NS = 100_000_000  # a file's times are coarse, so one this new may change unnoticed


class Precomputed(StatelessEncoder):
    """Features computed elsewhere, looked up by id in a table, NPZ, Parquet or HDF5 file."""

    path: Any = None

    needs_ids = True
    runs_locally = True
    caveat = "computed elsewhere, so not checked for leakage"

    def prepare(self) -> None:
        super().prepare()
        if self.path is not None:
            self._file()

    def known_ids(self) -> list[str]:
        return list(self._file().rows_of)

    def transform(self, X: Any, ids: Sequence[str] | None = None) -> np.ndarray:
        if ids is None:
            raise InputError("features from a file are found by id: call transform(X, ids=ids)")
        file = self._file()
        wanted = [str(name) for name in ids]
        found = [file.rows_of.get(name, []) for name in wanted]
        if missing := list(dict.fromkeys(name for name, rows in zip(wanted, found) if not rows)):
            own = _some([repr(name) for name in file.rows_of], 3)
            raise InputError(
                f"{self.path} has no features for {len(missing):,} of {len(set(wanted)):,} ids:"
                f" {_some(missing, NAMED_IDS)}. Its own ids are {own}."
            )
        check_matrix(len(wanted), len(file.names))
        for name, rows in zip(wanted, found):
            if len(rows) > 1 and not _alike(file.take(rows)):
                raise InputError(f"{self.path} lists {name} more than once, with different values")
        matrix = file.take([rows[0] for rows in found])
        if not np.isfinite(matrix).all():
            row, column = np.argwhere(~np.isfinite(matrix))[0]
            raise InputError(
                f"{self.path}: {file.names[column]} of {wanted[row]} is empty, NaN or infinite"
            )
        return matrix

    def feature_names(self) -> Sequence[str]:
        return self._file().names

    def _file(self) -> FeatureFile:
        if not isinstance(self.path, str | Path):
            raise InputError("name the file of features: precomputed:path=FILE, or just FILE")
        path = Path(self.path).expanduser()
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        status = path.stat()
        if 0 <= time.time_ns() - status.st_ctime_ns < SETTLED_NS:
            return read_features(path)
        return _remembered(path, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(4)
def _remembered(path: Path, *status: int) -> FeatureFile:
    return read_features(path)


def _alike(rows: np.ndarray) -> bool:
    """Up to the rounding noise of a language model that saw them in different batches."""
    noise = 1e-5 * np.abs(np.nan_to_num(rows)).max()
    return np.allclose(rows, rows[0], rtol=1e-4, atol=min(noise, 1e-4), equal_nan=True)


def _some(names: list[str], count: int) -> str:
    more = f" and {len(names) - count:,} more" if len(names) > count else ""
    return ", ".join(names[:count]) + more

"""Reading files of features by id. Files with an array for each id are read only as needed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from aabench import InputError
from aabench.toolkit import check_matrix, numbered
from aabench_plugins.encoders.feature_tables import ID_COLUMNS, feature_columns, read_table

Take = Callable[[Sequence[int]], np.ndarray]


class FeatureFile:
    """`take` gives the features of some of the file's rows."""

    def __init__(self, ids: Sequence[Any], names: Sequence[Any], take: Take) -> None:
        self.names, self.take = [_text(name) for name in names], take
        self.rows_of: dict[str, list[int]] = {}
        for row, name in enumerate(ids):
            self.rows_of.setdefault(_text(name), []).append(row)


def read_features(path: Path) -> FeatureFile:
    """The suffix tells the format; an unknown one is a table."""
    readers = {".npz": _npz, ".parquet": _parquet, ".pq": _parquet}
    readers |= dict.fromkeys((".h5", ".hdf5", ".hdf"), _hdf5)
    if path.suffix.lower() in (".npy", ".pkl", ".pickle", ".pt"):
        raise InputError(f"{path}: save the features with their ids, as CSV, NPZ, Parquet or HDF5")
    with _named_errors(path):
        file = readers.get(path.suffix.lower(), _table)(path)
    if not (file.rows_of and file.names):
        raise InputError(f"{path} holds no features: it needs ids, and numbers for each")
    return file


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each format's library has errors of its own
        raise InputError(f"can't read the features in {path}: {error}") from error


def _text(value: Any) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading text as a formula."""
    text = (value.decode() if isinstance(value, bytes) else str(value)).strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _numeric(path: Path, array: Any, what: str) -> np.ndarray:
    array = np.asarray(array)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{path}: {what} holds something other than numbers")
    return array if array.dtype == np.float32 else array.astype(float, copy=False)


def _in_memory(ids: Sequence[Any], names: Sequence[Any], matrix: np.ndarray) -> FeatureFile:
    return FeatureFile(ids, names, lambda rows: matrix[list(rows)])


def _table(path: Path) -> FeatureFile:
    return _in_memory(*read_table(path))


def _parquet(path: Path) -> FeatureFile:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        header = file.schema_arrow.names
        check_matrix(file.metadata.num_rows, len(header))
        table = file.read()
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    key, columns = feature_columns(header)
    if header[key].lower() not in ID_COLUMNS and index and index[0] in header:
        key, columns = feature_columns(["id" if name == index[0] else name for name in header])
    blocks, names = [], []
    for name, column in ((header[i], table.column(i).to_numpy()) for i in columns):
        nested = len(column) and isinstance(column[0], np.ndarray)  # a whole vector in each cell
        blocks.append(_numeric(path, np.stack(column) if nested else column, f"the column {name}"))
        names += [f"{name}{i + 1}" for i in range(len(column[0]))] if nested else [name]
    matrix = np.column_stack(blocks) if blocks else np.empty((0, 0))
    return _in_memory(table.column(key).to_pylist(), names, matrix)


def _npz(path: Path) -> FeatureFile:
    opened = partial(np.load, path.absolute(), allow_pickle=False)
    with opened() as arrays:
        if "ids" in arrays and "features" in arrays:
            return _one_matrix(path, arrays)
        return _by_key(path, opened, {key: key for key in arrays})


def _hdf5(path: Path) -> FeatureFile:
    import h5py

    opened = partial(h5py.File, path.absolute(), "r")
    ids = {}

    def visit(key: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            ids[key] = item.attrs.get("original_id", key)

    with opened() as arrays:
        if "ids" in arrays and "features" in arrays:
            return _one_matrix(path, arrays)
        arrays.visititems(visit)
    return _by_key(path, opened, ids)


def _one_matrix(path: Path, arrays: Any) -> FeatureFile:
    ids, matrix = arrays["ids"][()], _numeric(path, arrays["features"], "`features`")
    if matrix.ndim != 2 or ids.shape != matrix.shape[:1]:
        raise InputError(f"{path} has {ids.size:,} ids, but features of shape {matrix.shape}")
    names = arrays["names"][()] if "names" in arrays else numbered(matrix.shape[1])
    if len(names) != matrix.shape[1]:
        raise InputError(f"{path} has {len(names):,} names for {matrix.shape[1]:,} features")
    return _in_memory(ids.tolist(), names, matrix)


def _by_key(
    path: Path, opened: Callable[[], AbstractContextManager[Any]], ids: dict[str, Any]
) -> FeatureFile:
    keys = list(ids)

    def vectors(rows: Sequence[int]) -> list[np.ndarray]:
        with _named_errors(path), opened() as arrays:
            return [_pooled(path, arrays[keys[row]], _text(ids[keys[row]])) for row in rows]

    width = len(vectors([0])[0]) if keys else 0

    def take(rows: Sequence[int]) -> np.ndarray:
        found = vectors(rows)
        for row, vector in zip(rows, found):
            if len(vector) != width:
                first, other = _text(ids[keys[0]]), _text(ids[keys[row]])
                raise InputError(f"{path}: {first} has {width} features, but {other} {len(vector)}")
        return np.array(found).reshape(len(rows), width)

    return FeatureFile(list(ids.values()), numbered(width), take)


def _pooled(path: Path, array: Any, name: str) -> np.ndarray:
    """A matrix of residues by features becomes its mean."""
    values = np.atleast_1d(_numeric(path, array, name))
    values = values[0] if values.ndim == 3 and len(values) == 1 else values  # a batch of one
    if values.ndim > 2 or not values.size:
        raise InputError(
            f"{path}: {name} has the shape {values.shape}, not a vector or residues by features"
        )
    return values if values.ndim == 1 else values.mean(axis=0, dtype=float)

"""Fitted estimators as JSON and arrays.

A value that JSON holds exactly stands as itself. Any other is an object with one key, its tag.
"""

import inspect
import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from aabench.contracts.encoder import learns
from aabench.using.code import Code, Unsaveable

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str, list, dict, set)}
_SPARSE = {"csr_array": sparse.csr_array, "csr_matrix": sparse.csr_matrix}


class Packer:
    """Turns values into JSON, and collects the arrays that it refers to by number."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.arrays: list[np.ndarray] = []
        self._numbers: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
            return value
        if kind is list:
            return [self.pack(item) for item in value]
        tag, content = self._tagged(value)
        return {tag: content}

    def _tagged(self, value: Any) -> tuple[str, Any]:
        kind, pack = type(value), self.pack
        if kind is float:
            return "float", repr(value)
        if kind in _COLLECTIONS.values():
            return kind.__name__, pack(list(value))
        if kind in _MAPPINGS.values():
            return kind.__name__, [pack(list(pair)) for pair in value.items()]
        if kind is defaultdict:
            return "defaultdict", pack([value.default_factory, dict(value)])
        if kind in (range, slice):
            return kind.__name__, pack([value.start, value.stop, value.step])
        if isinstance(value, Path):
            return "path", str(value)
        if kind is np.ndarray and value.dtype == object:
            return "objects", pack([list(value.flat), list(value.shape)])
        if kind is np.ndarray and not value.dtype.hasobject:
            if self._numbers.setdefault(id(value), len(self.arrays)) == len(self.arrays):
                self.arrays.append(value)
            return "array", self._numbers[id(value)]
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            return "scalar", [value.dtype.str, pack(value.item())]
        if isinstance(value, np.dtype) and value.kind in "biufU":
            return "dtype", value.str
        if sparse.issparse(value):
            rows = value.tocsr()
            parts = [type(rows).__name__, rows.data, rows.indices, rows.indptr, rows.shape]
            return "sparse", pack(parts)
        if kind is np.random.RandomState:
            return "RandomState", pack(value.get_state())
        if kind is np.random.Generator and type(value.bit_generator) is np.random.PCG64:
            return "Generator", pack(value.bit_generator.state)
        if any(value is known for known in _TYPES.values()):
            return "type", value.__name__
        if callable(value) and not (hasattr(value, "get_params") and not inspect.isclass(value)):
            return "code", self.code.refer(value)
        return "object", self._object(value)

    def _object(self, value: Any) -> dict[str, Any]:
        """An estimator is its parameters and what it has learnt; another object, its attributes."""
        reference = self.code.refer(type(value))
        if not hasattr(value, "__dict__"):
            raise Unsaveable(type(value).__qualname__)
        packed: dict[str, Any] = {"class": reference, "state": {}}
        parameters = value.get_params(deep=False) if hasattr(value, "get_params") else None
        if parameters is not None:
            packed["parameters"] = {name: self.pack(item) for name, item in parameters.items()}
        for name, item in vars(value).items() if learns(value) else ():
            if name in (parameters or ()):
                continue
            try:
                packed["state"][name] = self.pack(item)
            except Unsaveable as error:
                if parameters is None or not _made_by_constructor(value, name):
                    owner = f"{type(value).__name__}.{name}"
                    raise Unsaveable(f"{error} in {owner}") from error
        return packed


def _made_by_constructor(estimator: Any, name: str) -> bool:
    """Such as a compiled pattern. If fitting changed it, the model's probe will show that."""
    made = vars(clone(estimator))
    return not name.endswith("_") and type(made.get(name)) is type(vars(estimator)[name])


class Unpacker:
    """The reverse of `Packer`. Raises `ValueError` or another ordinary error for damaged input."""

    def __init__(self, code: Code, array: Callable[[int], np.ndarray]) -> None:
        self.code, self.array = code, array

    def unpack(self, packed: Any) -> Any:
        if isinstance(packed, list):
            return [self.unpack(item) for item in packed]
        if not isinstance(packed, dict):
            return packed
        ((tag, content),) = packed.items()
        if tag == "object":
            return self._object(content)
        return self._reader(tag)(self.unpack(content))

    def _reader(self, tag: str) -> Callable[[Any], Any]:
        readers: dict[str, Callable[[Any], Any]] = {
            **_COLLECTIONS,
            **{name: lambda pairs: _MAPPINGS[tag](dict(pairs)) for name in _MAPPINGS},
            "float": float,
            "defaultdict": lambda parts: defaultdict(*parts),
            "range": lambda parts: range(*parts),
            "slice": lambda parts: slice(*parts),
            "path": Path,
            "objects": lambda parts: np.fromiter(parts[0], object).reshape(parts[1]),
            "array": self.array,
            "scalar": lambda parts: np.dtype(parts[0]).type(parts[1]),
            "dtype": np.dtype,
            "sparse": _sparse,
            "RandomState": _random_state,
            "Generator": _generator,
            "type": _TYPES.__getitem__,
            "code": self._code,
        }
        return readers[tag]

    def _code(self, reference: list[str]) -> Any:
        if (found := self.code.find(reference)) is None:
            raise ValueError(f"it names {' '.join(reference)}, which a model may not use")
        return found

    def _object(self, packed: dict[str, Any]) -> Any:
        """A parameter that the class has gained since takes its default."""
        cls = self._code(packed["class"])
        if not inspect.isclass(cls):
            raise ValueError(f"{' '.join(packed['class'])} is no longer a class")
        values = {name: self.unpack(item) for name, item in packed.get("parameters", {}).items()}
        if hasattr(cls, "get_params"):
            known = inspect.signature(cls).parameters.keys() & values.keys()
            made = cls(**{name: values.pop(name) for name in known})
        else:
            made = object.__new__(cls)
        vars(made).update(values, **{n: self.unpack(item) for n, item in packed["state"].items()})
        return made


def _sparse(parts: list[Any]) -> Any:
    name, *arrays, shape = parts
    matrix = _SPARSE[name](tuple(arrays), shape=shape)
    matrix.check_format()
    return matrix


def _random_state(state: Any) -> np.random.RandomState:
    made = np.random.RandomState(0)
    made.set_state(state)
    return made


def _generator(state: Any) -> np.random.Generator:
    made = np.random.default_rng(0)
    made.bit_generator.state = state
    return made

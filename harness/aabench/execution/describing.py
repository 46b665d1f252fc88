"""Describing all that a worker would receive of a value, alike in every process.

A pickle won't do: it holds file names, random identifiers, and sets in the order of their hashes.
"""

import dis
import io
import sys
from collections.abc import Iterator
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from aabench.cache import digest
from aabench.errors import InputError, cause
from aabench.execution.shipping import Shipper
from aabench.execution.sources import may_be_path

_PLAIN = {type(None), bool, int, float, complex, str, type(...), type(NotImplemented)}
_INCIDENTAL = {
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
    "_cloudpickle_submodules",
}


class Description:
    """A value's digest, and what else it depends on."""

    def __init__(self, value: Any) -> None:
        self.modules: set[str] = set()
        self.strings: set[str] = set()  # which may name files
        self.code: set[str] = set()  # digests of the code that travels by value
        self.kernels: set[str] = set()  # of numba functions, which a worker compiles only once
        self._shipper = Shipper(io.BytesIO())
        self._known: dict[int, tuple[Any, str]] = {}  # holds each value, so no id is reused
        try:
            self.digest = digest(self._describe(value))
        except Exception as error:
            raise InputError(f"the plugin can't be sent to a worker: {cause(error)}") from error

    def _describe(self, value: Any) -> Any:
        if isinstance(value, str | PurePath) and may_be_path(str(value)):
            self.strings.add(str(value))
        if type(value) in _PLAIN:
            return value
        if id(value) not in self._known:
            self._known[id(value)] = value, f"cycle {getattr(value, '__qualname__', '')}"
            self._known[id(value)] = value, digest(type(value).__name__, *self._parts(value))
        return [self._known[id(value)][1]]

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (list, tuple):
            return [[self._describe(item) for item in value]]
        if kind in (set, frozenset):
            return [sorted(repr(self._describe(item)) for item in value)]
        if kind is dict:  # its keys may be a million k-mers, and are seldom files
            keys = [key if type(key) is str else self._describe(key) for key in value]
            return [keys, [self._describe(item) for item in value.values()]]
        if kind in (bytes, bytearray):
            return [bytes(value)]
        if kind is np.ndarray and not value.dtype.hasobject:
            return [value]
        if kind is CodeType:
            return [self._note_code(value)]
        if isinstance(value, ModuleType) and value.__name__ in sys.modules:
            self.modules.add(value.__name__)
            return [value.__name__]
        if isinstance(module := getattr(value, "__module__", None), str):
            self.modules.add(module)
        if kind.__module__.startswith("numba.") and hasattr(value, "py_func"):
            kernel = self._describe((value.py_func, value.targetoptions))
            self.kernels.add(digest(kernel))
            return [kernel]
        return [self._describe(self._reduced(value))]

    def _reduced(self, value: Any) -> Any:
        """What pickling would take the value apart into."""
        reduced = self._shipper.reducer_override(value)
        if isinstance(value, type | FunctionType):
            if reduced is NotImplemented or len(reduced) < 3:
                return f"{value.__module__}\n{value.__qualname__}"
            body = value.__bases__ if isinstance(value, type) else value.__code__
            return value.__name__, body, [_essential(state) for state in reduced[2]]
        if reduced is NotImplemented:
            reducer = self._shipper.dispatch_table.get(type(value))
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return f"{getattr(value, '__module__', '')}\n{reduced}"
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _note_code(self, code: CodeType) -> str:
        level, imported = 0, ""
        steps = list(dis.get_instructions(code))
        for index, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, imported = steps[index - 2].argval, step.argval
                self.modules.update([imported] * (not level))
            elif step.opname == "IMPORT_FROM" and not level:
                self.modules.add(f"{imported}.{step.argval}")
        self._describe(code.co_consts)
        self.code.add(name := code_digest(code))
        return name


def code_digest(code: CodeType) -> str:
    """The same wherever, and on whichever line, the code was written."""
    arguments = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    constants = [_constant(value) for value in code.co_consts]
    return digest(code.co_code, code.co_exceptiontable, arguments, names, constants)


def _constant(value: Any) -> Any:
    if isinstance(value, CodeType):
        return [code_digest(value)]
    return [sorted(map(repr, value))] if isinstance(value, frozenset) else value


def _essential(state: dict[str, Any]) -> dict[str, Any]:
    return {name: state[name] for name in sorted(state.keys() - _INCIDENTAL)}

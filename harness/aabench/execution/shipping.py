"""Pickling for workers. What they can't import, such as a notebook's function, goes by value."""

import io
import sys
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import cloudpickle
from msgspec import Meta

_MEMOISED: Any = type(cache(len))


class Shipper(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _MEMOISED) and not _importable(
            value
        ):  # cloudpickle would only name it
            return _memoised, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, Meta):  # the bounds of a parameter's type, which have no pickle
            bounds = {name: getattr(value, name) for name in dir(Meta) if not name.startswith("_")}
            return partial(Meta, **bounds), ()
        return super().reducer_override(value)


def ship(value: Any) -> bytes:
    stream = io.BytesIO()
    Shipper(stream).dump(value)
    return stream.getvalue()


def _importable(function: Any) -> bool:
    module = None if function.__module__ == "__main__" else sys.modules.get(function.__module__)
    return getattr(module, function.__qualname__, None) is function


def _memoised(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    return lru_cache(**options)(function)

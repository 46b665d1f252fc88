"""Estimators whose parameters are typed class attributes, checked against their types."""

import inspect
import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import (
    Annotated,
    Any,
    Literal,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec
import numpy as np
from sklearn.base import BaseEstimator

from aabench.errors import InputError

Count = Annotated[int, msgspec.Meta(ge=1, le=1_000_000_000)]
Lags = Annotated[int, msgspec.Meta(ge=0, le=1000)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
NonNegative = Annotated[float, msgspec.Meta(ge=0)]
Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Folds = Annotated[int, msgspec.Meta(ge=2)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None


@dataclass_transform(eq_default=False)
class Component(BaseEstimator):
    """A subclass lists its parameters as annotated attributes, and needs no `__init__`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if inspect.get_annotations(cls) and "__init__" not in vars(cls):
            with suppress(NameError):  # now, while the names of a script or notebook are at hand
                cls.__annotations__ = inspect.get_annotations(cls, eval_str=True)
            dataclass(repr=False, eq=False)(cls)

    def validate(self) -> None:
        """Raise `InputError` for a bad parameter. Extend this for rules that types can't state."""
        for name, hint in _hints(self).items():
            value = getattr(self, name)
            if problem := _problem(value, hint):
                raise InputError(f"{name}={value!r} is not valid. {problem}.")

    def prepare(self) -> None:
        """Called once where the user is, before any work. May read files into parameters."""
        self.validate()


def interpret(estimator: Any, name: str, readings: list[Any]) -> Any:
    """The first reading of a typed value that suits the parameter."""
    hint = _hints(estimator).get(name, Any) if isinstance(estimator, Component) else Any
    return next((value for value in readings if not _problem(value, hint)), readings[0])


def _hints(component: Any) -> dict[str, Any]:
    cls: Any = type(component)
    return _class_hints(cls)


@cache
def _class_hints(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls, include_extras=True)
    return {name: hints[name] for name in inspect.signature(cls).parameters if name in hints}


def _problem(value: Any, hint: Any) -> str | None:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return "Expected a finite number"
    try:
        msgspec.convert(value, hint)
    except msgspec.ValidationError as error:
        choices = ", ".join(map(str, _choices(hint)))
        return f"{error}; valid words: {choices}" if choices else str(error)
    except TypeError:  # a type that msgspec can't check
        return None
    return None


def _choices(hint: Any) -> list[Any]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for inner in get_args(hint) for choice in _choices(inner)]

"""Parsing `name:key=value,key=a|b`, with `+` to join encoders and `@` to wrap one."""

import re
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from aabench.errors import InputError

MAX_POINTS = 200
_BEFORE_NAME = r"(?=\s*[\w-]*[A-Za-z][\w-]*\s*(?:$|[:+@]))"
_BEFORE_KEY = r"(?=\s*[A-Za-z_]\w*\s*=)"
_WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class Spec:
    """A name with its parameters as typed. A parameter with several values is swept."""

    name: str
    parameters: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def __str__(self) -> str:
        pairs = ",".join(f"{key}={'|'.join(values)}" for key, values in self.parameters.items())
        return f"{self.name}:{pairs}" if pairs else self.name

    def points(self) -> list["Spec"]:
        """One spec for each combination of the swept values."""
        check_sweep(prod(map(len, self.parameters.values())), self)
        return [
            Spec(self.name, {key: (value,) for key, value in zip(self.parameters, values)})
            for values in product(*self.parameters.values())
        ]


def check_sweep(points: int, spec: object) -> None:
    if points > MAX_POINTS:
        raise InputError(f"{spec} sweeps {points:,} points; the limit is {MAX_POINTS}")


def parse(text: str) -> Spec:
    name, colon, rest = (part.strip() for part in text.partition(":"))
    if not name:
        raise InputError(f"{text!r} has no name. Write name or name:key=value.")
    parameters: dict[str, tuple[str, ...]] = {}
    for pair in _split(rest, "," + _BEFORE_KEY) if colon else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        values = tuple(dict.fromkeys(_split(value, r"\|")))
        if not (equals and key.isidentifier() and all(values)):
            raise InputError(f"can't read {pair!r} in {text!r}. Write name:key=value,key=value.")
        if key in parameters:
            raise InputError(f"{key} is set twice in {text!r}. To sweep it, write {key}=a|b.")
        parameters[key] = values
    return Spec(name, parameters)


def parse_encoder(text: str) -> list[list[Spec]]:
    """The joined terms, each an encoder followed by its wrappers."""
    return [
        [parse(atom) for atom in _split(term, "@" + _BEFORE_NAME)]
        for term in _split(text, r"\+" + _BEFORE_NAME)
    ]


def readings(text: str) -> list[Any]:
    """What a typed value may mean, likeliest first; the parameter's type picks one."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return [text[1:-1]]
    items = tuple(_literal(item.strip()) for item in text.split(","))
    return [items, text] if len(items) > 1 else [items[0], items, text]


def _literal(text: str) -> Any:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return _WORDS.get(text.lower(), text)


def _split(text: str, separator: str) -> list[str]:
    """Split at a pattern, except inside double quotes."""
    parts, start = [], 0
    for match in re.finditer(f'"[^"]*"|({separator})', text):
        if match.group(1):
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()]

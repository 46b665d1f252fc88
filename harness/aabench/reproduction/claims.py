"""Claims files: what a paper printed, and how to get each number again."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from aabench.errors import InputError, unknown
from aabench.registry import Registry

VERSION = 1
Papers = str | Path | Sequence[str | Path] | None
_NUMBER = re.compile(r"\s*(-?\d*\.?\d+)\s*(%?)\s*")


class Experiment(Struct, kw_only=True, forbid_unknown_fields=True):
    """How a number is made: by a `protocol` of `aabench run`, or by a paper's own `procedure`."""

    dataset: str | None = None
    encoder: str | None = None
    classifier: str | None = None
    protocol: str | None = None
    procedure: str | None = None
    parameters: dict[str, Any] = {}  # of the procedure
    seeds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    tolerance: Annotated[float, Meta(ge=0, lt=1)] | None = None  # of its pins

    def __post_init__(self) -> None:
        if self.protocol and self.procedure:
            raise ValueError("Give a protocol or a procedure, not both")

    def within(self, outer: "Experiment") -> "Experiment":
        """These settings, with the outer ones where they leave a gap."""
        names = Experiment.__struct_fields__
        merged = {name: getattr(outer, name) for name in names}
        if self.protocol or self.procedure:
            merged |= {"protocol": None, "procedure": None}
        merged |= {name: value for name in names if (value := getattr(self, name)) is not None}
        parameters = {} if merged["protocol"] else outer.parameters | self.parameters
        merged["parameters"] = dict(sorted(parameters.items()))  # so that equal jobs look alike
        return Experiment(**merged)


class Printed(Struct, forbid_unknown_fields=True):
    """A number as text, such as "57.10%", so that its last digit is known."""

    printed: str
    note: str = ""

    def __post_init__(self) -> None:
        if not _NUMBER.fullmatch(self.printed):
            raise ValueError(f'{self.printed!r} is no number: write it as "57.14%" or "0.5714"')

    @property
    def _decimal(self) -> Decimal:
        return Decimal(self.printed.replace("%", "").strip()).scaleb(-2 * ("%" in self.printed))

    @property
    def value(self) -> float:
        return float(self._decimal)

    @property
    def unit(self) -> float:
        """One in the last printed place."""
        return 10.0 ** int(self._decimal.as_tuple().exponent)


class Swept(Experiment, kw_only=True):
    """`sweep = {name = [values]}` fills `{name}` in the texts, or else sets that parameter."""

    method: str
    sweep: Annotated[dict[str, list[int | float | str]], Meta(max_length=1)] = {}

    @property
    def length(self) -> int:
        return sum(map(len, self.sweep.values())) or 1

    def steps(self) -> list[tuple[str, Experiment]]:
        """The method's name and the settings, at each value."""
        steps = [self._at(name, value) for name, values in self.sweep.items() for value in values]
        return steps or [(self.method, self)]

    def _at(self, name: str, value: Any) -> tuple[str, Experiment]:
        slot = f"{{{name}}}"
        texts = {key: getattr(self, key) or "" for key in ("encoder", "classifier", "protocol")}
        filled = {key: t.replace(slot, str(value)) for key, t in texts.items() if slot in t}
        changes = filled or {"parameters": self.parameters | {name: value}}
        named = self.method if slot in self.method else f"{self.method}, {name}={slot}"
        return named.replace(slot, str(value)), structs.replace(
            self.within(Experiment()), **changes
        )


class Claim(Swept, kw_only=True):
    """A method's figures, by table and metric. With a sweep, each is a list."""

    tables: dict[str, dict[str, str | Printed | list[str]]]
    note: str = ""
    quoted: bool = False  # another's method, which is not rerun
    headline: bool = True  # fit to stand beside a leaderboard

    def __post_init__(self) -> None:
        super().__post_init__()
        for step in range(self.length):
            list(self.figures(step))

    def figures(self, step: int) -> Iterator[tuple[str, str, Printed]]:
        """(Table, metric, number) at one step of the sweep."""
        for table, numbers in self.tables.items():
            for metric, given in numbers.items():
                each = given if isinstance(given, list) else [given]
                if len(each) != self.length:
                    raise ValueError(f"{metric} needs one number for each value of the sweep")
                number = each[step]
                yield table, metric, Printed(number) if isinstance(number, str) else number


class Guard(Experiment, kw_only=True):
    """Measurements that are only pinned: no paper printed them."""

    method: str
    metrics: Annotated[list[str], Meta(min_length=1)]


class Curve(Swept, kw_only=True):
    """A sweep that the paper plots, but gives no numbers for."""

    title: str
    metric: str


class Ladder(Experiment, kw_only=True):
    metric: str
    methods: dict[str, str]  # encoders, by name


class Step(Experiment, kw_only=True):
    """A rung of every ladder. Its `methods` replace the ladder's encoders of the same name."""

    label: str
    methods: dict[str, str] = {}


class Paper(Experiment, kw_only=True):
    """Its own settings are the defaults of all that it holds."""

    citation: str
    version: int = VERSION
    notes: list[str] = []
    claims: list[Claim] = []
    guards: list[Guard] = []
    ladders: list[Ladder] = []
    rungs: list[Step] = []
    curves: list[Curve] = []


class ClaimsFile(Struct):
    name: str
    path: Path
    paper: Paper

    def locate(self, dataset: str, registry: Registry) -> str:
        """A registered name, or else a path from this file's folder."""
        return dataset if registry.has("datasets", dataset) else str(self.path.parent / dataset)


def read_versioned(path: Path, format: Any, kind: type, newest: int) -> Any:
    """A TOML or JSON file as a `kind`, unless a later release wrote it."""
    try:
        content = format.decode(path.read_text(encoding="utf-8-sig"))
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > newest:
            raise ValueError(f"it is of version {version}, which needs a newer aabench")
        return msgspec.convert(content, kind)
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise InputError(f"can't read {path}: {getattr(error, 'strerror', error)}") from error


def select_papers(given: Papers, registry: Registry) -> list[ClaimsFile]:
    """Those named, by name or by path; or else all that are registered."""
    items = [given] if isinstance(given, str | Path) else given
    paths: dict[str, Path] = {}
    for item in items or [offer.name for offer in registry.offers("papers")]:
        name, path = _locate(item, registry)
        if paths.setdefault(name, path).resolve() != path.resolve():
            raise InputError(f"{paths[name]} and {path} are both called {name}: rename one")
    return [
        ClaimsFile(name, path, read_versioned(path, msgspec.toml, Paper, VERSION))
        for name, path in paths.items()
    ]


def _locate(item: str | Path, registry: Registry) -> tuple[str, Path]:
    if isinstance(item, str) and registry.has("papers", item):
        offer = registry.find("papers", item)
        return offer.name, Path(offer.load())
    if not Path(item).is_file():
        raise unknown(
            "paper or claims file", str(item), (o.name for o in registry.offers("papers"))
        )
    return Path(item).stem, Path(item)

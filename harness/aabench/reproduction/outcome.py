"""What a reproduction returns: plain values, with scores as fractions."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from aabench.reporting.tables import Table

Status = Literal["exact", "close", "differs", "quoted", "not run", "failed"]


@dataclass
class Figure:
    """A published number beside ours. "quoted" marks another's method, which is not rerun."""

    paper: str
    table: str
    dataset: str
    method: str
    metric: str
    published: float
    printed: str  # as the paper has it, such as "96.7%"
    measured: float | None = None  # for a random method, the mean over seeds
    low: float | None = None  # and the lowest and the highest
    high: float | None = None
    status: Status = "not run"
    note: str = ""


@dataclass
class Rung:
    """A method's score at one step from the published procedure to the leak-free one."""

    paper: str
    dataset: str
    label: str
    method: str
    score: float
    metric: str = ""
    command: str = ""  # the `aabench run` that gives this score, if one does


@dataclass
class Point:
    """A score along one of a paper's parameter sweeps, under the paper's own procedure."""

    paper: str
    curve: str
    dataset: str
    setting: str
    metric: str
    score: float


@dataclass(repr=False)
class Reproduction:
    figures: list[Figure] = field(default_factory=list)
    rungs: list[Rung] = field(default_factory=list)  # in order, the published procedure first
    points: list[Point] = field(default_factory=list)
    citations: dict[str, str] = field(default_factory=dict)  # by paper
    notes: dict[str, list[str]] = field(default_factory=dict)  # by paper: its procedure and slips
    unavailable: list[str] = field(default_factory=list)  # why a data set could not be had
    failures: list[str] = field(default_factory=list)

    def tables(self) -> "list[Table]":
        """For each paper: its figures, those it quotes, its ladders and its sweeps."""
        from aabench.reproduction.layout import tables

        return tables(self)

    def __repr__(self) -> str:
        from aabench.reporting.formats import render_tables

        return render_tables(self.tables(), "table")

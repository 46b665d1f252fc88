"""The plain answer to "is my encoder better?", and what to run when a set can't tell."""

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from aabench.ranking.boards import Board, Comparison, Standing
from aabench.reporting.tables import count_units, percent, with_interval

if TYPE_CHECKING:
    from aabench.results import Results

Outcome = Literal["better", "worse", "not distinguishable"]
MORE_POWER = "For a set with more power, run:"
ENOUGH_UNITS = 1000  # a set with this many families needs no pointer to a larger one


@dataclass(frozen=True)
class Verdict:
    """A user's encoder, with its best classifier, against a data set's best built-in entry."""

    dataset: str
    encoder: str
    classifier: str
    outcome: Outcome
    rival: str
    difference: float  # in the headline metric, as a fraction
    p_value: float
    detectable: float  # the least difference that would have been significant
    evidence: str
    command: str = ""  # repeats the run on a set with more power

    @property
    def claim(self) -> str:
        link = "from" if self.outcome == "not distinguishable" else "than"
        return f"{self.encoder} on {self.dataset}: {self.outcome} {link} the best built-in."

    def __str__(self) -> str:
        return f"{self.claim} {self.evidence}"


def verdicts(results: "Results") -> list[Verdict]:
    found: dict[tuple[str, str], Verdict] = {}
    for dataset, (*_, board) in results.by_dataset.items():
        for standing in board.standings:  # best first
            key = standing.entry.encoder, dataset
            if standing.from_builtin and key not in found:
                found[key] = _verdict(results, board, standing, standing.from_builtin)
    return list(found.values())


def commands(found: list[Verdict]) -> list[str]:
    return list(dict.fromkeys(verdict.command for verdict in found if verdict.command))


def _verdict(results: "Results", board: Board, own: Standing, versus: Comparison) -> Verdict:
    assert own.headline
    difference = versus.difference.value
    outcome: Outcome = "better" if difference > 0 else "worse"
    chance = "p < 0.001" if versus.p_value < 0.001 else f"p = {versus.p_value:.2g}"
    evidence = (
        f"With {own.entry.classifier} it scores {percent(own.headline.value)}% under"
        f" {board.trial.protocol}, and {versus.other.name}"
        f" {percent(own.headline.value - difference)}%: a difference of"
        f" {with_interval(versus.difference, '+')} points, {chance} corrected for all pairs."
    )
    command = ""
    if not versus.significant:
        outcome = "not distinguishable"
        evidence += f" {_power(board, versus)}"
        command = "" if own.entry.caveat else _command(results, board)
    if own.entry.caveat:
        evidence += f" Caution: {own.entry.caveat}"
    return Verdict(
        board.trial.dataset,
        own.entry.encoder,
        own.entry.classifier,
        outcome,
        versus.other.name,
        difference,
        versus.p_value,
        versus.detectable,
        evidence,
        command,
    )


def _power(board: Board, versus: Comparison) -> str:
    units = count_units(board.trial)
    if not versus.detectable:
        return f"The two get equally many proteins right in each of the {units}."
    return (
        f"With {units}, this set could only have shown a difference of about"
        f" {percent(versus.detectable)} points or more."
    )


def _command(results: "Results", board: Board) -> str:
    if not results.larger or results.larger in results.by_dataset:
        return ""
    if board.trial.units.max() >= ENOUGH_UNITS:
        return ""
    arguments = results.arguments.get(board.trial.dataset)
    if arguments is None:  # the run came from Python, where it may have been given objects
        return f'aabench.run("{results.larger}", ...)  # with the same other arguments'
    return shlex.join(["aabench", "run", "-d", results.larger, *arguments])

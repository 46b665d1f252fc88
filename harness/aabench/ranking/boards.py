"""A board: one data set and protocol, ranked, with intervals and comparisons."""

from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from aabench.contracts.metric import Metric
from aabench.errors import InputError, cause
from aabench.evaluation.trials import Entry, Trial
from aabench.ranking.resampling import ALPHA, bootstrap_weights, interval, sign_flip_test


class Score(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """A paired difference in the headline metric."""

    other: Entry
    difference: Score
    p_value: float  # corrected over all pairs on the board
    detectable: float  # the least difference that would have been significant

    @property
    def significant(self) -> bool:
        return self.p_value <= ALPHA


@dataclass(eq=False)
class Standing:
    """An entry's line on a board."""

    entry: Entry
    headline: Score | None = None  # None if it failed
    scores: dict[str, Score] = field(default_factory=dict)  # per-class ones as "metric[class]"
    rank: int | None = None  # equal scores share one; baselines have none
    from_leader: Comparison | None = None
    from_reference: Comparison | None = None  # the reference encoder with the same classifier
    from_builtin: Comparison | None = None  # for a user's encoder: the best built-in entry
    over_seeds: Score | None = None  # the headline's mean, minimum and maximum

    @property
    def ties_leader(self) -> bool:
        return self.from_leader is not None and not self.from_leader.significant


@dataclass(eq=False)
class Board:
    trial: Trial
    headline: str
    standings: list[Standing]  # best first, failures last
    points: list[Standing]  # of sweeps, unranked
    seeds: int

    @property
    def leader(self) -> Standing | None:
        return next((standing for standing in self.standings if standing.rank), None)


def make_board(
    trials: list[Trial], headlines: dict[str, Metric], metrics: dict[str, Metric]
) -> Board:
    """From the trials of one data set and protocol, one for each seed."""
    trial = trials[0]
    headline = next(name for name, metric in headlines.items() if metric.suits(trial.multilabel))
    shown = {name: metric for name, metric in metrics.items() if metric.suits(trial.multilabel)}
    shown = shown or {headline: headlines[headline]}
    values = _resample(trial, {headline: headlines[headline]} | shown)
    standings = [Standing(entry) for entry in trial.entries]
    for index, standing in enumerate(standings):
        if found := values.get(standing.entry):
            standing.headline = _score(found[headline])
            for name in shown:
                standing.scores |= _named_scores(name, found[name], trial)
            standing.over_seeds = _over_seeds(trials, index)
    listed = [standing for standing in standings if standing.entry.role != "point"]
    listed.sort(key=lambda standing: -standing.headline.value if standing.headline else np.inf)
    scored = [standing for standing in listed if standing.headline]
    _rank_and_compare(trial, scored, [values[standing.entry][headline] for standing in scored])
    points = [standing for standing in standings if standing.entry.role == "point"]
    return Board(trial, headline, listed, points, len(trials))


def _resample(trial: Trial, metrics: dict[str, Metric]) -> dict[Entry, dict[str, np.ndarray]]:
    """Each metric on the data itself, and then on the same resamples for every entry."""
    parts: dict[Entry, dict[str, list[np.ndarray]]] = {
        entry: {name: [] for name in metrics} for entry in trial.entries if not entry.error
    }
    for weights in chain(
        [np.ones((1, len(trial.truth)))], bootstrap_weights(trial.units, trial.seed)
    ):
        for entry, by_metric in parts.items():
            assert entry.predicted is not None and entry.scores is not None
            for name, metric in metrics.items():
                try:
                    part = metric.resampled(trial.truth, entry.predicted, entry.scores, weights)
                except Exception as error:
                    raise InputError(f"the metric {name} failed: {cause(error)}") from error
                if part.shape not in ((len(weights),), (len(weights), len(trial.classes))):
                    raise InputError(
                        f"the metric {name} must give one number, or one for each class"
                    )
                by_metric[name].append(part)
    return {e: {name: np.concatenate(p) for name, p in by.items()} for e, by in parts.items()}


def _score(values: np.ndarray) -> Score:
    return Score(float(values[0]), *interval(values[1:]))


def _named_scores(name: str, values: np.ndarray, trial: Trial) -> dict[str, Score]:
    if values.ndim == 1:
        return {name: _score(values)}
    return {f"{name}[{label}]": _score(column) for label, column in zip(trial.classes, values.T)}


def _over_seeds(trials: list[Trial], index: int) -> Score | None:
    if len(trials) == 1 or any(trial.entries[index].error for trial in trials):
        return None
    shares = [float(trial.right(trial.entries[index]).mean()) for trial in trials]
    return Score(float(np.mean(shares)), min(shares), max(shares))


def _rank_and_compare(trial: Trial, standings: list[Standing], values: list[np.ndarray]) -> None:
    entries = [standing.entry for standing in standings]
    ranked = [index for index, entry in enumerate(entries) if entry.role == "entry"]
    if not ranked:
        return
    tests = sign_flip_test(np.array([trial.right(e) for e in entries]), trial.units, trial.seed)
    references = {entries[i].classifier: i for i in ranked if entries[i].reference}
    best_builtin = next((index for index in ranked if entries[index].builtin), None)

    def compare(one: int, other: int | None) -> Comparison | None:
        if other is None:
            return None
        difference = _score(values[one] - values[other])
        p_value, detectable = tests.p_values[one, other], tests.detectable[one, other]
        return Comparison(entries[other], difference, float(p_value), float(detectable))

    for index, standing in enumerate(standings):
        standing.from_leader = compare(index, ranked[0])
        if index in ranked:
            standing.rank = 1 + sum(bool(values[other][0] > values[index][0]) for other in ranked)
            standing.from_reference = compare(index, references.get(standing.entry.classifier))
            standing.from_builtin = None if standing.entry.builtin else compare(index, best_builtin)

from itertools import product

import numpy as np
import pytest

from aabench import Results
from aabench.evaluation.trials import Entry, Trial
from aabench.ranking import resampling
from aabench.ranking.mean_ranks import mean_ranks
from aabench.ranking.resampling import sign_flip_test
from aabench.registry import Registry
from aabench.selection import select_metrics
from aabench.sequences.families import Relatives


def trial(right, units, name="set", seed=0):
    """Entries named by the keys of `right`, on proteins that all have the first class."""
    truth = np.tile([True, False], (len(units), 1))
    entries = [
        Entry(
            encoder, "c", predicted=(p := np.eye(2, dtype=bool)[1 - np.array(row)]), scores=p * 1.0
        )
        for encoder, row in right.items()
    ]
    entries[-1].reference = True
    ids, units = list(map(str, units)), np.array(units)
    return Trial(name, "p", seed, ids, "ab", False, truth, units, units, units, "families", entries)


def boards(*trials):
    return Results(list(trials), *select_metrics("accuracy", Registry()), {}).boards


def test_p_values_match_enumerating_every_flip():
    rng = np.random.default_rng(1)
    units = np.repeat(np.arange(10), rng.integers(1, 6, 10))
    right = rng.random((3, len(units))) < [[0.9], [0.6], [0.3]]
    totals = np.array([np.bincount(units, row) for row in right])
    pairs = [(0, 1), (0, 2), (1, 2)]

    def statistic(signs, one, other):
        differences = totals[one] - totals[other]
        return abs(signs @ differences) / np.linalg.norm(differences)

    flips = np.array(list(product([1, -1], repeat=10)))
    null = np.array([max(statistic(signs, *pair) for pair in pairs) for signs in flips])
    for pair in pairs:
        exact = np.mean(null >= statistic(flips[0], *pair) - 1e-9)
        assert sign_flip_test(right, units, 0).p_values[pair] == pytest.approx(exact, abs=0.02)


def test_false_positives_and_power_on_real_family_sizes(published, monkeypatch):
    monkeypatch.setattr(resampling, "FLIPS", 500)
    families, rng = Relatives(published("zd98")).families(), np.random.default_rng(0)

    def p_values(accuracies, units):
        """Relatives tend to be right or wrong together, as they are in real runs."""
        means = np.array(accuracies)[:, None]
        chances = rng.beta(means, 1 - means, (len(means), families.max() + 1))[:, families]
        return sign_flip_test(rng.random(chances.shape) < chances, units, 0).p_values

    by_family = np.mean([p_values([0.5] * 8, families).min() <= 0.05 for _ in range(600)])
    by_protein = np.mean([p_values([0.5] * 8, np.arange(98)).min() <= 0.05 for _ in range(100)])
    found = np.mean([p_values([0.95, 0.2], families)[0, 1] <= 0.05 for _ in range(100)])
    assert by_family <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 600)
    assert by_protein > 0.5
    assert found > 0.9


def test_intervals_resample_whole_families():
    right = {"e": [1] * 200 + [0] * 200}
    widths = []
    for size in (1, 16):
        score = boards(trial(right, np.arange(400) // size))[0].leader.headline
        widths.append(score.high - score.low)
    assert widths == pytest.approx([2 * 1.96 * 0.5 / np.sqrt(n) for n in (400, 25)], rel=0.12)


def test_ranks_differences_and_ties():
    right = {
        "low": [0] * 40,
        "top": [1] * 38 + [0] * 2,
        "same": [0] * 2 + [1] * 38,
        "ref": [1, 0] * 20,
    }
    (board,) = boards(trial(right, range(40)))
    lines = [(s.entry.encoder, s.rank, s.ties_leader) for s in board.standings]
    assert lines == [("top", 1, True), ("same", 1, True), ("ref", 3, False), ("low", 4, False)]
    gain = board.leader.from_reference.difference
    assert 0.2 < gain.low < gain.value == pytest.approx(0.45)
    assert board.standings[3].from_leader.difference.value == pytest.approx(-0.95)


def test_mean_ranks_and_the_spread_over_seeds():
    first, second = boards(
        trial({"a": [1, 1], "b": [1, 1], "c": [0, 0]}, [0, 1]),
        trial({"a": [0, 1], "b": [1, 1], "c": [0, 0]}, [0, 1], seed=1),
        trial({"a": [0, 0], "b": [1, 1], "c": [0, 1]}, [0, 1], name="other"),
    )
    assert first.leader.over_seeds == (0.75, 0.5, 1.0)
    means = [(item.encoder, item.mean) for item in mean_ranks([first, second])]
    assert means == [("b", 1.25), ("a", 2.25), ("c", 2.5)]

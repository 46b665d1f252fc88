import os
import re
import threading
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from typer.testing import CliRunner

import aabench
import synthetic
from aabench import InputError
from aabench.cli import make_app
from aabench.registry import Registry
from own_files import folder, write  # noqa: F401

# ruff: noqa: F811
CHECKS = ["shape", "finite", "determinism", "unusual", "cloning", "batch", "order", "stateless"]


class Sound(BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return np.array([[len(s), s.count("A")] for s in X], float)


class DropsARow(Sound):
    def transform(self, X):
        return super().transform(X)[1:]


class WidensWithItsBatch(Sound):
    def transform(self, X):
        return np.ones((len(X), len(X)))


class MisnamesColumns(Sound):
    def get_feature_names_out(self):
        return ["length", "length"]


def nan_for_some(sequence):
    return [np.nan if 90 < len(sequence) < 200 else 1]


class Unseeded(Sound):
    def fit(self, X, y=None):
        self.shift_ = np.random.default_rng().uniform(1, 1e6, 2)
        return self

    def transform(self, X):
        return super().transform(X) + self.shift_


def needs_seven_residues(sequence):
    return [sequence[6] == "A"]


def knows_no_x(sequence):
    return [sum(aabench.RESIDUES.index(residue) for residue in sequence)]


def divides_by_nothing(sequence):
    return [np.inf if set(sequence) == {"X"} else 1]


class ForgetsAParameter(Sound):
    def __init__(self, window=3):
        self.size = window


class SharesItsState(Sound):
    learnt = {}

    def fit(self, X, y=None):
        self.learnt["mean"] = np.mean([len(s) for s in X])
        return self

    def transform(self, X):
        return super().transform(X) - self.learnt["mean"]


class LearnsIntoAParameter(Sound):
    def __init__(self, mean=None):
        self.mean = mean

    def fit(self, X, y=None):
        self.mean = self.mean or float(np.mean([len(s) for s in X]))
        return self

    def transform(self, X):
        return super().transform(X) - self.mean


class CentresItsBatch(Sound):
    def transform(self, X):
        features = super().transform(X)
        return features - features.mean(axis=0)


class FollowsRowOrder(Sound):
    """Sorts a batch for speed, say, and forgets to sort it back."""

    def transform(self, X):
        return super().transform(sorted(X, key=len))


class LearnsInSecret(Sound):
    learns = False
    mean_ = 0

    def fit(self, X, y=None):
        self.mean_ = np.mean([len(s) for s in X])
        return self

    def transform(self, X):
        return super().transform(X) - self.mean_


class NeedsAFitThatItDenies(CountVectorizer):
    learns = False


def differs_by_process(sequence):
    return np.random.default_rng(os.getpid()).random(4)


def cannot_travel():
    lock = threading.Lock()
    return lambda sequence: [lock.locked()]


def crashes_when_short(sequence):
    return [1] if len(sequence) > 1 else os._exit(3)


class Noisy(Sound):
    """As a float32 network is, whose sums depend on the size of the batch."""

    def transform(self, X):
        return super().transform(X) * (1 + 1e-6 * (len(X) % 3))


@pytest.mark.parametrize(
    ("encoder", "failing", "message"),
    [
        (DropsARow, {"shape"}, r"8 sequences gave the shape \(7, 2\)"),
        (WidensWithItsBatch, {"shape"}, "8 features, but one protein gave 1"),
        (MisnamesColumns, {"shape"}, "2 names, 1 distinct"),
        (nan_for_some, {"finite"}, "NaN or infinity for . of 8"),
        (Unseeded, {"determinism", "cloning", "workers"}, "random_state"),
        (needs_seven_residues, {"unusual"}, r"1 residue: IndexError.*test_conformance.py, line"),
        (knows_no_x, {"unusual"}, "X, B, Z and J: ValueError"),
        (divides_by_nothing, {"unusual"}, "only X gave NaN or infinity"),
        (ForgetsAParameter, {"cloning"}, "no attribute 'window'"),
        (SharesItsState, {"cloning"}, "fitting one clone changed another"),
        (LearnsIntoAParameter, {"cloning"}, "remembers an earlier fit"),
        (CentresItsBatch, {"batch"}, "depend on the others in its batch"),
        (FollowsRowOrder, {"batch", "order"}, "change with the order"),
        (LearnsInSecret, {"stateless"}, "fitting changes its features"),
        (NeedsAFitThatItDenies(analyzer="char"), {"stateless"}, "fails unless it is fitted"),
        (differs_by_process, {"workers"}, "another process gave other features"),
        (crashes_when_short, {"unusual"}, r"crashed \(exit status 3\)"),
        (cannot_travel(), {"workers"}, "can't be sent to a worker"),
    ],
)
def test_each_fault_fails_its_check(encoder, failing, message):
    conformance = aabench.check(encoder)
    assert {outcome.check for outcome in conformance.failures} == failing, conformance
    assert not conformance and re.search(message, str(conformance))


@pytest.mark.parametrize(
    "encoder",
    [
        Sound,
        Noisy,
        lambda sequence: {"length": len(sequence)},
        CountVectorizer(analyzer="char"),
        make_pipeline(TfidfVectorizer(analyzer="char"), StandardScaler(with_mean=False)),
    ],
)
def test_sound_encoders_pass(encoder):
    conformance = aabench.check(encoder)
    assert conformance.passed, conformance
    assert [outcome.check for outcome in conformance.outcomes] == [*CHECKS, "workers"]


def builtin_specs():
    """Language models come at their smallest size, and last, so that they share a worker."""
    specs = {}
    for offer in Registry().offers("encoders"):
        tags = offer.plugin.tags
        if offer.package == "aabench" and "file" not in tags:
            spec = offer.plugin.target if "recipe" in tags else offer.name
            spec = f"dipeptide@{spec}" if "wrapper" in tags else spec
            specs[offer.name] = re.sub(r"esm2(:[^+@]*)?", "esm2:model=8M", spec)
    return [pytest.param(specs[n], id=n) for n in sorted(specs, key=lambda n: "esm2" in specs[n])]


@pytest.mark.parametrize("spec", ["aac+r-aac", "pseaac:lam=1|2", *builtin_specs()])
def test_every_builtin_passes(spec, missing, monkeypatch):
    if "esm2" in spec:
        if not (find_spec("torch") and find_spec("transformers")):
            missing("needs the esm extra")
        monkeypatch.delenv("AABENCH_OFFLINE")
    conformance = aabench.check(spec)
    assert conformance.passed, conformance
    assert sum(outcome.status == "ok" for outcome in conformance.outcomes) >= len(CHECKS)


def test_features_from_a_file_pass_on_their_own_ids(tmp_path):
    table = write(tmp_path / "features.csv", "id,x\na,1\nb,2\nc,4\n")
    for spec in (table, f"aac+precomputed:path={table}"):
        conformance = aabench.check(spec)
        assert conformance.passed, conformance
    assert "has no features for" in str(aabench.check(table, data=synthetic.dataset()))


def test_the_command_prints_a_line_for_each_check_and_fails_with_any(folder):
    text = (
        "def aabench_encoders(): return {'good': lambda s: [len(s)], 'bad': lambda s: [s[1] > 'K']}"
    )
    path = str(write(folder / "mine.py", text))
    good = CliRunner().invoke(make_app(), ["check", "good", "--plugin", path])
    assert good.exit_code == 0
    assert [line.split()[:3] for line in good.stdout.splitlines()] == [
        ["ok", "good", name] for name in [*CHECKS, "workers"]
    ]
    both = CliRunner().invoke(make_app(), ["check", path])
    assert both.exit_code == 1 and both.stdout.startswith(good.stdout)
    assert re.findall(r"FAIL +(\w+) +(\w+)", both.stdout) == [("bad", "unusual")]


def test_bad_usage_is_no_failed_check():
    for encoder, message in [(None, "name an encoder"), ("aax", "aac"), ("aac:lam=1", "lam")]:
        with pytest.raises(InputError, match=message):
            aabench.check(encoder)

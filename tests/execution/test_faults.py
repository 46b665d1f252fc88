import os
import shutil
import signal
import time

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB

import aabench
import synthetic
from own_files import write
from processes import GATED, alive, callers, start, wait_for


def test_a_bad_plugin_costs_only_its_own_cells():
    def raises(sequence):
        return [1 / 0]

    class Misshapen(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            return self

        def predict(self, X):
            return np.zeros(1, int)

    causes = {
        "ZeroDivisionError": raises,
        "NaN or infinity for p0": lambda sequence: [np.nan],
        "vectors of one length": lambda sequence: [1] * len(sequence),
        "Killed": lambda sequence: os.kill(os.getpid(), signal.SIGKILL),
        "exit status 3": lambda sequence: os._exit(3),
    }
    encoders = causes | {"aac": "aac"}
    results = aabench.run(synthetic.dataset(21), encoders, ["mlknn", Misshapen], "kfold")
    entries = {(e.encoder, e.classifier): e for e in results.trials[0].entries}
    assert all(cause in entries[cause, "mlknn"].error for cause in causes)
    assert "1 predictions for" in entries["aac", "Misshapen"].error
    assert results.boards[0].leader.entry is entries["aac", "mlknn"]
    assert "ZeroDivisionError: division by zero" in results.render()


def test_a_hang_times_out():
    encoders = {"hangs": lambda sequence: time.sleep(600), "fine": lambda sequence: [len(sequence)]}
    results = aabench.run(
        synthetic.dataset(21), encoders, GaussianNB, "kfold", timeout=4, baselines=False
    )
    assert [entry.error for entry in results.trials[0].entries] == ["timed out after 4 s", ""]


@pytest.fixture
def gated_run(tmp_path):
    """The arguments and environment of a run whose second encoder waits at a gate."""
    plugin = write(tmp_path / "mine/gated.py", GATED)  # a gate beside it would count as its data
    (tmp_path / "CALLS").mkdir()
    data = synthetic.write_table(synthetic.dataset(21), tmp_path / "data.tsv")
    arguments = ["run", "-d", data, "--plugin", plugin, "--jobs", 2]
    arguments += ["-e", "quick", "-e", "gated", "-c", "mlknn", "-p", "kfold", "--format", "csv"]
    expected = aabench.run(
        data,
        {
            "quick": lambda sequence: [sequence.count(residue) for residue in "AGM"],
            "gated": lambda sequence: [sequence.count(residue) for residue in "AGC"],
        },
        "mlknn",
        "kfold",
    ).render("csv")
    env = {name: str(tmp_path / name) for name in ("CALLS", "GATE", "AABENCH_CACHE")}
    return arguments, env, expected


@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_an_interrupted_run_leaves_no_worker_and_resumes(how, gated_run, tmp_path, cli):
    arguments, env, expected = gated_run
    (tmp_path / "GATE").touch()
    with start(*arguments, env=env) as running:
        try:
            wait_for(lambda: callers(env["CALLS"], "gated"))
            finished = wait_for(lambda: list(tmp_path.glob("*/aabench-predictions/[!.]*.npz")))[0]
            stored_at = finished.stat().st_mtime_ns
            if how == "Ctrl-C":
                os.killpg(running.pid, signal.SIGINT)
                assert "Traceback" not in running.communicate(timeout=60)[1]
                assert running.returncode == 130
        finally:
            running.kill()
    wait_for(lambda: not any(map(alive, callers(env["CALLS"]))), seconds=10)
    (tmp_path / "GATE").unlink()
    shutil.rmtree(env["CALLS"])
    (tmp_path / "CALLS").mkdir()
    assert cli(*arguments, env=env).stdout == expected
    assert not callers(env["CALLS"], "quick")
    assert finished.stat().st_mtime_ns == stored_at


def test_two_runs_share_one_cache(gated_run, tmp_path):
    arguments, env, expected = gated_run
    (tmp_path / "GATE").touch()
    with start(*arguments, env=env) as one, start(*arguments, env=env) as other:
        try:
            wait_for(lambda: len(callers(env["CALLS"], "gated")) == 2)
        finally:
            (tmp_path / "GATE").unlink()
        assert one.communicate()[0] == other.communicate()[0] == expected
    assert not list(tmp_path.rglob("*.part*"))

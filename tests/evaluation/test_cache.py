import errno
import os

import numpy as np
import pytest

import aabench
import synthetic
from aabench.cache import Cache
from aabench.execution.executor import Executor


@pytest.fixture
def calls(monkeypatch):
    """The names of the functions that runs send to workers."""
    names, submit = [], Executor.submit

    def noting(self, function, *arguments):
        names.append(function.__name__)
        return submit(self, function, *arguments)

    monkeypatch.setattr(Executor, "submit", noting)
    return names


def run(data, encoders="aac", classifiers="mlknn", **options):
    results = aabench.run(data, encoders, classifiers, "kfold:folds=3", baselines=False, **options)
    assert not results.failures
    return results.render("csv")


def test_only_new_cells_are_computed(calls):
    data = synthetic.dataset(21, seed=101)
    first = run(data, ["aac", "r-aac"])
    assert (calls.count("fit_and_encode"), calls.count("evaluate_block")) == (3, 6)
    calls.clear()
    assert run(data, ["aac", "r-aac"]) == first
    run(data, ["aac", "r-aac"], metrics="all")
    assert not calls
    run(data, ["aac", "r-aac"], ["mlknn", "mlknn:k=2"])
    assert calls == ["evaluate_block"] * 6
    calls.clear()
    run(data, ["aac", "r-aac", "dipeptide"])
    assert calls.count("evaluate_block") == 3 and "fit_and_encode" not in calls


@pytest.mark.parametrize("change", ["label", "sequence", "parameter", "seed", "no cache"])
def test_a_change_is_never_answered_from_the_cache(change, calls):
    run(synthetic.dataset(21, seed=102))
    calls.clear()
    data = synthetic.dataset(21, seed=102)
    if change == "label":
        data.labels[0] = data.labels[1]
    if change == "sequence":
        data.sequences[0] += "A"
    encoder = "aac:normalize=count" if change == "parameter" else "aac"
    run(data, encoder, seed=int(change == "seed"), cache=change != "no cache")
    assert calls.count("evaluate_block") == 3


def test_damaged_entries_are_recomputed(empty_cache):
    data = synthetic.dataset(21)
    expected = run(data)
    for damage in (
        lambda b: b[: len(b) // 2],
        lambda b: b"",
        lambda b: b[:150] + b"?" * 40 + b[190:],
    ):
        entries = list(empty_cache.rglob("*.npz"))
        assert len(entries) >= 4
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert run(data) == expected


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_costs_only_the_keeping(code, monkeypatch, capsys, calls):
    def fail(path, **arrays):
        path.write_bytes(b"PK")
        raise OSError(code, os.strerror(code))

    data = synthetic.dataset(21, seed=code)
    run(data)
    expected = run(data, ["aac", "dipeptide"], cache=False)
    before = set(Cache().folder.rglob("*"))
    calls.clear()
    monkeypatch.setattr(np, "savez", fail)
    assert run(data, ["aac", "dipeptide"]) == expected
    assert calls.count("evaluate_block") == 3
    assert capsys.readouterr().err.count(os.strerror(code)) == 1
    assert set(Cache().folder.rglob("*")) == before


def test_size_and_clear(cli, empty_cache):
    Cache().put("features", "key", {"features": np.zeros(250_000)})
    (empty_cache / "features").mkdir()
    (empty_cache / "features/mine.txt").write_text("not the cache's")
    assert cli("cache").stdout.split()[-3:] == ["total", "2.0", "MB"]
    assert cli("cache", "--clear").stdout.split()[-2] == "0.0"
    assert [path.name for path in empty_cache.rglob("*.*")] == ["mine.txt"]

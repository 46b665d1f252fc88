import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics import roc_auc_score

import aabench
from aabench.reporting.arrays import Packer, coarsened, unpacked
from aabench.results import Output

VERSION_1 = Path(__file__).with_name("results-v1.npz")
QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=60)
SHAPES = array_shapes(max_dims=2, max_side=20)


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def assert_same_trials(ones, others):
    for one, other in zip(ones, others, strict=True):
        for pair in [(one, other), *zip(one.entries, other.entries, strict=True)]:
            np.testing.assert_equal(*({**vars(part), "entries": None} for part in pair))


def test_everything_comes_back(every_part, tmp_path):
    results = every_part()
    results.trials[0].entries[0].parameters = {"encoder": {"k": [1, None]}}
    results.save(tmp_path / "saved.npz")
    loaded = aabench.load_results(tmp_path / "saved.npz")
    assert_same_trials(loaded.trials, results.trials)
    for name in ("verdicts", "versions", "quoted", "reproduction", "output"):
        assert getattr(loaded, name) == getattr(results, name)
    assert loaded.render("csv") == results.render("csv")


def test_version_1_opens_whole():
    loaded = aabench.load_results(VERSION_1)
    scores = loaded.table.set_index(["dataset", "encoder", "protocol", "metric"]).value
    assert scores["x", "one", "jackknife", "accuracy"] == 54 / 60
    assert loaded.predictions.query("encoder == 'myx'").right.sum() == 2 * (40 + 49)
    assert loaded.trials[0].entries[0].scores[0].tolist() == [np.inf, -np.inf, 0]
    assert loaded.trials[0].folds[:4].tolist() == [0, 0, 1, 1]
    assert loaded.verdicts[0].command == "aabench run -d big --plugin x"
    assert [rung.score for rung in loaded.reproduction.rungs] == [0.9, 0.65]
    assert loaded.quoted["x"][0].printed == "96.7%"


def test_a_new_metric_needs_no_refit():
    def first_class_calls(truth, predicted, scores, weights):
        return weights @ predicted[:, 0]

    table = aabench.load_results(VERSION_1, [first_class_calls]).table
    assert set(table.query("metric == 'first_class_calls'").value) >= {20.0}
    assert "auroc" not in set(table.metric)


def test_only_the_timings_differ_between_equal_runs(every_part, tmp_path):
    slower = every_part()
    slower.trials[0].entries[0].seconds = 9.0
    for name, results in {"a": every_part(), "b": every_part(), "c": slower}.items():
        results.save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    changed = members(tmp_path / "a").items() - members(tmp_path / "c").items()
    assert list(dict(changed)) == ["timings.json"]


def test_a_newer_version_is_refused(tmp_path):
    with ZipFile(tmp_path / "new.npz", "w") as archive:
        archive.writestr("aabench-results.json", json.dumps({"version": 2}))
    with pytest.raises(aabench.InputError, match=r"version 2.*Upgrade"):
        aabench.load_results(tmp_path / "new.npz")


def test_damaged_and_foreign_files_are_refused(tmp_path):
    whole, file = VERSION_1.read_bytes(), tmp_path / "bad.npz"
    for content in (b"", b"text", whole[:-40], whole[:200] + bytes(20) + whole[220:]):
        file.write_bytes(content)
        with pytest.raises(aabench.InputError, match="can't read"):
            aabench.load_results(file)
    np.savez(file, features=np.ones(3))
    with pytest.raises(aabench.InputError, match="can't read"):
        aabench.load_results(file)


def test_rounded_scores_are_small_and_change_no_figure(trial, results_of, tmp_path, capsys):
    exact = results_of(trial({"aac / svm": 900}, size=1500), metrics=["auroc"])
    exact.save(tmp_path / "exact")
    replace(exact, output=Output(score_levels=16)).save(tmp_path / "rounded")
    assert (tmp_path / "rounded").stat().st_size < (tmp_path / "exact").stat().st_size / 3
    assert aabench.load_results(tmp_path / "rounded").render("csv") == exact.render("csv")
    aabench.load_results(tmp_path / "rounded", "accuracy")
    assert "16 levels" in capsys.readouterr().err


@pytest.mark.parametrize(
    "scale", [lambda s: s, lambda s: 1e9 * s, lambda s: 1 / (1 + np.exp(6 - 2 * s))]
)
def test_sixteen_levels_keep_the_area_under_the_curve(scale):
    rng = np.random.default_rng(0)
    truth = rng.random(5000) < 0.1
    scores = scale(truth + rng.normal(size=5000))
    area = roc_auc_score(truth, coarsened(scores, 16))
    assert area == pytest.approx(roc_auc_score(truth, scores), abs=0.01)


@QUICK
@given(
    arrays(float, SHAPES, elements=st.floats(allow_nan=False, width=32), fill=st.nothing()),
    st.integers(4, 20),
)
def test_rounding_keeps_order_and_infinities(scores, levels):
    rounded = coarsened(scores, levels)
    in_order = rounded.ravel()[np.argsort(scores, axis=None)]
    assert (in_order[:-1] <= in_order[1:]).all()
    assert (np.isinf(rounded) == np.isinf(scores)).all()
    assert len(np.unique(rounded[np.isfinite(rounded)])) <= levels
    assert (coarsened(rounded, levels) == rounded).all()


@QUICK
@given(st.lists(arrays(st.sampled_from([bool, int, float]), SHAPES), max_size=5))
def test_packing_loses_nothing(given_arrays):
    packer = Packer()
    notes = json.loads(json.dumps([packer.add(array) for array in given_arrays]))
    for note, array in zip(notes, given_arrays):
        np.testing.assert_array_equal(unpacked(note, packer.packed()), array, strict=True)

import shutil
from dataclasses import replace

import pytest

import aabench
from aabench.reporting import folder
from aabench.results import Output


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


@pytest.fixture(scope="module")
def original(every_part, tmp_path_factory):
    path = tmp_path_factory.mktemp("report")
    every_part().write(path)
    return path


@pytest.fixture
def written(original, tmp_path):
    return shutil.copytree(original, tmp_path / "report")


def test_a_redraw_gives_the_same_bytes(original, tmp_path):
    aabench.report(original, out=tmp_path / "new" / "deep")
    assert contents(tmp_path / "new" / "deep") == contents(original)
    assert set(contents(original)) == set(folder.NAMES)


def test_a_new_report_replaces_only_the_old_one(written, trial, results_of):
    (written / "notes.txt").write_text("mine")
    replace(results_of(trial({"aac / svm": 3})), output=Output(predictions=False)).write(written)
    assert set(contents(written)) == {*folder.NAMES, "notes.txt"} - {
        "papers.csv",
        "predictions.csv",
    }
    assert "toy,aac,svm,family,accuracy,0.05," in (written / "scores.csv").read_text()


@pytest.mark.parametrize("name", folder.NAMES)
def test_a_users_file_is_never_replaced(written, every_part, name):
    (written / name).write_text("my own")
    before = contents(written)
    with pytest.raises(aabench.InputError, match=f"would replace {name},"):
        every_part().write(written)
    assert contents(written) == before


@pytest.mark.parametrize("name", ["scores.csv", "results.npz"])
def test_what_was_printed_or_saved_alone_is_the_users_own(original, tmp_path, name):
    shutil.copy(original / name, tmp_path)
    with pytest.raises(aabench.InputError, match=f"would replace {name}"):
        folder.check_folder(tmp_path)


@pytest.mark.parametrize(("name", "out"), [("results.npz", "."), ("old.npz", "old-report")])
def test_saved_results_alone_are_redrawn(original, tmp_path, name, out):
    aabench.report(shutil.copy(original / "results.npz", tmp_path / name))
    assert contents(tmp_path / out) == contents(original)


def test_a_failure_leaves_the_old_report_whole(written, trial, results_of, monkeypatch):
    before = contents(written)
    monkeypatch.setitem(folder.DRAWINGS, "tables.tex", lambda results: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        results_of(trial({"aac / svm": 3})).write(written)
    assert contents(written) == before


def test_a_board_on_which_everything_failed_is_still_drawn(trial, results_of, tmp_path):
    made = trial({"aac / svm": 3})
    made.entries[0] = replace(made.entries[0], error="out of memory", predicted=None, scores=None)
    results_of(made).write(tmp_path)
    for name in ("README.md", "index.html", "tables.tex"):
        assert "aac / svm failed: out of memory" in (tmp_path / name).read_text()

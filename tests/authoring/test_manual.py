"""The examples of docs/plugins.md, taken from the page."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import aabench
from aabench import toolkit
from aabench.registry import KINDS
from own_files import folder, write  # noqa: F401

# ruff: noqa: F811
PAGE = (Path(__file__).parents[2] / "docs/plugins.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r'```python title="(.+?)"\n(.*?)```', PAGE, re.DOTALL))


@pytest.fixture
def files(folder, monkeypatch):
    monkeypatch.setattr("aabench.limits.QUICK_ALIGNED_RESIDUES", 0)  # no example needs families
    assert len(EXAMPLES) == PAGE.count("```python")
    return {name.removesuffix(".py"): write(folder / name, text) for name, text in EXAMPLES.items()}


def test_the_first_encoder_gives_what_it_says(files):
    encoder = aabench.encoder("my_encoder:tip=2", plugins=files["my_encoder"])
    assert encoder.transform(["AKDE"]).tolist() == [[0.25, 0, 0.25, 0.5, 0.5, 0, 0.5, 0]]
    assert encoder.get_feature_names_out()[-1] == "tip.minus"


def test_the_encoders_pass_their_checks(files):
    conformance = aabench.check(files["my_encoder"], plugins=files["encoders"])
    assert conformance.passed, conformance
    assert {outcome.encoder for outcome in conformance.outcomes} == {"my_encoder", "common-pairs"}


def test_the_five_hooks_work_together(files):
    hooks = [files[kind] for kind in KINDS[:5]]
    metrics = ["top-two", "wrong-labels", "one_error"]
    results = aabench.run(
        "short", "common-pairs", "bayes", "longest", metrics, plugins=hooks, baselines=False, jobs=1
    )
    assert not results.failures
    (trial,) = results.trials
    sample = aabench.load("sample")
    lengths = dict(zip(sample.ids, map(len, sample.sequences)))
    short = sorted(length for length in lengths.values() if length < 300)
    assert sorted(lengths[name] for name in trial.ids) == short[-len(trial.ids) :]
    assert len(trial.ids) == pytest.approx(len(short) / 4, abs=2)
    (entry,) = trial.entries
    assert entry.chosen[0]["var_smoothing"] in (1e-9, 1e-1)
    values = results.table.set_index("metric").value
    assert values["top-two"] >= 1 - values["one_error"] > 0
    assert values["wrong-labels"] == pytest.approx(np.mean(entry.predicted > trial.truth))


def test_the_notebook_runs(files, monkeypatch):
    monkeypatch.setattr("aabench.execution.executor.cpu_count", lambda: 1)
    results = runpy.run_path(str(files["notebook"]))["results"]
    assert not results.failures and set(results.table.encoder) == {"ends", "tf-idf", "aac"}


def test_the_toolkit_is_listed_whole():
    table = PAGE.partition("## aabench.toolkit")[2].partition("|---|---|")[2]
    listed = re.findall(
        r"`(\w+)`", " ".join(row.split("|")[1] for row in table.strip().split("\n"))
    )
    assert set(listed) == {name for name in vars(toolkit) if not name.startswith("_")}

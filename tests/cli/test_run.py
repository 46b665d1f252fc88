import csv
import json
from dataclasses import replace

import pytest

import aabench
import synthetic
from aabench import InputError, Metric
from aabench.evaluation import cells
from aabench.registry import Registry
from aabench.selection import select_classifiers, select_encoders


@pytest.fixture
def table(tmp_path):
    return synthetic.write_table(synthetic.dataset(21), tmp_path / "mine.tsv")


def test_csv_is_tidy_and_equals_the_python_table(cli, table):
    lines = cli(
        "run", "-d", table, "-e", "AAC", "-c", "mlknn", "--format", "csv"
    ).stdout.splitlines()
    assert lines[0] == "dataset,encoder,classifier,protocol,metric,value,low,high"
    rows = list(csv.DictReader(lines))
    assert {row["encoder"] for row in rows} == {"aac", "commonest", "length", "best-hit"}
    assert {(row["dataset"], row["protocol"]) for row in rows} == {("mine", "family")}
    assert all(float(row["low"]) <= float(row["high"]) <= 1 for row in rows)
    results = aabench.run(table, "aac", "mlknn")
    assert results.table.value.tolist() == pytest.approx([float(row["value"]) for row in rows])
    assert [item["metric"] for item in json.loads(results.render("json"))] == [
        row["metric"] for row in rows
    ]


def test_a_failed_cell_shows_its_cause_and_exits_1(cli, table, tmp_path):
    (tmp_path / "broken.py").write_text(
        "def encode(sequence):\n    print('noise')\n    return 1 / 0"
    )
    arguments = ["-d", table, "-e", "aac", "-c", "mlknn", "--plugin", tmp_path / "broken.py"]
    done = cli("run", *arguments, status=1)
    assert "broken / mlknn failed: ZeroDivisionError" in done.stdout and "line 3" in done.stderr
    assert "noise" not in done.stdout and "1*" in done.stdout


def test_a_named_set_that_cannot_be_had_is_an_error(cli, empty_cache):
    done = cli("run", "-d", "zd98", status=2, env={"AABENCH_MIRROR": ""})
    assert "AABENCH_MIRROR" in done.stderr and not done.stdout


def test_a_bare_run_falls_back_to_the_sample(cli, empty_cache):
    done = cli("run", "-e", "aac", "-c", "mlknn", env={"AABENCH_MIRROR": ""})
    assert "AABENCH_OFFLINE" in done.stderr and "embedded sample instead" in done.stderr
    assert done.stdout.startswith("sample: absolute_true")


def test_the_defaults():
    assert [method.label for method in select_encoders(None, Registry())] == [
        *["aac", "dipeptide", "pseaac", "i-pseaac", "pseaac2", "r-aac", "r-dipeptide", "sparse-aac"]
    ]
    assert [method.label for method in select_classifiers(None, Registry())] == ["svm", "mlknn"]
    own_split = replace(
        synthetic.dataset(21), splits=["train", "train", "train", "test"] * 5 + ["test"]
    )
    assert [trial.protocol for trial in aabench.run(own_split, "aac", "mlknn").trials] == ["split"]


def test_published_sets_show_both_protocols_ranked_by_family(published):
    results = aabench.run(published("zd98"), "aac", "svm")
    jackknife, family = results.by_dataset["zd98"]
    assert (jackknife.trial.protocol, family.trial.protocol) == ("jackknife", "family")
    assert jackknife.leader.headline.value == pytest.approx(0.90, abs=0.03)
    assert family.leader.headline.value < 0.55
    floor = next(s for s in family.standings if s.entry.encoder == "commonest")
    assert floor.headline.value == pytest.approx(43 / 98)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "acuracy"}, "Did you mean accuracy"),
        ({"protocols": "loo"}, "Valid: split, family, jackknife, kfold"),
        ({"classifiers": "svm:cost=1"}, "Valid: C, gamma"),
        ({"jobs": 0}, "at least 1"),
        ({"timeout": 0}, "positive"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_usage(options, message, table):
    with pytest.raises(InputError, match=message):
        aabench.run(table, "aac", **options)


def test_a_users_metric_and_several_seeds(table):
    def wrong(truth, predicted, scores):
        return (truth != predicted).any(axis=1).mean()

    metrics = ["accuracy", Metric(wrong, higher_is_better=False)]
    results = aabench.run(table, "aac", "mlknn", "kfold", metrics, seeds=2, baselines=False)
    scores = results.table.set_index("metric")
    assert scores.value["wrong"] == pytest.approx(1 - scores.value["accuracy"])
    assert scores.low["wrong"] == pytest.approx(1 - scores.high["accuracy"])
    assert [trial.seed for trial in results.trials] == [0, 1] and "seeds_accuracy" in scores.index


def test_a_very_long_run_first_says_how_many_fits(table, monkeypatch, capsys):
    monkeypatch.setattr(cells, "LONG_RUN_ROWS", 400)
    aabench.run(table, "aac", "mlknn:k=3", "jackknife", baselines=False, cache=False)
    assert "takes 21 classifier fits" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_help_and_list_import_no_heavy_library(cli, arguments):
    done = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "pandas", "sklearn", "numba", "torch"}

"""A user's own claims file, procedure and pins, on eight proteins."""

import csv
import json
import shutil
from io import StringIO
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

import aabench
from aabench import InputError
from aabench.cache import Cache
from aabench.cli import make_app
from aabench.reproduction.outcome import Reproduction

VERSION_1 = Path(__file__).with_name("version1")
PLUGIN = VERSION_1 / "guessing.py"


@pytest.fixture
def toy(tmp_path):
    return Path(shutil.copytree(VERSION_1, tmp_path / "paper")) / "toy.toml"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def reproduce(paper, **options):
    return aabench.reproduce(paper, plugins=PLUGIN, jobs=1, **options)


def command(*arguments, status=0):
    words = ["reproduce", "-j1", "--plugin", PLUGIN, *arguments]
    done = CliRunner().invoke(make_app(), list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_figures_rungs_and_points(toy):
    result = reproduce(toy, sweeps=True)
    assert [(f.method, f.metric, f.published, f.measured, f.status) for f in result.figures] == [
        ("Data set", "count", 8, 8, "exact"),
        ("Data set", "count[b]", 3, 3, "exact"),
        ("Guess", "accuracy", 0.875, 7 / 8, "exact"),
        ("Guess", "sensitivity[a]", 1, 4 / 5, "close"),
        ("Guess", "specificity[b]", 0.5, 4 / 5, "differs"),
        ("Theirs", "accuracy", 0.7, None, "quoted"),
    ]
    assert result.figures[3].note == "About the method. About the figure."
    assert [(p.setting, p.score) for p in result.points] == [("0 wrong", 1), ("4 wrong", 0.5)]
    published, fair = result.rungs
    assert (published.label, published.score, published.command) == ("As published", 6 / 8, "")
    assert fair.command == "aabench run -d toy.tsv -e aac -c mlknn:k=1 -p jackknife"
    run = aabench.run(toy.with_suffix(".tsv"), "aac", "mlknn:k=1", "jackknife", "accuracy", jobs=1)
    assert [fair.score] == run.table.query("encoder == 'aac'").value.tolist()
    assert msgspec.json.decode(msgspec.json.encode(result), type=Reproduction) == result


def test_seeds_give_a_mean_and_a_range(toy):
    edit(toy, "parameters.wrong = 1", "parameters.wrong = 1\nseeds = 3")
    figure = reproduce(toy, ladders=False).figures[2]
    assert (figure.low, figure.measured, figure.high) == (5 / 8, 6 / 8, 7 / 8)
    assert figure.status == "close"


def test_a_failing_procedure_costs_only_its_own_figures(toy):
    edit(toy, "parameters.wrong = 1", 'parameters.wrong = 1\nprocedure = "shapeless"')
    done = command(toy, "--format", "json", status=1)
    statuses = [row["status"] for row in json.loads(done.stdout)]
    assert statuses == ["exact", "exact", "failed", "failed", "failed", "quoted"]
    assert "Guess failed on toy.tsv: a procedure must return a dict" in done.stderr


def test_csv_is_one_tidy_table_and_out_writes_the_report(toy, tmp_path):
    done = command(toy, "--format", "csv", "--out", tmp_path / "report")
    rows = list(csv.DictReader(StringIO(done.stdout)))
    wanted = ("dataset", "method", "metric", "published", "measured", "status")
    assert [rows[2][k] for k in wanted] == [
        "toy.tsv",
        "Guess",
        "accuracy",
        "0.875",
        "0.875",
        "exact",
    ]
    assert (len(rows), rows[-1]["measured"]) == (6, "")
    assert (tmp_path / "report/reproduction.csv").read_text() == done.stdout
    assert "As published" in (tmp_path / "report/reproduction-ladder.csv").read_text()
    page = (tmp_path / "report/reproduction.md").read_text()
    assert all(text in page for text in ("A toy paper", "87.5%", "not rerun", "75.0"))


def test_a_plugin_registers_a_paper(toy):
    plugin = toy.with_name("own_methods.py")
    plugin.write_text(f"def aabench_papers():\n    return {{'ours': {str(toy)!r}}}\n")
    result = aabench.reproduce("OURS", plugins=[PLUGIN, plugin], jobs=1, ladders=False)
    assert {figure.paper for figure in result.figures} == {"ours"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2\nnovel = 1", "needs a newer aabench"),
        ('"87.5%"', "87.5", "Expected `str"),
        ('"87.5%"', '"87,5%"', "is no number"),
        ('"87.5%"', '["87.5%", "1"]', "one number for each value"),
        ("quoted = true", "qouted = true", "unknown field `qouted`"),
        ("quoted = true", "", "Theirs: accuracy needs an encoder"),
        ("quoted = true", "quoted", "line 24"),
        ("accuracy =", "acuracy =", "Did you mean accuracy"),
        ("[a]", "[c]", "unknown class 'c'"),
        ('"aac"', '"aca"', "unknown encoder"),
        ('"mlknn:k=1"', '"mlknn:k=1|2"', "needs a protocol"),
        ('procedure = "guess"', "", "a protocol or a procedure"),
        ('procedure = "guess"', 'procedure = "guess"\nprotocol = "kfold"', "not both"),
        ("parameters.wrong", "parameters.right", "unexpected keyword argument 'right'"),
        ('dataset = "toy.tsv"', "", "names no dataset"),
        ('"toy.tsv"', '"gone.tsv"', "gone.tsv"),
    ],
)
def test_a_faulty_claims_file_is_refused_by_name(toy, old, new, message):
    edit(toy, old, new)
    with pytest.raises(InputError, match=message) as refusal:
        reproduce(toy)
    assert str(toy) in str(refusal.value)


def test_pins_of_version_1_hold():
    rows = json.loads(command(VERSION_1 / "toy.toml", "--check", "--format", "json").stdout)
    assert [row["status"] for row in rows] == ["holds"] * 6


def test_only_the_explicit_command_writes_pins(toy):
    pins = toy.with_suffix(".pins.json")
    before = pins.read_bytes()
    edit(toy, "parameters.wrong = 1", "parameters.wrong = 2")
    drift = "accuracy of Guess on toy.tsv drifted from 0.875 to 0.75 (pinned exactly)"
    assert drift in command(toy, "--check", status=1).stdout
    command(toy)
    assert pins.read_bytes() == before
    assert "changed from 0.875 to 0.75" in command(toy, "--update-pins").stdout
    assert json.loads(pins.read_text())["pins"]["toy.tsv"]["Guess"]["accuracy"] == 0.75
    command(toy, "--check")
    pins.unlink()
    assert "not pinned" in command(toy, "--check", status=1).stdout
    assert not pins.exists()


@pytest.mark.parametrize(("wrong", "status"), [(2, "holds"), (4, "drifted")])
def test_a_tolerance_is_a_score_or_two_rows_of_a_class(toy, wrong, status):
    edit(toy, "parameters.wrong = 1", f"parameters.wrong = {wrong}\ntolerance = 0.13")
    done = command(toy, "--check", "--format", "json", status=int(status == "drifted"))
    rows = [row for row in json.loads(done.stdout) if row["method"] == "Guess"]
    assert [(row["tolerance"], row["status"]) for row in rows] == [
        (0.13, status),
        (0.4, status),
        (0.4, status),
    ]


def test_the_cache_serves_a_rerun_but_never_the_check(toy, monkeypatch):
    reproduce(toy, ladders=False)
    stale = {"truth": aabench.load(toy.with_suffix(".tsv")).truth}
    stale |= {"predicted": ~stale["truth"], "scores": stale["truth"] * 1.0}
    get = Cache.get

    def spoilt(cache, section, key):
        found = get(cache, section, key)
        return stale if found and section == "predictions" else found

    monkeypatch.setattr(Cache, "get", spoilt)
    assert reproduce(toy, ladders=False).figures[2].measured == 0
    assert reproduce(toy, ladders=False, cache=False).figures[2].measured == 7 / 8
    command(toy, "--check")


def test_newer_or_ambiguous_pins_are_refused(toy):
    edit(toy.with_suffix(".pins.json"), '"version": 1', '"version": 2')
    with pytest.raises(InputError, match="needs a newer aabench"):
        command(toy, "--update-pins")
    edit(toy, 'method = "Composition"', 'method = "Guess"')
    with pytest.raises(InputError, match="two experiments"):
        command(toy, "--check")


def test_missing_data_is_named_and_fails_a_check_of_nothing(toy):
    plugin = toy.with_name("remote.py")
    plugin.write_text(
        "from aabench.errors import Unavailable\n"
        "def _fetch():\n    raise Unavailable('no route')\n"
        "def aabench_datasets():\n    return {'toy.tsv': _fetch}\n"
    )
    before = toy.with_suffix(".pins.json").read_bytes()
    for mode in ("--check", "--update-pins"):
        said = command(toy, mode, "--plugin", plugin, status=1).stderr
        assert "could not check toy.tsv: no route" in said and "nothing could be checked" in said
    assert toy.with_suffix(".pins.json").read_bytes() == before
    with pytest.raises(InputError, match="no data set is available"):
        command(toy, "--plugin", plugin)
    for need_data, outcome in ((False, pytest.skip), (True, pytest.fail)):
        test = aabench.claim_tests(toy, plugins=[PLUGIN, plugin], need_data=need_data)
        with pytest.raises(outcome.Exception, match="no route"):
            test(test.pytestmark[0].args[1][0])


def test_the_pytest_helper_fails_only_the_claim_that_drifted(toy):
    edit(toy, "parameters.wrong = 1", "parameters.wrong = 0")
    test = aabench.claim_tests(toy, plugins=PLUGIN)
    counts, guess, features = test.pytestmark[0].args[1]
    test(counts)
    test(features)
    with pytest.raises(pytest.fail.Exception, match=r"drifted from 0\.875 to 1 "):
        test(guess)

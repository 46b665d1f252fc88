import shlex
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import aabench
import synthetic
from aabench.cli import main
from aabench.reporting.study_file import read_study

PLUGIN = "def encode(sequence):\n    return [sequence.count(a) / len(sequence) for a in 'AGM']\n"
STUDY = """
title = "Mine"
plugins = ["mine.py"]
metrics = ["accuracy", "mcc"]
encoders = ["aac"]
classifiers = "mlknn"
protocols = ["kfold:folds=3"]
baselines = false
seed = 3

[[run]]
datasets = ["data/toy.tsv"]

[[run]]
datasets = { again = "data/toy.tsv" }
seed = 4
"""


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs a command line in this process, and gives its exit status, output and notices."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["aabench", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    (home / "data").mkdir()
    synthetic.write_table(synthetic.dataset(30), home / "data" / "toy.tsv")
    (home / "mine.py").write_text(PLUGIN)
    (home / "study.toml").write_text(STUDY)
    aabench.report(home / "study.toml", jobs=1)
    return home


@pytest.fixture
def home(original, tmp_path):
    return shutil.copytree(original, tmp_path / "moved")


@pytest.fixture
def no_run(monkeypatch):
    monkeypatch.setattr(aabench, "run", lambda *_, **__: pytest.fail("it ran"), raising=False)


def test_a_study_joins_its_runs(original):
    results = aabench.load_results(original / "study-report")
    assert [(t.dataset, t.seed) for t in results.trials] == [("toy", 3), ("again", 4)]
    assert set(results.table.encoder) == {"aac", "mine"}
    assert set(results.table.metric) == {"accuracy", "mcc"}
    assert shlex.split(results.verdicts[1].command) == [
        *["aabench", "run", "-d", "gneg-mploc", "--plugin", str(original / "mine.py")],
        *shlex.split("-p kfold:folds=3 -e aac -c mlknn -m accuracy -m mcc --seed 4"),
    ]


def test_saved_results_hold_no_sequence(original):
    with ZipFile(original / "study-report" / "results.npz") as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert b'"p29"' in stored
    assert not any(text[:20].encode() in stored for text in synthetic.dataset(30).sequences)


def test_check_passes_then_names_what_changed_and_writes_nothing(home, command):
    def files():
        return {file: file.stat().st_mtime_ns for file in home.rglob("*")}

    check = "report", home / "study.toml", "--check", "-j1"
    assert command(*check)[0] == 0
    scores = home / "study-report" / "scores.csv"
    start = "toy,aac,mlknn,kfold:folds=3,accuracy,"
    lines = scores.read_text().splitlines()
    scores.write_text("\n".join(f"{start}0.123,0,1" if start in line else line for line in lines))
    (home / "mine.py").write_text("def encode(sequence):\n    return [len(sequence)]\n")
    before = files()
    status, out, _ = command(*check)
    assert status == 1
    assert "toy, aac, mlknn, kfold:folds=3, accuracy: value was 0.123, now " in out
    assert "again, aac, mlknn, kfold:folds=3, accuracy: value" not in out
    assert "mine / mlknn: " in out and "of 30 predictions changed" in out
    assert files() == before


def test_a_redraw_needs_neither_data_nor_plugin(home, command, no_run):
    shutil.rmtree(home / "data")
    (home / "mine.py").unlink()
    assert command("report", home / "study-report", "-m", "macro_f1")[0] == 0
    assert ",macro_f1," in (home / "study-report" / "scores.csv").read_text()


def test_run_writes_a_report_and_keeps_the_verdict_out_of_csv(home, command, monkeypatch):
    monkeypatch.chdir(home)
    rows = (home / "data" / "toy.tsv").read_text().splitlines()
    folds = ["split", *["train"] * 21, *["test"] * 9]
    Path("own.tsv").write_text("".join(f"{row}\t{fold}\n" for row, fold in zip(rows, folds)))
    line = "run -d own.tsv -p split --plugin mine.py -e aac -c mlknn --format csv -j1 --out new"
    status, out, notices = command(*line.split())
    assert (status, out) == (0, Path("new/scores.csv").read_text())
    assert "Verdict: mine on own: not distinguishable" in notices
    assert "run -d gneg-mploc --plugin mine.py -e aac -c mlknn --format csv --jobs 1\n" in notices


@pytest.mark.parametrize(
    ("out", "message"),
    [("README.md", "not a folder"), ("README.md/deep", "not a folder"), (".", "replace README.md")],
)
def test_an_unusable_folder_is_refused_before_the_run(tmp_path, command, no_run, out, message):
    (tmp_path / "README.md").write_text("mine")
    status, _, notices = command("run", "--out", tmp_path / out)
    assert status == 2 and message in notices


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("encoder = ['aac']", "Did you mean encoders. Valid: datasets, "),
        ("[[run]]\ntitle = 'x'", "belongs above"),
        ("seed = 'one'", "seed: Expected `int`"),
        ("encoders = []", "encoders: Expected `array` of length >= 1"),
        ("datasets = [", "study.toml: "),
        ("datasets = 'sample'\n[[run]]\n[[run]]\nencoders = 'nope'", "unknown encoder 'nope'"),
        ("datasets = 'sample'\n[[run]]\n[[run]]", "sample is in 2 runs"),
        ("datasets = 'zd99'", "Did you mean zd98"),
        ("out = 'study.toml'", "not a folder"),
    ],
)
def test_a_bad_study_is_refused_before_any_run(tmp_path, no_run, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(aabench.InputError, match=message):
        aabench.report(tmp_path / "study.toml")


def test_a_check_needs_a_report(tmp_path, no_run):
    (tmp_path / "study.toml").write_text("")
    with pytest.raises(aabench.InputError, match="no saved results"):
        aabench.report(tmp_path / "study.toml", check=True)


def test_paths_start_at_the_study(tmp_path):
    (tmp_path / "f.csv").touch()
    (tmp_path / "d.fa").touch()
    (tmp_path / "s.toml").write_text(
        "\ufeffdatasets = ['ZD98', 'd.fa']\r\nlabels = 'l.csv'\r\nout = 'o'\r\n"
        "encoders = ['f.csv', 'aac+x:path=f.csv,w=0.5', 'aac']\r\n"
    )
    study = read_study(tmp_path / "s.toml")
    assert study.out == tmp_path / "o"
    assert study.runs == [
        {
            "datasets": ["ZD98", f"{tmp_path}/d.fa"],
            "labels": f"{tmp_path}/l.csv",
            "encoders": {
                "f.csv": f"{tmp_path}/f.csv",
                "aac+x:path=f.csv,w=0.5": f'aac+x:path="{tmp_path}/f.csv",w=0.5',
                "aac": "aac",
            },
        }
    ]


def test_the_committed_scores_are_those_of_the_saved_predictions():
    reports = Path(__file__).parents[2] / "reports"
    rescored = aabench.load_results(reports, ["accuracy", "absolute_true"]).render("csv")
    assert set(rescored.splitlines()) <= set((reports / "scores.csv").read_text().splitlines())
    assert {line.split(",")[0] for line in rescored.splitlines()[1:]} == {
        "zd98",
        "ch317",
        "virus-mploc",
    }

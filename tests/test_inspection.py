import csv
from dataclasses import replace

import pytest

import aabench
import synthetic
from aabench import Dataset, InputError, limits

A, B, C = synthetic.sequences(3, seed=1, lengths=(80, 80))
# Families: {a, copy, cousin}, {b, same} and {c}.
DATA = Dataset(
    "own",
    ["a", "copy", "cousin", "b", "same", "c"],
    [A, A, A[:70] + "XX", B, B, C + "W" * 20],
    [("x",), ("y",), ("x",), ("y", "<z>"), (), ("y",)],
    splits=["train", "test", "test", "train", "train", "test"],
)


def test_findings_worked_by_hand():
    found = aabench.inspect(DATA, jobs=1)
    assert found.summary == {
        "proteins": 6,
        "classes": 3,
        "unlabelled proteins": 1,
        "proteins with several labels": 1,
        "shortest length": 72,
        "median length": 80,
        "longest length": 100,
        "distinct sequences": 4,
        "duplicated sequences": 2,
        "sequences with conflicting labels": 1,
        "repeated ids": 0,
        "proteins with X, B, Z or J": 1,
        "families": 3,
        "largest family": 3,
        "proteins with no relative": 1,
    }
    assert found.classes == {
        "<z>": {"proteins": 1, "families": 1},
        "x": {"proteins": 2, "families": 1},
        "y": {"proteins": 3, "families": 3},
    }
    assert found.splits == {
        "train": {"proteins": 3},
        "test": {"proteins": 3, "with a copy in training": 1, "with a relative in training": 2},
    }
    assert (found.duplicates, found.conflicts) == ([[0, 1], [3, 4]], [[0, 1]])
    assert found.residues["X"] == 2
    assert found.residues["W"] == "".join(DATA.sequences).count("W")
    assert "can't be predicted: <z>, x." in " ".join(found.notes)


def test_each_fold_is_held_out_in_turn():
    found = aabench.inspect(replace(DATA, splits=list("112233")), jobs=1)
    related = [counts["with a relative in training"] for counts in found.splits.values()]
    assert related == [2, 2, 1]


def test_groups_replace_alignment():
    found = aabench.inspect(replace(DATA, groups=list("gghhhh")))
    assert found.families.tolist() == [0, 0, 1, 1, 1, 1]


def test_a_large_set_is_aligned_only_on_request(monkeypatch):
    monkeypatch.setattr(limits, "QUICK_ALIGNED_RESIDUES", 10)
    found = aabench.inspect(DATA)
    assert found.families is None
    assert found.splits["test"] == {"proteins": 3, "with a copy in training": 1}
    assert "too large to align" in repr(found)
    assert aabench.inspect(DATA, aligner="opal", jobs=1).summary["families"] == 3


def test_a_missing_residue_is_a_warning_sign_only_in_enough_residues():
    sequences = synthetic.sequences(25, lengths=(100, 100), letters=aabench.RESIDUES[:-1])
    assert "never occur: Y (a sign of a corrupt file)" in " ".join(aabench.inspect(sequences).notes)
    assert "by chance" in " ".join(aabench.inspect(sequences[:2]).notes)


@pytest.mark.parametrize("options", [{"aligner": "blast"}, {"identity": 30}])
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        aabench.inspect(DATA, **options)


def test_every_table_format_shows_the_conflict():
    found = aabench.inspect(DATA, jobs=1)
    for format in ("table", "markdown", "latex"):
        (line,) = [line for line in found.render(format).splitlines() if "a, copy" in line]
        assert "conflict" in line


def test_the_command_reads_unlabelled_standard_input(cli):
    done = cli("inspect", "-", "--format", "csv", "-j", 1, input=f">a\n{A}U\n>b\n{A}C\n")
    rows = list(csv.reader(done.stdout.splitlines()))
    assert ["summary", "stdin", "unlabelled proteins", "2"] in rows
    assert ["duplicate", "b", "set", "1"] in rows
    assert "1 with U read as C" in done.stdout


def test_results_are_utf8_in_any_locale(cli, tmp_path):
    (tmp_path / "data.csv").write_text("id,label,sequence\na,核,MKTW\nb,é,MKLW\n", "utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = cli("inspect", tmp_path / "data.csv", env=ascii_only, encoding="utf-8")
    assert "核" in done.stdout

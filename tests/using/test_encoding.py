import csv
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_svmlight_file

import aabench
import synthetic
from aabench import InputError
from aabench.errors import TaskFailed
from aabench.using import fitting, spilling, writers

DATA = synthetic.dataset(30)
SMALL_DICTIONARY = "sparse-aac:atoms=6,iterations=2,window=10"


@pytest.fixture
def table(tmp_path):
    return synthetic.write_table(DATA, tmp_path / "proteins.tsv")


def read_npz(path):
    with np.load(path, allow_pickle=False) as file:
        return pd.DataFrame(file["features"], file["ids"], file["names"])


def read_text(path, separator):
    return pd.read_csv(path, sep=separator, index_col="id", dtype=str).map(float)


READERS = {
    "csv": lambda path: read_text(path, ","),
    "TSV": lambda path: read_text(path, "\t"),
    "parquet": lambda path: pd.read_parquet(path).set_index("id"),
    "npz": read_npz,
}


def test_csv_is_worked_by_hand(capfd):
    aabench.encode({"p": "AACX", "q": "y"}, "aac", "-")
    assert capfd.readouterr().out.splitlines() == [
        "id," + ",".join("ACDEFGHIKLMNPQRSTVWY"),
        "p,0.6666666666666666,0.3333333333333333" + ",0.0" * 18,
        "q" + ",0.0" * 19 + ",1.0",
    ]


@pytest.mark.parametrize("suffix", READERS)
def test_every_format_holds_the_exact_features_and_works_as_an_encoder(
    suffix, table, tmp_path, monkeypatch
):
    monkeypatch.setattr(fitting, "BATCH_VALUES", 200)
    monkeypatch.setattr(writers, "ROW_GROUP_VALUES", 500)
    path, encoder = tmp_path / f"out.{suffix}", aabench.encoder("pseaac")
    aabench.encode(table, "pseaac", path)
    for found in READERS[suffix](path), aabench.encode(table, str(path)):
        assert list(found.index) == DATA.ids
        assert list(found.columns) == list(encoder.get_feature_names_out())
        assert np.array_equal(found, encoder.transform(DATA.sequences))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.sampled_from(["f4", "f8"]).flatmap(lambda kind: arrays(kind, (2, 3))),
    st.lists(st.text("a,\t\"'\n é", min_size=1), min_size=2, max_size=2),
    st.sampled_from([("csv", ","), ("tsv", "\t")]),
)
def test_text_gives_back_any_id_and_any_float(values, ids, form):
    file = io.BytesIO()
    writers.WRITERS[form[0]](file, [writers.Rows({"id": ids}, ["x", "y,", '"z'], values)])
    text = io.StringIO(file.getvalue().decode(), newline="")
    header, *rows = csv.reader(text, delimiter=form[1])
    assert (header, [row[0] for row in rows]) == (["id", "x", "y,", '"z'], ids)
    found = np.array([list(map(float, row[1:])) for row in rows]).astype(values.dtype)
    assert np.array_equal(found, values, equal_nan=True)


def test_formulas_stay_text_and_are_found_again(tmp_path):
    proteins, path = {"=1+1": "ACD", "-x": "WW", "007": "KL", "NA": "M"}, tmp_path / "out.csv"
    aabench.encode(proteins, "aac", path)
    ids = [line.split(",")[0] for line in path.read_text().splitlines()]
    assert ids == ["id", "'=1+1", "'-x", "007", "NA"]
    assert aabench.encode(proteins, str(path)).equals(aabench.encode(proteins, "aac"))


@pytest.mark.parametrize(
    ("labels", "targets"),
    [
        (["b", "a", "b;a", ""], [(2,), (1,), (1, 2), (0,)]),
        (["1", "-1", "1", "1"], [(1,), (-1,), (1,), (1,)]),
        (["1", "0", "", "0"], [(1,), (0,), (-1,), (0,)]),
    ],
)
def test_libsvm_reads_back_in_scikit_learn(labels, targets, tmp_path):
    sequences, path = ["ACDA", "X", "YY", "WA"], tmp_path / "out.libsvm"
    aabench.encode(pd.DataFrame({"sequence": sequences, "label": labels}), "aac", path)
    X, y = load_svmlight_file(path, n_features=20, multilabel=True, zero_based=False)
    assert y == targets
    assert np.array_equal(X.toarray(), aabench.encoder("aac").transform(sequences))


def test_joined_encoders_are_plain_columns(capsys):
    parts = [aabench.encoder(name).transform(DATA.sequences) for name in ("aac", "dipeptide")]
    features = aabench.encode(DATA, "aac+dipeptide")
    assert np.array_equal(features, np.hstack(parts))
    assert list(features.columns[[0, 20]]) == ["aac.A", "dipeptide.AA"]
    assert "leak" not in capsys.readouterr().err


def test_a_batch_is_bounded_by_values(monkeypatch):
    monkeypatch.setattr(fitting, "BATCH_VALUES", 2000)
    parts = list(fitting.encoded(aabench.encoder("dipeptide"), "dipeptide", [DATA]))
    assert [len(part) for part, _ in parts] == [8, 5, 5, 5, 5, 2]


def test_a_learning_encoder_is_fitted_on_the_input_and_says_so(table, capsys):
    expected = aabench.encoder("r-aac").fit(DATA.sequences, DATA.y).transform(DATA.sequences)
    assert np.array_equal(aabench.encode(table, "r-aac"), expected)
    assert "fitted on 30 of these proteins and their labels" in capsys.readouterr().err
    with pytest.raises(InputError, match="needs labels"):
        aabench.encode(DATA.sequences, "r-aac")


class Remembers(aabench.Encoder):
    def fit(self, X, y=None):
        self.seen_ = set(X)
        return self

    def transform(self, X):
        return [[sequence in self.seen_] for sequence in X]


def test_the_sample_is_bounded_and_seeded_and_holds_no_test_row(monkeypatch):
    monkeypatch.setattr(spilling, "SAMPLE_ROWS", 7)
    monkeypatch.setattr(spilling, "BATCH_ROWS", 4)
    frame = pd.DataFrame({"sequence": DATA.sequences, "split": ["test"] * 10 + ["train"] * 20})
    first, again, other = (aabench.encode(frame, Remembers, seed=seed).f1 for seed in (0, 0, 1))
    assert (len(first), first.sum(), first.iloc[:10].sum()) == (30, 7, 0)
    assert first.equals(again) and not first.equals(other)
    monkeypatch.setattr(spilling, "SAMPLE_RESIDUES", 220)  # two or three of these proteins
    assert aabench.encode(frame, Remembers).f1.sum() in (2, 3)


def test_a_model_gives_its_own_features(tmp_path):
    model = aabench.train(DATA, SMALL_DICTIONARY, "knn:k=1", tmp_path / "model")
    new = synthetic.sequences(4)
    features = aabench.encode(new, model=tmp_path / "model")
    assert np.array_equal(features, model.encoder.transform(new))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["aac", "out.xlsx"], {}, r"can't write a \.xlsx file"),
        (["aac", "out"], {"format": "cvs"}, "Did you mean csv"),
        (["aac", "."], {}, "is a folder"),
        (["aac", "proteins.tsv/out.csv"], {}, "can't write"),
        (["aac", "./proteins.tsv"], {}, "is an input"),
        (["aac", "link.tsv"], {}, "is an input"),
        (["pseaac:lam=1|2"], {}, "is a sweep"),
        ([], {}, "name an encoder"),
        (["aac"], {"model": "model"}, "not both"),
    ],
)
def test_bad_usage_is_refused(arguments, options, message, table, monkeypatch):
    monkeypatch.chdir(table.parent)
    table.with_name("link.tsv").symlink_to(table)
    before = table.read_bytes()
    with pytest.raises(InputError, match=message):
        aabench.encode(table, *arguments, **options)
    assert table.read_bytes() == before


def test_too_many_parquet_chunks_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "ROW_GROUP_ROWS", 9)
    monkeypatch.setattr(writers, "MAX_COLUMN_CHUNKS", 30)
    with pytest.raises(InputError, match="Write NPZ"):
        aabench.encode(DATA, "aac", tmp_path / "out.parquet")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", writers.WRITERS)
def test_a_late_failure_leaves_the_old_file(format, tmp_path):
    def fails_late(sequence):
        return [1 / (sequence != DATA.sequences[-1])]

    path = tmp_path / "out"
    path.write_text("precious")
    with pytest.raises(TaskFailed, match=r"ZeroDivisionError.*test_encoding.py, line"):
        aabench.encode(DATA, fails_late, path, format=format)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_what_a_plugin_prints_stays_out_of_the_features(capfd):
    aabench.encode(["ACD"], lambda sequence: print("hello") or {"n": len(sequence)}, "-")
    assert capfd.readouterr().out == "id,n\n1,3.0\n"


def test_standard_input_may_feed_a_learning_encoder_and_a_closed_pipe_is_no_error(table):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "aabench", "encode", "-", "-e", SMALL_DICTIONARY]
    done = subprocess.run(
        command, input=table.read_bytes(), stdout=writer, stderr=subprocess.PIPE, check=True
    )
    os.close(writer)
    (notice,) = done.stderr.decode().splitlines()
    assert "fitted on 30 of these proteins" in notice

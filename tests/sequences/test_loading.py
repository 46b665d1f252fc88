import gzip
import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import aabench
import synthetic
from aabench import InputError, limits
from aabench.registry import Registry
from aabench.sequences import loading
from aabench.sequences.loading import stream
from aabench.sequences.reading import sources


def write(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return folder


def as_stdin(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))


def test_a_registered_set_ignores_reading_options():
    assert aabench.load("SAMPLE", label_column="other").digest == aabench.load("sample").digest


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'sampel'\. Did you mean sample"):
        aabench.load("sampel")


def test_a_folder_with_a_file_for_each_class(tmp_path):
    write(tmp_path, nucleus_fa=">a\nMKV\n>b\nMEL\n", README_md="Hello", _hidden="x")
    (tmp_path / "cell wall.v2.fasta.gz").write_bytes(gzip.compress(b">b\nmel\n>c\nMWY\n"))
    data = aabench.load(tmp_path)
    assert dict(zip(data.ids, data.labels)) == {
        "a": ("nucleus",),
        "b": ("cell wall.v2", "nucleus"),
        "c": ("cell wall.v2",),
    }
    write(tmp_path, other=">a\nMFF\n")
    with pytest.raises(InputError, match=r"record 1 of .*nucleus\.fa and record 1 of .*other"):
        aabench.load(tmp_path)


def test_a_folder_of_train_and_test_files(tmp_path):
    write(tmp_path, train_csv="seq,y\nMKV,a\nMEL,b\n", test_csv="seq,y\nMWY,a\n")
    data = aabench.load(tmp_path)
    assert data.ids == ["test/1", "train/1", "train/2"]
    assert (data.labels, data.splits) == ([("a",), ("a",), ("b",)], ["test", "train", "train"])


def test_folders_that_are_refused(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        aabench.load(tmp_path)
    (tmp_path / "inner").mkdir()
    with pytest.raises(InputError, match="holds the folder inner"):
        aabench.load(tmp_path)


def test_a_row_for_each_label(tmp_path):
    write(tmp_path, a_csv="id,sequence,label\na,MKV,x\nb,MEL,x\na,MKV,y\nb,MEL,x\nc,MKV,z\n")
    data = aabench.load(tmp_path / "a.csv")
    assert (data.ids, data.labels) == (list("abbc"), [("x", "y"), ("x",), ("x",), ("z",)])


def test_standard_input(monkeypatch):
    as_stdin(monkeypatch, gzip.compress(b">a TARGET=x\nMKV\n"))
    data = aabench.load("-")
    assert (data.name, data.ids, data.labels) == ("stdin", ["a"], [("x",)])
    monkeypatch.setattr(limits, "MAX_INPUT_BYTES", 100)
    as_stdin(monkeypatch, b">a\n" + b"M" * 200)
    with pytest.raises(InputError, match="standard input holds more than 100 bytes"):
        aabench.load("-")


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ([1, 0], [("1",), ("0",)]),
        ([1.0, np.nan], [("1",), ()]),
        (pd.array([2, None], "Int64"), [("2",), ()]),
        ([True, False], [("True",), ("False",)]),
        (pd.Categorical(["a", None]), [("a",), ()]),
        ([["a;b", 'it\'s "c"'], []], [("a;b", 'it\'s "c"'), ()]),
        ([np.array([3, 4]), {5}], [("3", "4"), ("5",)]),
    ],
    ids=range(7),
)
def test_labels_in_a_dataframe(cells, labels):
    assert aabench.load(pd.DataFrame({"Sequence": ["MKV", "MEL"], "Label": cells})).labels == labels


def test_ids_in_a_dataframe():
    frame = pd.DataFrame({"sequence": ["MKV", "MEL"], "gene": ["007", "NA"]})
    assert aabench.load(frame).ids == ["0", "1"]
    assert aabench.load(frame.set_index("gene")).ids == ["007", "NA"]
    assert aabench.load(frame.set_index("gene", drop=False)).ids == ["007", "NA"]
    assert aabench.load(frame.set_axis(["a", "b"])).ids == ["a", "b"]
    assert aabench.load(frame.set_axis([0, 0])).ids == ["1", "2"]
    assert aabench.load(frame.assign(id=[7, 8])).ids == ["7", "8"]
    assert aabench.load(frame.set_index("sequence"), id_column="gene").sequences == ["MKV", "MEL"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"sequence": ["MKV", None]}), "row 2 .* is empty"),
        (pd.DataFrame({"sequence": []}), "is empty"),
        ([], "is empty"),
        (["MKV", None], "record 2 .* is empty"),
        (5, "expected a name"),
    ],
    ids=range(5),
)
def test_objects_that_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        aabench.load(data)


def test_awkward_proteins_run(tmp_path, capsys):
    data = synthetic.dataset(count=16, classes=2)
    path = synthetic.write_table(data, tmp_path / "own.tsv")
    with path.open("a") as file:
        file.write("one\tclass0\tM\nseven\tclass1\tMKVLAWY\nodd\tclass0\tMXKUVLEEW*\n")
        file.write(f"copy\tclass0\t{data.sequences[0]}\nlone\trare\tMWWFY\nblank\t\tMKEEL\n")
    results = aabench.run(path, "pseaac:lam=30", "mlknn", "jackknife", baselines=False, jobs=1)
    assert not results.failures
    assert len(results.trials[0].ids) == 21
    notices = capsys.readouterr().err
    assert notices.count("the sequence rules touched 1 of 22") == 1
    assert "left out 1 of 22 rows that have no label" in notices


def test_one_class_is_refused_for_a_run():
    with pytest.raises(InputError, match="only the class 'a'"):
        aabench.run(pd.DataFrame({"sequence": ["MKV", "MEL"], "label": ["a", "A"]}), "aac")


def test_every_kind_of_data_streams_alike(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sources, "BLOCK", 300)
    sequences = synthetic.sequences(50, lengths=(30, 60))
    given = {str(row + 1): text.lower() for row, text in enumerate(sequences)}
    frame = pd.DataFrame({"id": list(given), "sequence": list(given.values())})
    frame.assign(split="?").to_csv(tmp_path / "a.csv", index=False)
    write(tmp_path, a_fa="".join(f">{name}\n{text}\n" for name, text in given.items()))
    records = (SeqRecord(Seq(text), name) for name, text in given.items())
    kinds = [given, list(given.values()), frame, records, aabench.load(given)]
    for data in [*kinds, tmp_path / "a.csv", tmp_path / "a.fa"]:
        batches = list(stream(data, Registry(), residues=500))
        assert [name for batch in batches for name in batch.ids] == list(given)
        assert [text for batch in batches for text in batch.sequences] == sequences
        assert all(500 <= sum(map(len, batch.sequences)) < 560 for batch in batches[:-1])
        assert capsys.readouterr().err.count("touched 50 of 50") == 1


def test_batches_have_a_bounded_number_of_rows(monkeypatch):
    monkeypatch.setattr(loading, "BATCH_ROWS", 4)
    assert list(map(len, stream(["MK"] * 10, Registry()))) == [4, 4, 2]


def test_a_stream_finds_an_id_reused_far_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK", 50)
    write(tmp_path, a="".join(f">p{row}\nMKV\n" for row in range(99)) + ">p1\nMKV\n>p2\nMEL\n")
    with pytest.raises(InputError, match=r"'p2' has different .* record 3 of .* record 101 of"):
        list(stream(tmp_path / "a", Registry(), residues=10))


@pytest.mark.parametrize(("header", "record"), [("", ">p{}\n{}\n"), ("id,seq\n", '"p{}",{}\n')])
def test_a_stream_holds_little_and_has_no_size_limit(tmp_path, monkeypatch, header, record):
    monkeypatch.setattr(limits, "MAX_INPUT_BYTES", 1000)
    write(tmp_path, a=header + "".join(record.format(row, "MKVL" * 250) for row in range(16_000)))
    batches = stream(tmp_path / "a", Registry(), residues=100_000)
    tracemalloc.start()
    try:
        assert sum(map(len, batches)) == 16_000
        assert tracemalloc.get_traced_memory()[1] < 8_000_000  # half of the file
    finally:
        tracemalloc.stop()

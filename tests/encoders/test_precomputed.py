import h5py
import numpy as np
import pandas as pd
import pytest

import aabench
import synthetic
from aabench import InputError
from aabench_plugins.encoders import precomputed
from own_files import edit, write

IDS = ["007", "NA", "sp|P1|A/2"]
VALUES = np.array([[1.5, -2], [0.25, 1e-3], [3, 4]])
FRAME = pd.DataFrame(VALUES, index=IDS, columns=["x", "y"])


def read(path, ids=IDS):
    encoder = aabench.encoder(str(path))
    return encoder.transform(["A"] * len(ids), ids=ids), list(encoder.get_feature_names_out())


def hdf5(path, arrays, named=False):
    with h5py.File(path, "w") as file:
        for number, (name, array) in enumerate(arrays):
            dataset = file.create_dataset(str(number) if named else name, data=array)
            dataset.attrs.update({"original_id": name} if named else {})


def table(text):
    return lambda path: path.write_bytes(text.encode())


PER_RESIDUE = [np.array([row - 1, row + 1, row]) for row in VALUES]
WRITERS = {
    "index.csv": FRAME.to_csv,
    "tabs.txt": lambda p: FRAME.to_csv(p, sep="\t", index_label="Protein"),
    "zipped.csv.gz": FRAME.to_csv,
    "row-numbers.csv": FRAME.reset_index(names="ID").to_csv,
    "id-last.csv": lambda p: FRAME.assign(id=IDS).to_csv(p, index=False),
    "labelled.csv": FRAME.assign(Label=[0, 1, 1], sequence="ACD").to_csv,
    "noted.csv": FRAME.assign(note=["a kinase", "", "B12"]).to_csv,
    "commas.csv": lambda p: FRAME.to_csv(p, sep=";", decimal=","),
    "book.xlsx": FRAME.to_excel,
    "repeats.csv": pd.concat([FRAME, FRAME]).to_csv,
    "messy.csv": table("\ufeffMine\r\n\r\nid,x,y,\r\n,m,s,\r\n 007 ,1.5,-2,\r\n,,,\r\n"
                       "NA,.25,1E-3,\r\nsp|P1|A/2,3,4,\r\nunused,,,"),
    "index.parquet": FRAME.to_parquet,
    "column.PARQUET": FRAME.reset_index(names="id").to_parquet,
    "matrix.npz": lambda p: np.savez(p, ids=IDS, features=VALUES, names=["x", "y"]),
}  # fmt: skip
UNNAMED_WRITERS = {
    "bare.csv": lambda p: FRAME.to_csv(p, header=False),
    "bytes.npz": lambda p: np.savez(p, ids=np.array(IDS, "S"), features=VALUES),
    "keyed.npz": lambda p: np.savez(p, **dict(zip(IDS, VALUES))),
    "residues.npz": lambda p: np.savez_compressed(p, **dict(zip(IDS, PER_RESIDUE))),
    "keyed.h5": lambda p: hdf5(p, zip(IDS, VALUES)),
    "original-ids.hdf5": lambda p: hdf5(p, zip(IDS, VALUES), named=True),
    "residues.h5": lambda p: hdf5(p, zip(IDS, PER_RESIDUE), named=True),
}


@pytest.mark.parametrize("name", WRITERS | UNNAMED_WRITERS)
def test_every_form_gives_the_same_features(tmp_path, name):
    (WRITERS | UNNAMED_WRITERS)[name](tmp_path / name)
    features, names = read(tmp_path / name, [IDS[2], IDS[0], IDS[1], IDS[0]])
    np.testing.assert_allclose(features, VALUES[[2, 0, 1, 0]], rtol=1e-12)
    assert names == (["x", "y"] if name in WRITERS else ["f1", "f2"])


def test_numbered_columns_are_a_header_and_vectors_may_fill_one_cell(tmp_path):
    text = "protein,0,1,2\na,5,6,7\n"
    assert read(write(tmp_path / "f.csv", text), ["a"])[1] == ["0", "1", "2"]
    pd.DataFrame({"id": IDS, "e": list(VALUES)}).to_parquet(tmp_path / "f.parquet")
    features, names = read(tmp_path / "f.parquet")
    assert (features == VALUES).all() and names == ["e1", "e2"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "npz", "parquet"])
def test_what_encode_writes_comes_back(tmp_path, suffix):
    ids, sequences = ["=x", "007", "NA", "007"], ["ACD", "MKKL", "WWY", "MKKL"]
    data = aabench.Dataset("some", ids, sequences, [()] * 4)
    aabench.encode(data, "aac", tmp_path / f"f.{suffix}")
    features, names = read(tmp_path / f"f.{suffix}", ids)
    np.testing.assert_array_equal(features, aabench.encoder("aac").transform(sequences))
    assert names == list(aabench.RESIDUES)


@pytest.mark.parametrize(
    ("name", "writer", "message"),
    [
        ("f.csv", table(""), "empty"),
        ("f.csv", table("id,x\n"), "holds no features"),
        ("f.csv", table("id,label\na,1\n"), "holds no features"),
        ("f.csv", table("id,x\na,high\nb,2\n"), "x of a is 'high', not a plain number"),
        ("f.csv", table("id,x,y\na,1,\nb,1,2\n"), "y of a is empty"),
        ("f.csv", table("id,x\na,1\nb,2\na,1.01\n"), "lists a more than once"),
        ("f.csv", table('id,x\na,"1,234"\nb,2\n'), "decimals or thousands"),
        ("f.csv", table("id;x\na;1,5\nb;2.500\n"), "decimals or thousands"),
        (
            "f.csv",
            table("id,x\nA,1\nB,2\n"),
            "no features for 2 of 2 ids: a, b. Its own ids are 'A'",
        ),
        ("f.npz", table("text"), "can't read the features in"),
        ("f.h5", table("text"), "can't read the features in"),
        ("f.parquet", table("text"), "can't read the features in"),
        ("f.npy", lambda p: np.save(p, VALUES), "with their ids"),
        ("f.npz", lambda p: np.savez(p, ids=["a"], features=VALUES), "1 ids, but features"),
        ("f.npz", lambda p: np.savez(p, a=np.array([{}])), "Object arrays cannot be loaded"),
        ("f.npz", lambda p: np.savez(p, a=["x"]), "other than numbers"),
        ("f.npz", lambda p: np.savez(p, a=[1, 2], b=[1]), "a has 2 features, but b 1"),
        ("f.h5", lambda p: hdf5(p, [("a", np.ones((2, 2, 2)))]), r"shape \(2, 2, 2\)"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, writer, message):
    writer(tmp_path / name)
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path / name, ["a", "b"])
    assert name in str(caught.value)


def test_words_and_signs_that_are_numbers(tmp_path):
    path = write(tmp_path / "f.csv", "id,x,y\na,True,\N{MINUS SIGN}2\nb,FALSE,3\n")
    encoder = aabench.encoder("precomputed", path=path)
    assert encoder.transform(["A", "A"], ids=["a", "b"]).tolist() == [[1, -2], [0, 3]]


def test_many_missing_ids_are_counted(tmp_path):
    with pytest.raises(InputError, match=r"for 24 of 25 ids: p1, p2, .* p10 and 14 more"):
        read(write(tmp_path / "f.csv", "id,x\np0,1\n"), [f"p{row}" for row in range(25)])


def test_a_file_is_read_once_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(precomputed, "SETTLED_NS", 0)
    path = write(tmp_path / "f.csv", "id,x\na,1\n")
    before = precomputed._remembered.cache_info().misses
    assert read(path, ["a"])[0] == read(path, ["a"])[0] == 1
    assert precomputed._remembered.cache_info().misses == before + 1
    write(tmp_path / "g.csv", "id,x\na,2\n").replace(path)
    assert read(path, ["a"])[0] == 2


def test_the_board_marks_them_and_follows_an_edit(tmp_path):
    data = synthetic.dataset(24)
    rows = "".join(f"{name},{label}\n" for name, label in zip(data.ids, data.y))
    path = write(tmp_path / "features.csv", "id,x\n" + rows)

    def run():
        return aabench.run(data, str(path), "mlknn", "kfold", "accuracy", baselines=False, jobs=1)

    results = run()
    assert results.table.value.tolist() == [1]
    assert "not checked for leakage" in " ".join(results.render().split())
    edit(path, ",1\n", ",0\n")
    assert run().table.value[0] < 0.8
    edit(path, "p3,", "q3,")
    assert "no features for 1 of 24 ids: p3" in run().failures[0][1].error

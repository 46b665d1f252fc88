import pandas as pd
import pytest

import aabench
from aabench import InputError
from aabench.sequences.reading.labels import parse_labels
from aabench.sequences.reading.uniprot import locations

SEQUENCES = {"sp|P01308|INS_HUMAN": "MKV", "P2": "MEL", "007": "MWY"}


def parsed(*cells, separator=None):
    return ["+".join(labels) for labels in parse_labels("file", cells, separator)[0]]


def test_spellings_of_a_label_take_the_commonest():
    labels, notes = parse_labels("file", ["NUCLEUS", " Nucleus", "Nucleus; nucleus.", ""], None)
    assert labels == [("Nucleus",)] * 3 + [()]
    assert "'NUCLEUS' as 'Nucleus'" in notes[0]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["a;b", "c"], ["a+b", "c"]),
        (["a|b", "A", "c|d"], ["a+b", "a", "c+d"]),
        (["a|b", "c"], ["a|b", "c"]),
        (["a, b", "a", "b"], ["a+b", "a", "b"]),
        (["Lyases, other", "c"], ["Lyases, other", "c"]),
        (["['a', \"b's\"]", "[]", "[1, 2]"], ["a+b's", "", "1+2"]),
        (["[0, 1, 1]", "[1, 0, 0]"], ["1+2", "0"]),
        (
            ["<script>", "=1+1", "50%_x", "[x]", "[007]"],
            ["<script>", "=1+1", "50%_x", "[x]", "[007]"],
        ),
    ],
)
def test_joined_labels(cells, labels):
    assert parsed(*cells) == labels


def test_a_doubtful_comma_is_for_the_user_to_settle():
    cells = ("Nucleus, nucleolus", "Nucleus")
    with pytest.raises(InputError, match=r"'Nucleus, nucleolus' is one label.* --label-separator"):
        parsed(*cells)
    assert parsed(*cells, separator=",") == ["Nucleus+nucleolus", "Nucleus"]
    assert parsed(*cells, "a;b", separator="none") == [*cells, "a;b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Nucleus, nucleolus {ECO:0000269|PubMed:1, ECO:0000305}. Cytoplasm. Note=Shuttles."
            " Secreted in vitro: rarely. {ECO:0000250}.",
            ["Nucleus", "Cytoplasm"],
        ),
        (
            "Mitochondrion inner membrane; Single-pass membrane protein; Matrix side.",
            ["Mitochondrion"],
        ),
        (
            "[Isoform 1.2]: Apical cell membrane.; SUBCELLULAR LOCATION: [Chain]: Early endosome.",
            ["Cell membrane", "Endosome"],
        ),
        ("Host Golgi apparatus membrane. Host nucleus.", ["Host Golgi apparatus", "Host nucleus"]),
        ("Cell outer membrane. Membrane.", ["Cell outer membrane", "Membrane"]),
        ("Note=Unknown.", []),
    ],
    ids=range(6),
)
def test_uniprot_locations(text, expected):
    assert locations(f"SUBCELLULAR LOCATION: {text}") == expected


@pytest.mark.parametrize(
    "text",
    [
        "id,label\nP01308,a;b\nP2,b\n007,NA\n",
        "Labels\n\nEntry\tLocation\tMass\nP2\tb\t1\nINS_HUMAN\ta|b\t2\n007\tNA\t3\n",
        "sp|P01308|INS_HUMAN;a\ntr|P2|X_YEAST;b\nsp|P01308|INS_HUMAN;b\n>007 third;NA\n",
        "where,prot\na;b,P01308\nb,P2\nNA,007\n",
        ",prot,where\n0,P01308,a;b\n1,P2,b\n2,007,NA\n",
    ],
    ids=range(5),
)
def test_a_table_of_labels(tmp_path, text):
    (tmp_path / "labels").write_text(text)
    data = aabench.load(SEQUENCES, labels=str(tmp_path / "labels"))
    assert (data.labels, data.notes) == ([("a", "b"), ("b",), ("NA",)], ())


def test_ids_without_a_partner_are_named():
    table = pd.DataFrame(
        {"id": ["P2", "007", "7"], "y": [1, 0, 0], "split": ["train", "test", "test"], "group": "g"}
    )
    data = aabench.load(SEQUENCES, labels=table)
    assert data.labels == [(), ("1",), ("0",)]
    assert (data.splits[1:], data.groups[1:]) == (["train", "test"], ["g", "g"])
    assert data.notes[0].endswith("not in the labels: sp|P01308|INS_HUMAN")
    assert data.notes[1].endswith("have no sequence: 7")


def test_labels_as_python_objects():
    expected = [("a", "b"), (), ("1",)]
    assert aabench.load(SEQUENCES, labels={"P01308": ["a", "b"], "007": 1}).labels == expected
    assert aabench.load(SEQUENCES, labels=[{"b", "a"}, None, 1.0]).labels == expected
    assert aabench.load(SEQUENCES, labels=pd.Series(["a;b", None, 1])).labels == expected


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"q": "a"}, r"no id in the labels \(q\) matches"),
        (["a"], "3 sequences, but 1 labels"),
        ("no/such/file", "can't read no/such/file"),
        ({"sp|P2|A": "a", "tr|P2|B": "b"}, "all match the id 'P2'"),
        (pd.DataFrame({"id": ["P2"], "a": [1], "b": [2]}), "--label-column"),
        (
            pd.DataFrame({"id": "P2", "y": ["a", "b"], "split": ["train", "test"]}),
            "'train' and 'test'",
        ),
    ],
    ids=range(6),
)
def test_refusals(labels, message):
    with pytest.raises(InputError, match=message):
        aabench.load(SEQUENCES, labels=labels)

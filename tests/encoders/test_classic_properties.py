from pathlib import Path

import numpy as np
import pytest
from Bio.SeqUtils import seq3

import aabench
from aabench import RESIDUES, InputError
from aabench_plugins import properties

TABLE = {"size": [n * n / 4 for n in range(20)], "lean": [n % 7 - 2.5 for n in range(20)]}
ROWS = [["residue", *TABLE], *([r, str(a), str(b)] for r, a, b in zip(RESIDUES, *TABLE.values()))]


def text(rows=ROWS, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode())
    return aabench.encoder("moran", properties=str(path)).properties


SAME = {
    "plain": text(),
    "transposed": text(zip(*ROWS), "\t"),
    "windows": "\ufeff" + text().replace("\n", "\r\n"),
    "decimal commas": text(separator=";").replace(".", ","),
    "title and gaps": "My scales\n\n" + text().replace("\nG", "\n,,\nG"),
    "reordered, lower case": text([ROWS[0], *reversed(ROWS[1:])]).lower(),
    "three letters": text([ROWS[0], *([seq3(row[0]), *row[1:]] for row in ROWS[1:])]),
    "residues last": text([*row[1:], row[0]] for row in ROWS),
    "row numbers": text([str(n - 1) if n else "", *row] for n, row in enumerate(ROWS)),
    "remarks": text([*row, "checked"] for row in ROWS),
    "other rows": text() + "X,0,0\nTotal,617.5,7\n",
    "transposed total": text([*zip(*ROWS), ["Total", *map(str, range(5, 25))]]),
    "typeset minus": text().replace("-", "\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAME[form]) == TABLE


def test_a_table_needs_no_header(tmp_path):
    assert list(read(tmp_path, text(ROWS[1:])).values()) == list(TABLE.values())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (text(ROWS[:-1]), "lacks the residues Y"),
        (text([*ROWS, ROWS[2]]), "C more than once"),
        (text().replace("lean", "size"), "two properties named 'size'"),
        (text().replace("C,0.25", "C,n/a"), "size has 'n/a' for C"),
        (text().replace("C,0.25", "C,"), "size has '' for C"),
        (text().replace("C,0.25", "C,inf"), "20 finite values"),
        (text().replace("C,0.25", "C,1e200"), "too large"),
        (text(([r, "1,250" if r == "A" else "3"] for r in RESIDUES), ";"), "ambiguous"),
        (text([r, "1"] for r in RESIDUES), "not all equal"),
    ],
    ids=range(10),
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["wang2017", "aaindex8", "residues"])
def test_a_copy_of_a_shipped_table_reads_the_same(tmp_path, name):
    content = Path(properties.__file__).with_name(f"{name}.tsv").read_text()
    assert read(tmp_path, content) == properties.shipped(name)


@pytest.mark.parametrize("name", ["pseaac", "apseaac", "geary"])
def test_an_encoder_outlives_its_table_file(tmp_path, name):
    path = tmp_path / "table.csv"
    path.write_text(text())
    encoder = aabench.encoder(f"{name}:properties={path}")
    path.unlink()
    expected = aabench.encoder(name, properties=TABLE).transform(["MKVLAAG"])
    assert np.array_equal(encoder.transform(["MKVLAAG"]), expected)

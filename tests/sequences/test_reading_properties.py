"""Any input gives a data set or an input error."""

import csv
import gzip
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aabench import InputError
from aabench.registry import Registry
from aabench.sequences.alphabet import clean
from aabench.sequences.loading import resolve, stream
from aabench.sequences.reading.options import Reading
from aabench.sequences.reading.tables import read_rows

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)
registry = cache(Registry)

STARTS = [
    ">a|1|training\n",
    ">a\n",
    "id,sequence,label,split,group\n",
    "a\tMKV\n",
    "id;label\n",
    "",
]
PIECES = [
    *"\n\n\n\r,,,;\t|\"'>#*-= é\0\ufeff\x1c\x85",
    *("MKV", "MKV", "a", "NA", "1", "test", "val", "id", "sequence", "label", "\n>b", "[1]"),
    *(" TARGET=", " SET=", "SUBCELLULAR LOCATION:", "sp|"),
]
texts = st.builds(
    lambda start, pieces: (start + "".join(pieces)).encode(),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES), max_size=25),
)
magic = st.sampled_from([b"", b"\x1f\x8b\x08", b"BZh91", b"\xfd7zXZ\0", b"PK\x03\x04"])
contents = texts | texts.map(gzip.compress) | st.builds(bytes.__add__, magic, st.binary())


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


@quick
@given(content=contents)
def test_any_file(path, content):
    path.write_bytes(content)
    with suppress(InputError):
        assert len({len(row) for row in read_rows(path)}) == 1
    with suppress(InputError):
        assert len(resolve({"a": "MKV"}, registry(), Reading(labels=path)).labels) == 1
    try:
        data = resolve(path, registry())
    except InputError as error:
        assert "file" in str(error)
        return
    assert len(data.ids) == len(data.sequences) == len(data.labels) > 0
    assert all(data.ids)
    assert list(map(clean, data.sequences)) == data.sequences
    streamed = {
        pair for b in stream(path, registry(), residues=3) for pair in zip(b.ids, b.sequences)
    }
    assert streamed == set(zip(data.ids, data.sequences))


@settings(quick, max_examples=100)
@given(
    ids=st.lists(st.text("a0,;\t\"'>#é ", min_size=1).map("<{}>".format), min_size=1, unique=True),
    delimiter=st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(path, ids, delimiter):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [(name, "MKV", "x;y") for name in ids]
        csv.writer(file, delimiter=delimiter).writerows([("id", "sequence", "labels"), *rows])
    data = resolve(path, registry())
    assert (data.ids, data.labels) == (ids, [("x", "y")] * len(ids))

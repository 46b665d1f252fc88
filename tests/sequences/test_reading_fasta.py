import bz2
import csv
import gzip
import hashlib
import json
import lzma
from collections import Counter
from io import StringIO

import pytest
from Bio.SeqIO.FastaIO import SimpleFastaParser

import aabench
import synthetic
from aabench import InputError, limits
from aabench.sequences.reading import sources
from aabench.sequences.reading.files import read_file
from aabench.sequences.reading.options import Reading

PLAIN = ">007 first\nMKVL\nAW\n>NA\nMEEL\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, name="data.any", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return aabench.load(tmp_path / name, **options)

    return write_and_load


@pytest.mark.parametrize("block", [sources.BLOCK, 24])
@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", " \n\n"),
        PLAIN.replace(">", "\ufeff>"),
        PLAIN.replace(">", "> "),
        PLAIN.replace("first", "α>β; #1"),
        "Sequences\n\n" + PLAIN.replace("AW", ";a comment\nAW") + "# the end\n>\n",
        "".join(f"  {line}\n" for line in PLAIN.splitlines()),
        gzip.compress(PLAIN.encode(), mtime=0),
        bz2.compress(PLAIN.encode()),
        lzma.compress(PLAIN.encode()),
    ],
    ids=range(13),
)
def test_spellings_of_one_file(load, monkeypatch, content, block):
    monkeypatch.setattr(sources, "BLOCK", block)
    data = load(content)
    assert (data.ids, data.sequences, data.notes) == (["007", "NA"], ["MKVLAW", "MEEL"], ())


@pytest.mark.parametrize("block", [1, 97, 4096])
def test_agrees_with_biopython_wherever_blocks_end(load, monkeypatch, block):
    monkeypatch.setattr(sources, "BLOCK", block)
    text = "".join(
        f">p{row} é {row}\n" + "".join(f"{s[i : i + 30]}\n" for i in range(0, len(s), 30))
        for row, s in enumerate(synthetic.sequences(60))
    )
    data = load(text)
    expected = [(title.split()[0], s) for title, s in SimpleFastaParser(StringIO(text))]
    assert list(zip(data.ids, data.sequences)) == expected


def test_ilearnplus_windows_are_padded(load):
    data = load(">a|1|training\n--MKV\n>b|0|Testing\nMKVLA\n")
    assert data.sequences == ["XXMKV", "MKVLA"]
    assert (data.labels, data.splits) == ([("1",), ("0",)], ["train", "test"])
    assert load(">a|1|training\n--MKV\n>b|0|training\nMKV\n").sequences == ["MKV", "MKV"]
    assert load(">a\n--MKV\n>b\nMKVLA\n").sequences == ["MKV", "MKVLA"]


def test_biotrainer_headers(load):
    text = ">a TARGET=Cell wall SET=train OX=1\nMKV\n>b SET=test TARGET=NA OX=2\nMEL\n"
    data = load(text + ">c SET=pred\nMW\n", group_column="OX")
    assert data.labels == [("Cell wall",), ("NA",), ()]
    assert (data.splits[:2], data.groups[:2]) == (["train", "test"], ["1", "2"])


@pytest.mark.parametrize(
    "header", ["sp|P01308|INS_HUMAN test", "gi|1|ref|NP_1.1|", "sp|P1|TEST", "gi|1", "tr|Q1|train"]
)
def test_database_pipes_are_no_labels(load, header):
    data = load(f">{header}\nMKV\n")
    assert (data.ids, data.labels, data.splits) == ([header.split()[0]], [()], None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (">\n", "holds no sequences"),
        (">a\nMKV\n>b\n>c\nMEL\n", r"record 2 \('b'\) is empty"),
        (">a\nMKV\n>b\nME?L\n", r"record 2 \('b'\) has '\?'"),
        (">a\n" + "ATGC" * 9, r"record 1 \('a'\) is DNA"),
        (">a x\nMKV\n>b\nMW\n>a y\nMEL\n", "'a' has different sequences in record 1 .* record 3"),
        ("MKVLAAGIVGLLLAQWMKVLAAG\n>b\nMEL\n", "a sequence before its first"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "damaged or cut short"),
        (lzma.compress(PLAIN.encode())[:20] + b"x" * 40, "damaged or cut short"),
    ],
    ids=range(11),
)
def test_refusals_name_the_file(load, content, message):
    with pytest.raises(InputError, match=message) as error:
        load(content)
    assert "data.any" in str(error.value)


def test_a_column_option_that_nothing_answers_is_refused(load):
    with pytest.raises(InputError, match="no column 'clan' for --group-column"):
        load(PLAIN, group_column="clan")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_counts_decompressed_bytes(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_INPUT_BYTES", 1000)
    assert load(pack(b">a\n" + b"M" * 997)).sequences == ["M" * 997]
    with pytest.raises(InputError, match="more than 1,000 bytes"):
        load(pack(b">a\n" + b"M" * 998))


def test_the_real_files_are_read_as_expected(real_formats):
    with (real_formats / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) == 14
    for row in rows:
        path = real_formats / row["file"]
        if row["file"] == "biopython_seqs.fasta":
            with pytest.raises(InputError, match=r"G26684.* is DNA"):
                aabench.load(path)
            continue
        data = aabench.load(path)
        assert data.ids == json.loads(row["ids"])
        assert list(map(len, data.sequences)) == json.loads(row["lengths"])
        written = "\n".join(s for run in read_file(path, Reading(), True) for s in run.sequences)
        written = written.replace("X", "-") if "ilearnplus" in row["file"] else written
        assert hashlib.md5(written.encode()).hexdigest() == row["sequences_md5"]
        if row["format"] == "uniprot-tsv":
            counts = Counter(label for labels in data.labels for label in labels)
            assert [label for label, _ in counts.most_common(3)] == [
                "Cytoplasm", "Mitochondrion", "Nucleus"
            ]  # fmt: skip
            assert data.labels.count(()) == 5
        else:
            expected = [(label,) for label in json.loads(row["labels"] or "[]")]
            assert data.labels == (expected or [()] * len(data))

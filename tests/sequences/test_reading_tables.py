import gzip

import openpyxl
import pytest

import aabench
from aabench import InputError, limits
from aabench.sequences.reading import sources
from aabench.sequences.reading.tables import read_rows

PLAIN = "id,sequence,label\n007,MKVLAW,NA\nNA,MEEL,007\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, **options):
        (tmp_path / "data.txt").write_bytes(text.encode())
        return aabench.load(tmp_path / "data.txt", **options)

    return write_and_load


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", "\t"),
        "sep=;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n"),
        "\ufeff" + PLAIN.replace(",", " , "),
        PLAIN.replace("\n", ",\n,,,\n\n"),
        "Table 1: id, sequence and class; May\n# exported\n\n" + PLAIN,
        "Sequences,,\n" + PLAIN,
        PLAIN.replace("id,sequence,label", "#Accession,AA_Seq,Subcellular Localization"),
        PLAIN.replace("id,sequence,label", "Protein,Peptide,CLASS"),
        PLAIN.replace("id,", ","),
        PLAIN.replace("NA,MEEL", "id,sequence,label\nNA,MEEL"),
        '"label", "seq", "id"\n"NA", "MKV\nLAW", "007"\n"007", "MEEL", "NA"',
        "name,id,sequence,class,label\nx,007,MKVLAW,a,NA\nx,NA,MEEL,b,007\n",
        "007\tMKVLAW\tNA\nNA\tMEEL\t007\n",
    ],
    ids=range(14),
)
def test_spellings_of_one_table(load, text):
    data = load(text)
    assert (data.ids, data.sequences) == (["007", "NA"], ["MKVLAW", "MEEL"])
    assert data.labels == [("NA",), ("007",)]


def test_a_quotation_mark_late_in_the_file(load, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK", 20)
    data = load(PLAIN + 'c,MW,"x;\ny"\nd,MY,z\n')
    assert data.labels == [("NA",), ("007",), ("x", "y"), ("z",)]


def test_ids_may_start_like_fasta_headers(load):
    assert load("id,sequence\n>a,MKV\n").ids == [">a"]


def test_tables_without_a_header(load):
    assert load("MKVLA\nMEELW\n").sequences == ["MKVLA", "MEELW"]
    assert load("MKV,1\nMEL,0\nMWY,1\n").labels == [("1",), ("0",), ("1",)]
    assert load("MKV,a\nMEL,b\nMWY,c\n").ids == ["a", "b", "c"]


def test_columns_named_by_option(load):
    text = "Title\nkey,chain,label,where,clan,part\na,MKV,0,x,g,1\nb,MEL,1,y,h,2\n"
    data = load(
        text,
        id_column="KEY",
        sequence_column="chain",
        label_column="where",
        group_column="clan",
        split_column="part",
    )
    assert (data.ids, data.labels) == (["a", "b"], [("x",), ("y",)])
    assert (data.groups, data.splits) == (["g", "h"], ["1", "2"])
    with pytest.raises(InputError, match=r"'wher'\. Did you mean where"):
        load(text, sequence_column="chain", label_column="wher")


def test_a_column_for_each_label(load):
    text = "sequence,Nucleus,Cytoplasm\nMKV,1,1\nMEL,0,1.0\n"
    data = load(text, label_column="nucleus,cytoplasm")
    assert data.labels == [("Nucleus", "Cytoplasm"), ("Cytoplasm",)]
    with pytest.raises(InputError, match="'Nucleus' holds '2'"):
        load(text + "MW,2,0\n", label_column="nucleus,cytoplasm")


def test_na_is_a_peptide_only_among_peptides(load):
    assert load("id,sequence\na,NA\nb,GW\n").sequences == ["NA", "GW"]
    with pytest.raises(InputError, match=r"row 2 \('a'\) has 'NA'.* missing value"):
        load("id,sequence\na,NA\nb,MKVLAWMKVLAWMKVLAWMKVLAW\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sequence,label\n", "holds no sequences"),
        ("id;label;sequence\na;x;y;MKV\n", "row 2 has 4 cells.*';'.* double quotes"),
        ("id;label;sequence;\na;x;y;MKV;\n", "row 2 has 5 cells"),
        ('id,sequence,label\na,MKV,"x\nb,MEL,y\n', "row 2 has a stray quotation mark"),
        ("id,sequence\n\na,MKV\nb\n", r"row 4 \('b'\) is empty"),
        ("id,sequence\na,MKV\na,MEL\n", "'a' has different sequences in row 2 .* row 3"),
        ("key,chain\na,MKV\n", "no column of sequences among 'key', 'chain'"),
        ("KEY,CHAIN\na,MKVLAWMKVLAWMKVLAW\n", "no column of sequences"),
        ("sequence,class,location\nMKV,a,b\n", "'class' and 'location'.* --label-column"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def with_splits(load, cells, name="split", **options):
    rows = "".join(f"MK{'V' * row},x,{cell}\n" for row, cell in enumerate(cells))
    return load(f"sequence,label,{name}\n{rows}", **options).splits


@pytest.mark.parametrize(
    ("cells", "splits"),
    [
        (["Training", " TEST", "train set"], ["train", "test", "train"]),
        (["train", "val", "testing"], ["train", "train", "test"]),
        (["train", "Validation"], ["train", "test"]),
        (["1", "1.0", "Fold 2", "0", "test"], ["1", "1", "2", "0", "test"]),
        (["", "test"], ["train", "test"]),
        (["human", "mouse"], ["human", "mouse"]),
        (["train", "train"], None),
        (["", ""], None),
    ],
)
def test_splits(load, cells, splits):
    assert with_splits(load, cells) == splits


@pytest.mark.parametrize("odd", ["", "tset"])
def test_a_doubtful_split_is_refused(load, odd):
    with pytest.raises(InputError, match=r"row 4 .* --split-column none"):
        with_splits(load, ["train", "test", odd])
    assert with_splits(load, ["train", "test", odd], split_column="none") is None


def test_a_fold_column_of_structures_is_no_split(load):
    assert with_splits(load, ["TIM barrel", "Rossmann"], name="fold") is None


def test_rows_without_a_group_share_none(load):
    groups = load("sequence,group\nMK,a\nME,\nMW,A \nMY,\nMF,2\n").groups
    assert groups[0] == groups[2]
    assert len(set(groups)) == 4
    assert load("sequence,group\nMK,\nME,\n").groups is None


def test_excel(tmp_path):
    rows = [[None, "My proteins"], [], [None, "ID", "Sequence", "Label"]]
    rows += [[None, 7, "MKV", 1.0], [], [None, "NA", "MEL"], [None, "007", "MW", 0]]
    path = workbook(tmp_path / "a.xlsx", about=[["Read me"]], proteins=rows)
    book = openpyxl.load_workbook(path)
    book["proteins"]["B4"].number_format = "0000"
    book.save(path)
    data = aabench.load(path)
    assert (data.ids, data.labels) == (["0007", "NA", "007"], [("1",), (), ("0",)])


def test_excel_refusals(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", one=[["seq"], ["MKV"]], two=[["seq"], ["MEL"]])
    assert aabench.load(path, sheet="Two").sequences == ["MEL"]
    with pytest.raises(InputError, match=r"sheets one, two.* --sheet"):
        aabench.load(path)
    monkeypatch.setattr(limits, "MAX_INPUT_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="the limit"):
        aabench.load(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=r"no readable \.xlsx"):
        aabench.load(path)


@pytest.mark.parametrize("title", ["", "Features, run 2\n\n", "Features;;\n", "# a;b\n"])
def test_rows_of_any_table(tmp_path, title):
    path = tmp_path / "features"
    path.write_bytes(gzip.compress(f"{title};f1;f2;\n007;0,5;1,5;\n;;\nNA;2,5;3,5;\n".encode()))
    assert list(read_rows(path)) == [["", "f1", "f2"], ["007", "0,5", "1,5"], ["NA", "2,5", "3,5"]]

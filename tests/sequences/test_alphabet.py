import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aabench import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH
from aabench.sequences.alphabet import Cleaner, clean, is_nucleotide, rule_notes


def naive(text):
    kept = [c for c in text if not c.isspace() and c not in "-.0123456789"]
    kept = kept[:-1] if kept[-1:] == ["*"] else kept
    if not kept or any(c not in string.ascii_letters for c in kept):
        return None
    return "".join(kept).upper().replace("U", "C").replace("O", "K")


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ("mkv", "MKV"),
        ("  1 MK-V.\r\n 61 L\N{NO-BREAK SPACE}A* ", "MKVLA"),
        ("MUoK", "MCKK"),
        ("XBZJ", "XBZJ"),
        ("M", "M"),
    ],
)
def test_rules(written, cleaned):
    assert clean(written) == cleaned


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("", "is empty"),
        ("--*", "is empty"),
        ("MK*V", r"'\*' at residue 3"),
        ("MKV**", r"'\*' at residue 4"),
        ("M?K", r"'\?' at residue 2"),
        ("Mß", "'ß' at residue 2"),
        ("M" * (MAX_SEQUENCE_LENGTH + 1), "the limit is 100,000"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_record(written, message):
    with pytest.raises(InputError, match=f"record 1 .*{message}"):
        Cleaner().clean(["MKV", written, "mkv"], "record {}".format)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.text("MKAuoXb*-.7 \n\0é\xa0", max_size=6), min_size=1, max_size=4))
def test_cleaning_in_bulk_agrees_with_a_naive_version(written):
    expected = list(map(naive, written))
    if None in expected:
        with pytest.raises(InputError):
            Cleaner().clean(written, str)
    else:
        assert Cleaner().clean(written, str) == expected


def test_the_note_counts_each_sequence_once():
    assert rule_notes(["MKV", "MK V"]) == ()
    assert rule_notes(["MKV", "mkv*", "MUX", "M-K", "MX"]) == (
        "the sequence rules touched 4 of 5 sequences (1 with lower case; 1 with gaps or digits"
        " dropped; 1 with a final * dropped; 1 with U read as C or O as K; 2 with X, B, Z or J"
        " left uncounted)",
    )


@pytest.mark.parametrize(
    "written",
    ["ACGT" * 5, "augcgauuacggcuaagcuu", "ATGC" * 10 + "N" * 40, "GATTACA" * 6 + "RY", "ATG" * 20],
)
def test_nucleotides_are_refused(written):
    with pytest.raises(InputError, match="DNA or RNA"):
        Cleaner().clean(["MKV", written], str)


@pytest.mark.parametrize(
    "written",
    [
        "GAGAGA",
        "GATTACA",
        "A" * 300,
        "GA" * 150,
        "AAT" * 40,
        "GAGAGS" * 50,
        "N" * 60 + "TNNNG",
        "ACGT" * 20 + "L",
        "TCTGSANCTGCTACTNCYNCANAKTCTDST",
    ],
    ids=lambda value: value[:20],
)
def test_low_complexity_proteins_pass(written):
    assert Cleaner().clean([written], str) == [written]


@pytest.mark.parametrize(
    "name",
    ["sample", "zd98", "ch317", "zw225", "virus-mploc", "gpos-mploc", "gneg-mploc", "deeploc2-hpa"],
)
def test_no_real_protein_reads_as_nucleotides(published, name):
    sequences = list(published(name).sequences)
    assert Cleaner().clean(sequences, str) == sequences
    assert not any(is_nucleotide(sequence[:30]) for sequence in sequences[:2000])

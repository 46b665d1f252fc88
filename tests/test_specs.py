from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aabench
from aabench import InputError
from aabench.building import build, build_encoder
from aabench.registry import Registry
from aabench.specs import Spec, parse, parse_encoder

REGISTRY = Registry()
PIECES = [
    *':=,|+@" -.',
    *["aac", "pseaac", "sparse-aac", "repeated", "svm", "family", "lam", "atoms", "starts", "C"],
    *["properties", "encoder", "pca", "1", "30", "1e400", "nan", "true", "none", "all", "\0", "é"],
]


def test_parsing():
    assert parse(" a : b = 1,2 , c=x|y") == Spec("a", {"b": ("1,2",), "c": ("x", "y")})
    assert parse('a:p="x|y,z=1"') == Spec("a", {"p": ('"x|y,z=1"',)})
    terms = parse_encoder("a:w=1e+3@b:n=2+c")
    assert [[str(spec) for spec in term] for term in terms] == [["a:w=1e+3", "b:n=2"], ["c"]]


def test_names_and_parameters_match_in_any_case():
    encoder = aabench.encoder("PseAAC:LAM=3,weight=1")
    assert (encoder.lam, encoder.weight) == (3, 1)
    assert aabench.classifier("SVM:c=5").C == 5


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("psaac", "Did you mean pseaac.*Valid: .*aac, dipeptide"),
        ("pseaac:lambda=3", "Valid: lam, properties, weight"),
        ("pseaac:lam=many", "lam='many' is not valid"),
        ("pseaac:lam=-1", "lam=-1 is not valid"),
        ("pseaac:weight=nan", "finite"),
        ("aac:normalize=x", "frequency, count, standard"),
        ("aac:normalize", "name:key=value"),
        ("pseaac:lam=1,lam=2", "set twice"),
        ("aac@dipeptide", "unknown wrapper"),
        ("pseaac:lam=1|2", "is a sweep"),
    ],
)
def test_errors_say_what_is_valid(spec, message):
    with pytest.raises(InputError, match=message):
        aabench.encoder(spec)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.sampled_from(["", "pseaac:lam=", "pseaac:properties=", "sparse-aac:atoms=", "svm:C="]),
    st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join),
)
def test_any_text_gives_a_method_or_a_clear_error(start, rest):
    with suppress(InputError):
        assert build_encoder(start + rest, REGISTRY).points
    with suppress(InputError):
        assert build("classifiers", start + rest, REGISTRY).points

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

import aabench
import synthetic
from aabench import InputError
from aabench_plugins.encoders.regions import NTerminus, Segments

PROTEINS = synthetic.sequences(20, lengths=(1, 50))


@pytest.mark.parametrize(("region", "part"), [("nterm", slice(12)), ("cterm", slice(-12, None))])
def test_an_end_is_the_inner_encoder_on_that_end(region, part):
    encoder = aabench.encoder(f"dipeptide@{region}:length=12")
    expected = aabench.encoder("dipeptide").transform([text[part] for text in PROTEINS])
    assert np.array_equal(encoder.transform(PROTEINS), expected)
    assert encoder.feature_names()[1] == f"{region}.AC" and not encoder.learns


def test_segments_by_hand_after_the_sequence_rules():
    encoder = aabench.encoder("aac@segments:count=2")
    row = dict(zip(encoder.feature_names(), encoder.transform(["a-a c 12d*"])[0], strict=True))
    expected = {"segment1.A": 1, "segment2.C": 0.5, "segment2.D": 0.5}
    assert {name: value for name, value in row.items() if value} == expected


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.text(aabench.RESIDUES, min_size=1, max_size=30), st.integers(1, 12))
def test_segments_are_even_and_lose_nothing(text, count):
    parts = Segments(count=count).cut(text)
    lengths = list(map(len, parts))
    assert len(parts) == count and min(lengths) >= 1 and np.ptp(lengths) <= 1
    assert "".join(parts) == text if len(text) >= count else set(parts) == set(text)


class Witness(aabench.Encoder):
    def fit(self, X, y=None, groups=None):
        self.seen_ = list(zip(X, y, groups))
        return self

    def encode(self, batch):
        return batch.lengths[:, None]


def test_an_encoder_that_learns_gets_each_region_with_its_proteins_label_and_group():
    encoder = Segments(Witness(), count=2)
    assert encoder.learns
    with pytest.raises(NotFittedError):
        encoder.transform(["ACD"])
    encoder.fit(["ACDE", "FGH"], [5, 6], groups=[8, 9])
    assert encoder.encoder_.seen_ == [("AC", 5, 8), ("DE", 5, 8), ("F", 6, 9), ("GH", 6, 9)]
    assert encoder.transform(["ACDEF"]).tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "spec", ["aac@nterm:length=0", "aac@cterm:length=x", "aac@segments:count=0"]
)
def test_bad_sizes_are_refused(spec):
    with pytest.raises(InputError, match="is not valid"):
        aabench.encoder(spec)


def test_features_by_id_have_no_regions():
    inner = Witness()
    inner.needs_ids = True
    with pytest.raises(InputError, match="whole proteins"):
        NTerminus(inner).fit(["ACD"])

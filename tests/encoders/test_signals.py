import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aabench
import synthetic
from aabench.toolkit import pack
from aabench_plugins.encoders.signals.stretches import Stretches, scale

BODY = "DGTEQSNVKAEDYLTGHEQI" * 5  # soluble, and without any signal
HELIX = "LLIVAFLGVLLIAVLFLIV"
VALUES = {"A": 1.0, "C": -0.5, "D": 0.25, "X": 0.0}
SCALE = scale(A=1, C=-0.5, D=0.25)
proteins = st.lists(st.text("ACDX", min_size=1, max_size=25), min_size=1, max_size=4)
quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def columns(text):
    encoder = aabench.encoder("signals")
    return dict(zip(encoder.feature_names(), encoder.transform([text])[0], strict=True))


@pytest.mark.parametrize(
    ("name", "having", "lacking"),
    [
        ("signal_peptide.cleaved", "MKKLLLALLLLLSAPSAQA" + BODY, "M" + BODY),
        ("signal_peptide.lipobox", "MKKLLLALLLLLILAGC" + BODY, "MKKLLLALLLLLILAGS" + BODY),
        ("transit_peptide.mitochondrial15", "MLSRALRSARRLSTA" + BODY, "MLSEALDSAEELSTA" + BODY),
        ("membrane.present", BODY + HELIX + BODY, HELIX + BODY),
        ("membrane.tail_anchor", BODY + HELIX + "KR", BODY + HELIX + BODY),
        ("membrane.several", BODY + (HELIX + BODY[:20]) * 6, BODY + HELIX + BODY),
        ("nuclear.monopartite", BODY + "PKKKRKV" + BODY, BODY + "PKAEAKV" + BODY),
        ("nuclear.export", BODY + "LALKLAGLDI" + BODY, BODY + "LALKAAGADI" + BODY),
        ("ends.kdel", BODY + "HDEL", BODY + "HDELA"),
        ("ends.pts1", BODY + "SKL", "SKL" + BODY),
        ("ends.dilysine", BODY + "KKTN", BODY + "TNKK"),
        ("profile.disordered", BODY + "PESKPQESPK" * 9, "LIVFAGYWTN" * 9),
    ],
)
def test_a_planted_signal_shows_and_a_decoy_does_not(name, having, lacking):
    assert columns(having)[name] > 0.6 and columns(lacking)[name] < 0.2


@pytest.mark.filterwarnings("error")
def test_any_protein_gives_finite_values_that_ignore_its_neighbours():
    texts = ["M", "X", "X" * 80, "L" * 3000, *synthetic.sequences(25, letters="ACDKLLRSX")]
    encoder = aabench.encoder("signals")
    together = encoder.transform(texts)
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together, [encoder.transform([t])[0] for t in texts], atol=1e-12)
    assert encoder.transform([]).shape == (0, together.shape[1])


@quick
@given(proteins, st.integers(1, 8))
def test_window_scans_match_naive_ones(texts, width):
    whole, marked = Stretches.whole(pack(texts)), []
    for row, text in enumerate(texts):
        values = np.array([VALUES[letter] for letter in text])
        windows = [values[i : i + width] for i in range(max(1, len(text) - width + 1))]
        means = [window.sum() / width for window in windows]
        assert whole.peak(SCALE, width)[row] == pytest.approx(max(means))
        assert whole.peak_window(SCALE, width).starts[row] - whole.starts[row] == np.argmax(means)
        moment = max(abs(w @ 1j ** np.arange(len(w))) for w in windows) / width
        assert whole.moment(SCALE, width, 90)[row] == pytest.approx(moment, abs=1e-9)
        high = [i for i, mean in enumerate(means) if mean >= 0.25 and len(text) >= width]
        marked += [any(i <= place < i + width for i in high) for place in range(len(text))]
    assert whole.cover(SCALE, width, 0.25).tolist() == marked


@quick
@given(proteins, st.sampled_from(["A", "A.C", "[AC][^D]", "A.{2}[CD]", "[^A]{3}"]))
def test_motifs_and_sites_match_naive_ones(texts, motif):
    part = Stretches.whole(pack(texts)).first(20, 2)
    texts = [text[2:20] for text in texts]
    assert part.matches(motif).tolist() == [len(re.findall(f"(?={motif})", t)) for t in texts]
    sites = [[0, *(VALUES[t[i]] - VALUES[t[i + 1]] for i in range(len(t) - 1))] for t in texts]
    assert part.site(SCALE, -SCALE)[0].tolist() == list(map(max, sites))

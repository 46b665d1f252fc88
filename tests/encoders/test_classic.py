import doctest
from functools import partial
from importlib import import_module

import numpy as np
import pytest
from Bio.SeqUtils.ProtParam import ProteinAnalysis
from sklearn.cluster import KMeans

import aabench
import naive_descriptors as naive
import synthetic
from aabench import RESIDUES, InputError
from aabench_plugins.encoders.classic import aabench_encoders
from aabench_plugins.kernels.kmeans import kmeans
from aabench_plugins.properties import pair_table

AWKWARD = ["A", "X", "XXXX", "AX", "AXC", "WW", "L" * 70, "ILXIL", "XKXKX", "GAGAGA"]
SEQUENCES = [
    *AWKWARD,
    *synthetic.sequences(4, lengths=(20, 150)),
    *synthetic.sequences(6, seed=1, letters=RESIDUES + "XBZJ"),
]
HALVES = ["AGVILFPMWC", "YTSHNQRKDE"]
DEFINITIONS = {
    "kmer": partial(naive.kmer, k=3),
    "kmer:k=1": partial(naive.kmer, k=1),
    "kmer:k=4,alphabet=SHEN": partial(naive.kmer, k=4, groups=naive.SHEN),
    "kmer:k=9,alphabet=AGVILFPMWC,YTSHNQRKDE": partial(naive.kmer, k=9, groups=HALVES),
    "kmer:k=2,normalize=count": partial(naive.word_counts, k=2),
    "grouped": partial(naive.kmer, k=1, groups=["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"]),
    "cksaap": naive.cksaap,
    "cksaap:gap=40,alphabet=agvilfpmwc/ytshnqrkde": partial(naive.cksaap, gap=40, groups=HALVES),
    "dde": naive.dde,
    "ctd": naive.ctd,
    "conjoint-triad": naive.conjoint_triad,
    "conjoint-triad:normalize=frequency": partial(naive.kmer, k=3, groups=naive.SHEN),
    "qso": naive.qso,
    "qso:lags=3,weight=2,coupling=mean": partial(naive.qso, lags=3, weight=2, couple=naive.mean),
    "pseaac:properties=chou": naive.pseaac,
    "apseaac": naive.apseaac,
    "apseaac:lam=0": partial(naive.apseaac, lam=0),
    "moran": partial(naive.autocorrelation, kind="moran"),
    "geary": partial(naive.autocorrelation, kind="geary"),
    "moreau-broto:lags=7": partial(naive.autocorrelation, kind="moreau-broto", lags=7),
}


def named(spec, sequence):
    encoder = aabench.encoder(spec)
    return dict(zip(encoder.get_feature_names_out(), encoder.transform([sequence])[0]))


@pytest.mark.parametrize("spec", DEFINITIONS)
def test_values_follow_the_definition(spec):
    expected = [DEFINITIONS[spec](text) for text in SEQUENCES]
    np.testing.assert_allclose(aabench.encoder(spec).transform(SEQUENCES), expected, 1e-9, 1e-12)


@pytest.mark.parametrize("name", aabench_encoders())
def test_features_are_finite_named_and_the_same_in_any_batch(name):
    encoder = aabench.encoder(name).fit(SEQUENCES)
    sequences = [*SEQUENCES, *synthetic.sequences(1, lengths=(35_000, 35_000))]
    together = encoder.transform(sequences)
    assert np.isfinite(together).all()
    assert len(set(encoder.get_feature_names_out())) == together.shape[1]
    assert np.array_equal(together, np.vstack([encoder.transform([text]) for text in sequences]))
    assert encoder.transform([]).shape == (0, together.shape[1])


@pytest.mark.parametrize(
    ("spec", "sequence", "column", "value"),
    [
        ("kmer", "MKVL", "KVL", 0.5),
        ("grouped:k=2", "KDD", "positive.negative", 0.5),
        ("cksaap", "MAAK", "MK.gap2", 1),
        ("conjoint-triad", "CKA", "C.RK.AGV", 1),
        ("ctd", "KDKA", "charge.T.positive-negative", 2 / 3),
        ("ctd", "ADADA", "charge.D.negative.100", 80),
        ("qso:lags=2,weight=1", "LXI", "grantham.lag2", 25 / 26),
        ("qso:lags=1,weight=1", "RA", "schneider-wrede.lag1", 0.919**2 / (1 + 0.919**2)),
        ("geary", "ILIL", "volume.lag1", 0),  # both have 102
        ("geary", "ILIL", "steric.lag1", 1.5),
        ("global", "AVILX", "aliphatic_index", 25 * (1 + 2.9 + 2 * 3.9)),
        ("global", "AVILX", "entropy", 2),
        ("global", "AVILX", "length", 5),
        ("global", "GG", "pi", (8.6 + 3.6) / 2),
        ("global", "D", "charge", 1 / (1 + 10**-1.6) - 1 / (1 + 10**-3.4) - 1 / (1 + 10**-3.1)),
    ],
)
def test_a_column_holds_what_its_name_says(spec, sequence, column, value):
    assert named(spec, sequence)[column] == pytest.approx(value)


def test_global_properties_match_biopython():
    for text in synthetic.sequences(10):
        ours, peer = named("global", text), ProteinAnalysis(text)
        assert ours["mass"] == pytest.approx(peer.molecular_weight())
        assert ours["hydropathy"] == pytest.approx(peer.gravy())
        assert ours["aromaticity"] == pytest.approx(peer.aromaticity())
        assert ours["instability"] == pytest.approx(peer.instability_index())


def test_grantham_distances_are_symmetric():
    table = pair_table("grantham")
    assert np.array_equal(table, table.T)
    assert table.max() == table[RESIDUES.index("C"), RESIDUES.index("W")] == 215


def test_signed_terms_that_cancel_the_divisor_stay_finite():
    encoder = aabench.encoder("apseaac", lam=1, weight=1, properties={"x": [1, -1] * 10})
    assert encoder.transform(["AC"])[0, [0, 1, 20]].tolist() == [0.5, 0.5, -1]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("kmer:k=12", "limit is 200,000"),
        ("kmer:k=999999999", "k=999999999 is not valid"),
        ("grouped:k=8", "limit is 200,000"),
        ("cksaap:gap=600", "limit is 200,000"),
        ("moran:lags=0", "lags=0 is not valid"),
        ("qso:lags=100000", "lags=100000 is not valid"),
        ("qso:weight=1e308", "is not valid"),
        ("bag-of-words:words=4000,sample=500000", "Lower one of them"),
        ("sparse-aac:atoms=4000,iterations=1000,sample=500000", "Lower one of them"),
        ("kmer:alphabet=murphy", "murphy10"),
        ("kmer:alphabet=AGV,ILFP", "left out: CDEHKMNQRSTWY"),
        ("kmer:alphabet=AGVILFPMWC,YTSHNQRKDEAX", "repeated: A; not residues: X"),
        ("geary:properties=missing.tsv", "path of a table"),
    ],
)
def test_bad_parameters_are_refused_at_once(spec, message):
    with pytest.raises(InputError, match=message):
        aabench.encoder(spec)


@pytest.mark.parametrize("spec", ["kmer:k=4", "cksaap:gap=400", "moran:lags=1000"])
def test_too_large_a_matrix_is_refused_before_it_is_made(spec):
    with pytest.raises(InputError, match="past the limit"):
        aabench.encoder(spec).transform(["ACD"] * 100_000)


def test_a_group_that_spells_a_number_is_still_a_group():
    assert named("kmer:k=1,alphabet=INF,ACDEGHKLMPQRSTVWY", "NAAA")["INF"] == 0.25


def test_kmeans_ends_where_scikit_learn_does_from_the_same_start():
    points = np.random.default_rng(0).random((500, 20))
    start = kmeans(points, 7, 0, np.random.default_rng(1))
    peer = KMeans(7, init=start, n_init=1, tol=0, max_iter=200).fit(points)
    ours = kmeans(points, 7, 200, np.random.default_rng(1))
    np.testing.assert_allclose(ours, peer.cluster_centers_)


def test_bag_of_words_counts_the_nearest_centres():
    training = synthetic.sequences(20, seed=2)
    encoder = aabench.encoder("bag-of-words:window=9,words=6").fit(training)
    for text, found in zip(SEQUENCES, encoder.transform(SEQUENCES)):
        windows = np.array([naive.kmer(text[i : i + 9], 1) for i in range(max(len(text) - 8, 1))])
        words = ((windows[:, None] - encoder.centres_) ** 2).sum(axis=2).argmin(axis=1)
        np.testing.assert_allclose(found, np.bincount(words, minlength=6) / len(words))


def test_bag_of_words_follows_its_seed():
    first, again, other = (
        aabench.encoder("bag-of-words", words=5, random_state=seed).fit(SEQUENCES).centres_
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_bag_of_words_learns_from_fewer_windows_than_words():
    features = aabench.encoder("bag-of-words").fit_transform(["AAAA", "AAA", "CC"])
    assert features.max(axis=1).tolist() == [1, 1, 1]
    assert features[0].argmax() == features[1].argmax() != features[2].argmax()


@pytest.mark.parametrize("name", aabench_encoders())
def test_each_docstring_has_an_example_that_holds(name):
    encoder = type(aabench.encoder(name))
    (example,) = doctest.DocTestFinder(recurse=False).find(
        encoder, globs=vars(import_module(encoder.__module__))
    )
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed

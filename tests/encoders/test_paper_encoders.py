"""The papers' encoders against naive versions of their formulas."""

import doctest
from statistics import fmean, pstdev

import numpy as np
import pytest
from sklearn.linear_model import orthogonal_mp_gram
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import aabench
import synthetic
from aabench import RESIDUES, InputError
from aabench_plugins.encoders import aac, dipeptide, pseaac, sparse_aac
from aabench_plugins.properties import properties_of

SEQUENCES = [
    *synthetic.sequences(12, seed=1),
    *synthetic.sequences(8, seed=2, letters=RESIDUES + "XXBZJ"),
    *["M", "MKTAYIA", "X", "XXAX", "AAAA"],
]


def shares(counts):
    return [count / (sum(counts) or 1) for count in counts]


def standard(values):
    return [(value - fmean(values)) / (pstdev(values) or 1) for value in values]


def residue_counts(text):
    return [text.count(residue) for residue in RESIDUES]


def pair_counts(text):
    pairs = [text[i : i + 2] for i in range(len(text) - 1)]
    return [pairs.count(first + second) for first in RESIDUES for second in RESIDUES]


def naive_pseaac(text, variant, table, lam, weight):
    columns = [dict(zip(RESIDUES, standard(values))) for values in table.values()]

    def value(a, b):
        if variant == "pseaac2":
            return fmean(c[a] ** 2 for c in columns) * fmean(c[b] ** 2 for c in columns)
        return fmean((c[a] - c[b]) ** 2 for c in columns)

    terms = []
    for term in range(1, lam + 1):
        pairs = zip(text, text[term:])
        if variant == "i-pseaac":
            pairs = [(text[term - 1], later) for later in text[term:]]
        terms.append(fmean([value(a, b) for a, b in pairs if {a, b} <= set(RESIDUES)] or [0]))
    vector = shares(residue_counts(text)) + [weight * term for term in terms]
    return [item / (1 + weight * sum(terms)) for item in vector]


def assert_matches(encoder, naive):
    expected = [naive(text) for text in SEQUENCES]
    np.testing.assert_allclose(encoder.transform(SEQUENCES), expected, atol=1e-10)
    assert len(set(encoder.get_feature_names_out())) == len(expected[0])


@pytest.mark.parametrize("module", [aac, dipeptide, pseaac])
def test_docstring_examples(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(("name", "count"), [("aac", residue_counts), ("dipeptide", pair_counts)])
@pytest.mark.parametrize(
    ("normalize", "rescale"), [("frequency", shares), ("count", list), ("standard", standard)]
)
def test_compositions(name, count, normalize, rescale):
    assert_matches(aabench.encoder(name, normalize=normalize), lambda text: rescale(count(text)))


def test_sequence_rules_apply_outside_the_harness():
    encode = aabench.encoder("dipeptide").transform
    assert (encode(["mk 1u-o.a*"]) == encode(["MKCKA"])).all()


@pytest.mark.parametrize("variant", ["pseaac", "i-pseaac", "pseaac2"])
def test_pseudo_compositions(variant):
    six = properties_of("wang")
    assert len(six) == 6
    assert_matches(aabench.encoder(variant), lambda s: naive_pseaac(s, variant, six, 30, 0.05))
    three = {name: six[name] for name in ("hydrophobicity", "hydrophilicity", "mass")}
    encoder = aabench.encoder(f"{variant}:lam=4,weight=0.3,properties=chou")
    assert_matches(encoder, lambda s: naive_pseaac(s, variant, three, 4, 0.3))


def test_pseaac_takes_a_users_table(tmp_path):
    values = [(7 * i) % 11 for i in range(20)]
    lines = [f"{residue},{value}" for residue, value in zip(RESIDUES, values)]
    path = tmp_path / "mine.csv"
    path.write_text("\n".join(["residue,mine", *reversed(lines)]))
    for given in (path, {"mine": values}, {"mine": dict(zip(RESIDUES, values))}):
        encoder = aabench.encoder("pseaac", lam=3, properties=given)
        assert_matches(encoder, lambda s: naive_pseaac(s, "pseaac", {"mine": values}, 3, 0.05))
    path.write_text("\n".join(["residue,mine", *lines[1:]]))
    with pytest.raises(InputError, match="residues A"):
        aabench.encoder("pseaac", properties=path)


def joined_windows(text):
    if len(text) >= 36:
        return text[4:34] + text[6:36]
    return (text[4:34] if len(text) >= 34 else text[-30:]) + text[-30:]


@pytest.mark.parametrize(
    ("spec", "naive"),
    [
        ("r-aac:starts=4,6", lambda s: standard(residue_counts(s))),
        ("r-dipeptide:starts=4,6", lambda s: standard(pair_counts(s))),
        (
            "pseaac:lam=40@repeated:starts=4,6",
            lambda s: naive_pseaac(s, "pseaac", properties_of("wang"), 40, 0.05),
        ),
    ],
)
def test_given_windows(spec, naive):
    encoder = aabench.encoder(spec)
    assert not encoder.learns
    assert_matches(encoder, lambda text: naive(joined_windows(text)))


@pytest.mark.parametrize("groups", [None, np.arange(240) // 120], ids=["proteins", "two groups"])
def test_fit_finds_the_windows_that_hold_the_signal(groups):
    y = np.arange(240) % 2
    noise = synthetic.sequences(240, lengths=(60, 60))
    texts = [text[:10] + "KD"[label] * 5 + text[15:] for text, label in zip(noise, y)]
    encoder = aabench.encoder("r-aac", window=5).fit(texts, y, groups)
    assert set(encoder.starts_) <= set(range(6, 15))
    with pytest.raises(InputError, match="needs labels"):
        aabench.encoder("r-aac").fit(texts)


@pytest.mark.filterwarnings("ignore:Orthogonal matching pursuit ended prematurely")
@pytest.mark.parametrize(("pooling", "pool"), [("mean", np.mean), ("max", np.max)])
def test_sparse_aac(pooling, pool):
    encoder = aabench.encoder("sparse-aac:window=20,atoms=6,9,iterations=3", pooling=pooling)
    encoder.fit(synthetic.sequences(30, lengths=(50, 90)))

    def naive(text):
        windows = [text[start : start + 20] for start in range(max(len(text) - 19, 1))]
        signals = np.array([shares(residue_counts(window)) for window in windows])
        codes = [
            orthogonal_mp_gram(atoms @ atoms.T, atoms @ signals.T, n_nonzero_coefs=4)
            for atoms in encoder.dictionaries_
        ]
        return np.concatenate([pool(np.abs(c).reshape(len(c), -1), axis=1) for c in codes])

    assert_matches(encoder, naive)


def test_sparse_aac_can_learn_from_all_windows_a_part_at_a_time(monkeypatch):
    texts, seen = synthetic.sequences(10, lengths=(60, 60)), []
    monkeypatch.setattr(sparse_aac, "WINDOWS_AT_ONCE", 100)
    monkeypatch.setattr(sparse_aac, "ksvd", lambda batches, *rest: seen.extend(batches()))
    aabench.encoder("sparse-aac:sample=all,atoms=5").fit(texts)
    expected = [shares(residue_counts(t[i : i + 35])) for t in texts for i in range(26)]
    assert max(map(len, seen)) <= 100
    assert sorted(np.vstack(seen).round(9).tolist()) == sorted(np.round(expected, 9).tolist())


def test_encoders_work_in_a_plain_pipeline():
    data = synthetic.dataset(60)
    pipeline = make_pipeline(aabench.encoder("sparse-aac:iterations=3+pseaac"), SVC())
    pipeline.fit(data.sequences[:45], data.y[:45])
    assert pipeline.score(data.sequences[45:], data.y[45:]) > 0.7

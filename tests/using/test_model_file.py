import json
import re
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import aabench
import synthetic
from aabench import InputError
from aabench.registry import Registry
from aabench.using.code import Code
from aabench.using.state import Packer, Unpacker

DATA = synthetic.dataset(18)
SEVERAL = synthetic.dataset(18, multilabel=True)
NEW = [*synthetic.dataset(3, seed=1).sequences, "M", "ACXXDU"]
RELOAD = """
import sys, pathlib, aabench
for path in pathlib.Path(sys.argv[1]).glob("*.model"):
    aabench.load_model(path).predict(sys.argv[2:], path.with_suffix(".after.csv"))
"""


def quick(spec):
    """With the smallest language model."""
    return re.sub(r"esm2(:model=\w+)?(:|,)?", lambda m: "esm2:model=8M" + "," * bool(m[2]), spec)


def test_every_builtin_predicts_exactly_as_before_in_a_new_process(tmp_path, missing, monkeypatch):
    monkeypatch.delenv("AABENCH_OFFLINE")  # for the language model
    registry, features = Registry(), tmp_path / "features.npz"
    known = dict(zip(DATA.ids, DATA.sequences)) | {str(n): s for n, s in enumerate(NEW, 1)}
    aabench.encode(known, "aac", features)
    forms = {"wrapper": "aac@{0.name}", "recipe": "{0.plugin.target}", "file": str(features)}
    specs = [
        quick(next((forms[t] for t in o.plugin.tags if t in forms), "{0.name}").format(o))
        for o in registry.offers("encoders")
        if o.package == "aabench"
    ]
    left_out = [] if find_spec("transformers") else [spec for spec in specs if "esm2" in spec]
    jobs = [(DATA, spec, "svm:C=1,gamma=1") for spec in specs if spec not in left_out]
    for offer in registry.offers("classifiers"):
        encoder = None if hasattr(offer.load(), "takes") else "aac+r-aac"
        jobs += [(data, encoder, offer.name) for data in (DATA, SEVERAL)]
    for number, job in enumerate(jobs):
        model = aabench.train(*job, tmp_path / f"{number}.model")
        model.predict(NEW, tmp_path / f"{number}.before.csv")
    monkeypatch.setenv("AABENCH_CACHE", str(tmp_path / "empty"))
    subprocess.run([sys.executable, "-c", RELOAD, tmp_path, *NEW], check=True)
    for number, job in enumerate(jobs):
        before, after = (tmp_path / f"{number}.{when}.csv" for when in ("before", "after"))
        assert before.read_text() == after.read_text(), job
    if left_out:
        missing(f"{', '.join(left_out)} need the esm extra")


def characters(kind, **options):
    return kind(analyzer="char", lowercase=False, **options)


@pytest.mark.parametrize(
    ("encoder", "classifier"),
    [
        (characters(CountVectorizer, ngram_range=(1, 2)), LogisticRegression()),
        (characters(TfidfVectorizer), SVC()),
        (make_pipeline(aabench.encoder("aac"), StandardScaler(), PCA(5)), GaussianNB()),
        ("aac", make_pipeline(FunctionTransformer(np.log1p), SelectKBest(), LogisticRegression())),
        ("aac", make_pipeline(SMOTE(k_neighbors=1), KNeighborsClassifier(3))),
    ],
)
@pytest.mark.parametrize("data", [DATA, SEVERAL])
def test_scikit_learn_objects_are_saved(encoder, classifier, data, tmp_path):
    if data.multilabel and hasattr(classifier, "steps") and "smote" in classifier.named_steps:
        data = DATA.take(range(16))  # SMOTE takes one label; this gives it something to do
    model = aabench.train(data, encoder, classifier, tmp_path / "model")
    pd.testing.assert_frame_equal(
        aabench.load_model(tmp_path / "model").predict(NEW), model.predict(NEW)
    )


class Noisy(aabench.StatelessEncoder):
    def transform(self, X):
        return np.random.default_rng().random((len(X), 2))


@pytest.mark.parametrize(
    ("encoder", "classifier", "message"),
    [
        ("aac", RandomForestClassifier(2), r"DecisionTreeClassifier in RandomForestClassifier"),
        (Noisy, "knn:k=1", "must be deterministic"),
    ],
)
def test_what_cannot_be_saved_is_refused(encoder, classifier, message, tmp_path):
    path = tmp_path / "model"
    path.write_text("precious")
    with pytest.raises(InputError, match=message):
        aabench.train(DATA, encoder, classifier, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


FUNCTION = "def encode(sequence):\n    return [sequence.count(r) for r in 'AGM']\n"
BROKEN = "def encode(sequence):\n    raise KeyError\n"
TRANSFORMER = """
import re
from dataclasses import dataclass
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer

@dataclass
class Range:
    longest: int

def _pairs(text):
    return re.findall("..", text)

class Mine(BaseEstimator):
    def __init__(self, motif="AGM"):
        self.motif = motif
        self.pattern = re.compile(f"[{motif}]")

    def fit(self, X, y=None):
        self.range_ = Range(max(map(len, X)))
        self.words_ = CountVectorizer(analyzer=_pairs, max_features=5).fit(X)
        return self

    def transform(self, X):
        counts = self.words_.transform(X).toarray()
        sizes = [len(self.pattern.findall(s)) / self.range_.longest for s in X]
        return [[*row, size] for row, size in zip(counts, sizes)]
"""


@pytest.mark.parametrize("source", [FUNCTION, TRANSFORMER], ids=["function", "transformer"])
def test_a_missing_or_changed_plugin_is_named(source, tmp_path, capsys):
    plugin, path = tmp_path / "mine.py", tmp_path / "model"
    plugin.write_text(source)
    expected = aabench.train(DATA, "mine", "knn:k=3", path, plugins=plugin).predict(NEW)
    with pytest.raises(InputError, match=r"needs the encoder 'mine'.* Pass --plugin mine\.py"):
        aabench.load_model(path)

    moved = tmp_path / "elsewhere" / "mine.py"
    moved.parent.mkdir()
    plugin.rename(moved)
    assert aabench.load_model(path, plugins=moved).predict(NEW).equals(expected)
    assert "changed" not in capsys.readouterr().err

    moved.write_text(source + "# a comment\n")
    assert aabench.load_model(path, plugins=moved).predict(NEW).equals(expected)
    assert "the code of mine has changed" in capsys.readouterr().err

    for edited in source.replace("count(r)", "count(r) / 2").replace('".."', '"..."'), BROKEN:
        moved.write_text(edited)
        with pytest.raises(InputError, match=r"no longer works.* code of mine has changed|needs `"):
            aabench.load_model(path, plugins=moved)


PIPELINE = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

encoder = make_pipeline(CountVectorizer(analyzer=lambda text: list(text)))
"""


def test_what_train_saves_can_be_found_again(tmp_path):
    plugin, path = tmp_path / "mine.py", tmp_path / "model"
    plugin.write_text(PIPELINE)
    expected = aabench.train(DATA, "mine", "knn:k=3", path, plugins=plugin).predict(NEW)
    assert aabench.load_model(path, plugins=plugin).predict(NEW).equals(expected)
    plugin.write_text(TRANSFORMER.replace("analyzer=_pairs", "analyzer=lambda text: list(text)"))
    with pytest.raises(InputError, match=r"<lambda> in Mine\.words_"):
        aabench.train(DATA, "mine", "knn:k=3", path, plugins=plugin)


def test_a_function_from_python_is_handed_over_again(tmp_path):
    def composition(sequence):
        return [sequence.count(residue) for residue in "AGM"]

    expected = aabench.train(DATA, composition, "knn:k=3", tmp_path / "model").predict(NEW)
    with pytest.raises(InputError, match=r"plugins=\[composition\]"):
        aabench.load_model(tmp_path / "model")
    model = aabench.load_model(tmp_path / "model", plugins=[composition])
    assert model.predict(NEW).equals(expected)


@pytest.fixture
def edited(tmp_path):
    """Saves a small model, and loads it after a change to its header."""

    def load(change, classifier="knn:k=1"):
        aabench.train(DATA, "aac", classifier, tmp_path / "model")
        with (
            zipfile.ZipFile(tmp_path / "model") as old,
            zipfile.ZipFile(tmp_path / "edited", "w") as new,
        ):
            header = json.loads(old.read("model.json"))
            change(header)
            new.writestr("model.json", json.dumps(header))
            for name in set(old.namelist()) - {"model.json"}:
                new.writestr(name, old.read(name))
        return aabench.load_model(tmp_path / "edited")

    return load


@pytest.mark.parametrize(
    "reference",
    [
        ["library", "os", "getcwd"],
        ["library", "this", "s"],
        ["library", "numpy", "load"],
        ["library", "sklearn.pipeline", "Parallel"],
        ["library", "sklearn.preprocessing", "scale"],
        ["helper", "count_residues"],
        ["helper", "Path"],
        ["aabench", "storage"],
        ["datasets", "sample"],
    ],
    ids=" ".join,
)
def test_a_file_can_name_no_other_code(reference, edited):
    with pytest.raises(InputError, match="which a model may not use"):
        edited(lambda header: header.update(chosen={"code": reference}))
    assert "this" not in sys.modules


def test_a_newer_version_is_refused(edited):
    with pytest.raises(InputError, match=r"version 2 .* Upgrade aabench"):
        edited(lambda header: header.update(version=2))


def test_a_library_may_gain_and_lose_parameters(edited):
    def as_if_older(header):
        parameters = header["classifier"]["object"]["parameters"]
        parameters["since_removed"] = parameters.pop("tol")
        header["versions"]["scikit-learn"] = "0.1"

    expected = aabench.train(DATA, "aac", LogisticRegression()).predict(NEW)
    assert edited(as_if_older, LogisticRegression()).predict(NEW).equals(expected)


def test_other_scores_after_an_upgrade_are_an_error(edited):
    def as_if_older(header):
        header["classifier"]["object"]["state"]["intercept_"] = 5.0
        header["versions"]["scikit-learn"] = "0.1"

    with pytest.raises(InputError, match=r"other scores.* scikit-learn has gone from 0.1"):
        edited(as_if_older, LogisticRegression())


def test_a_damaged_file_gives_the_same_predictions_or_a_clear_error(tmp_path):
    path, rng = tmp_path / "model", np.random.default_rng(0)
    expected = aabench.train(DATA, "aac", "knn:k=1", path).predict(NEW)
    whole, refused = path.read_bytes(), 0
    for place in rng.integers(len(whole), size=20):
        for damaged in whole[:place], whole[:place] + b"?" + whole[place + 1 :]:
            path.write_bytes(damaged)
            try:
                assert aabench.load_model(path).predict(NEW).equals(expected)
            except InputError:
                refused += 1
    assert refused > 20
    np.savez(tmp_path / "other.npz", x=[1])
    for other, message in ("other.npz", "no aabench model"), ("absent", "does not exist"):
        with pytest.raises(InputError, match=message):
            aabench.load_model(tmp_path / other)


def repacked(value):
    packer = Packer(Code(None, []))
    text = json.dumps(packer.pack(value), allow_nan=False)
    return Unpacker(packer.code, packer.arrays.__getitem__).unpack(json.loads(text))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    st.recursive(
        SCALARS,
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(SCALARS, inner),
        max_leaves=8,
    )
)
def test_plain_values_come_back_exactly(value):
    assert repr(repacked(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        {"array": 0},
        Counter("AAC"),
        defaultdict(int, A=1),
        [frozenset("A"), {1}, range(3), slice(1, None), Path("a/b"), float, np.float32],
        [np.float32(0.1), np.int64(3), np.str_("A"), np.bool_(True), np.dtype("f4")],
        np.array([[1, "A"], [None, (2,)]], object),
    ],
)
def test_other_values_come_back_exactly(value):
    assert repr(repacked(value)) == repr(value)


def test_sparse_matrices_and_generators_come_back():
    values = [sparse.coo_array(np.eye(2)), np.random.default_rng(3), np.random.RandomState(3)]
    matrix, *generators = repacked(values)
    assert matrix.toarray().tolist() == [[1, 0], [0, 1]]
    assert [each.random() for each in generators] == [each.random() for each in values[1:]]

"""Nothing that is fitted sees a protein on which it is then scored."""

import json
from dataclasses import replace
from zlib import crc32

import numpy as np
import pytest

import aabench
import synthetic

PROTOCOLS = ["jackknife", "jackknife:blocks=all", "kfold", "family", "family:folds=3", "split"]
SPIES = """
import json, zlib
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

class SpyEncoder(BaseEstimator):
    '''Features: the protein's checksum, and whether this fit saw it.'''
    grid = {"unused": (0, 1)}
    def __init__(self, unused=0):
        self.unused = unused
    def fit(self, X, y):
        self.seen_ = set(X)
        return self
    def transform(self, X):
        return [[zlib.crc32(s.encode()), s in self.seen_] for s in X]

class SpyClassifier(ClassifierMixin, BaseEstimator):
    '''Scores: whether this fit saw the protein, whether the encoder did, and this fit's size.'''
    grid = {"unused": (0, 1)}
    def __init__(self, unused=0, log=None):
        self.unused, self.log = unused, log
    def fit(self, X, y):
        self.seen_, self.classes_ = X, np.unique(y)
        return self
    def predict(self, X):
        with open(self.log, "a") as file:
            print(json.dumps([self.seen_.tolist(), X.tolist()]), file=file)
        return np.zeros(len(X), int)
    def decision_function(self, X):
        seen = np.isin(X[:, 0], self.seen_[:, 0])
        return np.column_stack([seen, X[:, 1], np.full(len(X), len(self.seen_))])

def aabench_encoders():
    return {"spy": SpyEncoder}

def aabench_classifiers():
    return {"spy": SpyClassifier}
"""


@pytest.fixture(scope="module")
def spies(tmp_path_factory):
    path = tmp_path_factory.mktemp("spies") / "spies.py"
    path.write_text(SPIES)
    return path


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_fitted_step_sees_a_scored_protein(protocol, spies, tmp_path):
    data = synthetic.dataset(24, family_size=2, bias=1).take([*range(24), 0, 5])
    data = replace(data, splits=[str(row % 4) for row in range(26)])
    log = tmp_path / "log"
    results = aabench.run(
        data, "spy", f'spy:log="{log}"', protocol, plugins=spies, baselines=False, jobs=1
    )
    for entry in results.trials[0].entries:
        seen_by_classifier, seen_by_encoder, training_rows = entry.scores.T
        assert not seen_by_classifier.any() and not seen_by_encoder.any()
        assert training_rows.min() >= 14
    calls = [map(np.array, json.loads(line)) for line in log.read_text().splitlines()]
    tuning = [(train, test) for train, test in calls if test[:, 1].any()]
    assert tuning
    for train, test in tuning:  # only the encoder's own training rows, and no copies across folds
        assert train[:, 1].all() and test[:, 1].all()
        assert not np.isin(test[:, 0], train[:, 0]).any()


def test_inner_folds_keep_families_together(spies, tmp_path):
    data, log = synthetic.dataset(36, family_size=3, bias=1), tmp_path / "log"
    aabench.run(data, "spy", f'spy:log="{log}"', "family", plugins=spies, baselines=False, jobs=1)
    family = {crc32(text.encode()): row // 3 for row, text in enumerate(data.sequences)}
    lines = log.read_text().splitlines()
    assert len(lines) > 100
    for line in lines:
        train, test = ({family[row[0]] for row in side} for side in json.loads(line))
        assert not train & test


@pytest.mark.parametrize("protocol", ["jackknife", "kfold", "family", "split"])
def test_shuffled_labels_score_no_better_than_chance(protocol):
    data = synthetic.dataset(90)
    labels = [data.labels[row] for row in np.random.default_rng(0).permutation(90)]
    data = replace(data, labels=labels, splits=[str(row % 4) for row in range(90)])
    data = data.take([*range(90), *range(0, 90, 3)])  # copies, which a leak would score right
    encoders = ["aac", "r-dipeptide", "sparse-aac:iterations=2,atoms=20"]
    classifiers = ["svm:smote=true,pca=15,gamma=3", "mlknn"]
    table = aabench.run(data, encoders, classifiers, protocol, "accuracy").table
    assert len(table) == 9
    assert table.value.max() < 1 / 3 + 3 * np.sqrt(2 / 9 / 80)
    assert table.value.mean() < 0.4

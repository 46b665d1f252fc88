"""Models that an earlier release wrote still open, and predict what they did then.

Run this file as a script to store a model for each built-in that has none. Never replace one: if
it fails, an attribute has changed its name or meaning, and loading must translate the old one.
"""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aabench
from aabench.registry import Registry
from aabench.toolkit import learns

FOLDER = Path(__file__).with_name("version1")
NEW = ["MKTAYIAKQRGGGQISFVKSHFSRQ", "AAAACDAAWLAAXHA", "M"]
KNN, SVM = "knn:k=3", "svm:C=10,gamma=1"
MODELS = {  # name: (several labels, encoder, classifier)
    "svm": (False, "aac", SVM),
    "svm-against-rest": (True, "grouped", SVM),
    "svm-powerset": (True, "grouped", f"{SVM},multilabel=powerset,pca=3,smote=true"),
    "mlknn": (True, "grouped", "mlknn:k=3"),
    "logistic": (False, "grouped", "logistic"),
    "logistic-several": (True, "grouped", "logistic"),
    "forest": (True, "grouped", "forest:trees=3"),
    "kernel-ridge": (True, "grouped", "kernel-ridge"),
    "commonest": (False, None, "commonest"),
    "length": (False, None, "length"),
    "best-hit": (False, None, "best-hit"),
    "sparse-aac": (False, "sparse-aac:atoms=4,nonzeros=2,iterations=2,window=10", KNN),
    "bag-of-words": (False, "bag-of-words:words=4,window=10", KNN),
    "repeated": (False, "r-aac+r-dipeptide+grouped@repeated", KNN),
    "regions": (False, "r-aac@nterm+r-aac@cterm+r-aac@segments:count=2", KNN),
}


def plugins_in(path):
    with zipfile.ZipFile(path) as archive:
        return {record["name"] for record in json.loads(archive.read("model.json"))["plugins"]}


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_predicts_as_it_did(name):
    found = aabench.load_model(FOLDER / f"{name}.model").predict(NEW)
    expected = pd.read_csv(FOLDER / f"{name}.csv", index_col="id")
    assert list(found.columns) == list(expected.columns)
    assert list(found["labels"]) == list(expected["labels"])
    assert np.allclose(found.iloc[:, 1:], expected.iloc[:, 1:])


def test_every_builtin_that_learns_has_a_stored_model():
    registry = Registry()
    needed = {
        offer.name
        for kind in ("encoders", "classifiers")
        for offer in registry.offers(kind)
        if offer.package == "aabench" and "recipe" not in offer.plugin.tags and learns(offer.load())
    }
    assert not needed.difference(*map(plugins_in, FOLDER.glob("*.model")))


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))
    import synthetic

    for name, (several, encoder, classifier) in MODELS.items():
        if not (path := FOLDER / f"{name}.model").exists():
            data = synthetic.dataset(12, multilabel=several, seed=2)
            assert data.multilabel == several
            aabench.train(data, encoder, classifier, path).predict(NEW, path.with_suffix(".csv"))

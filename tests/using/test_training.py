from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from typer.testing import CliRunner

import aabench
import synthetic
from aabench import InputError
from aabench.cli import make_app
from aabench.evaluation.folds import deal

DATA = synthetic.dataset(30)
NEW = synthetic.dataset(12, seed=1)
AAC = aabench.encoder("aac")


def test_predictions_are_those_of_scikit_learn():
    peer = LogisticRegression(C=100).fit(AAC.transform(DATA.sequences), DATA.y)
    X = AAC.transform(NEW.sequences)
    table = aabench.train(DATA, "aac", LogisticRegression(C=100)).predict(NEW)
    assert list(table.index) == NEW.ids
    assert list(table.columns) == ["labels", "score_class0", "score_class1", "score_class2"]
    assert list(table["labels"]) == [f"class{number}" for number in peer.predict(X)]
    assert np.allclose(table.iloc[:, 1:], peer.decision_function(X))


def test_several_labels_are_joined(tmp_path):
    data = synthetic.dataset(30, multilabel=True)
    model = aabench.train(data, "aac", "knn:k=1")
    model.predict(data, tmp_path / "out.tsv")
    labels = pd.read_table(tmp_path / "out.tsv")["labels"]
    assert list(labels) == list(map(";".join, data.labels))
    assert labels.str.contains(";").any()


class Neighbours(KNeighborsClassifier):
    grid = {"n_neighbors": (1, 3, 9, 21)}


@pytest.mark.parametrize("seed", range(2))
def test_a_grid_is_tuned_as_a_grid_search_by_family_would(seed):
    data = synthetic.dataset(60, family_size=4, bias=0.6, seed=seed)
    folds = PredefinedSplit(deal(data.truth, np.arange(60) // 4, 5, seed))
    search = GridSearchCV(KNeighborsClassifier(), Neighbours.grid, cv=folds)
    search.fit(AAC.transform(data.sequences), data.y)
    assert aabench.train(data, "aac", Neighbours(), seed=seed).chosen == search.best_params_


def test_inner_folds_keep_families_together():
    class Spy(aabench.Classifier):
        size: int = 0
        grid = {"size": (1, 2)}

        def learn(self, X, truth):
            trained.append(len(X))
            assert np.all(np.bincount(X[:, 0].astype(int) // 3) % 3 == 0)

        def label_scores(self, X):
            return np.zeros((len(X), 3))

    trained, data = [], synthetic.dataset(30, family_size=3)
    aabench.train(data, lambda sequence: [data.sequences.index(sequence)], Spy)
    assert trained == [24] * 10 + [30]


def test_a_sweep_keeps_its_best_point_and_the_earliest_on_a_tie(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text("def encode(s, gain=0): return [gain * s.count(r) / len(s) for r in 'AGM']")
    model = aabench.train(DATA, "mine:gain=0|1|2", "knn:k=3", plugins=plugin)
    assert model.name == "mine:gain=1 / knn:k=3"


def test_joined_features_are_scaled_once():
    model = aabench.train(DATA, "aac+dipeptide", "svm:C=1,gamma=1")
    assert model.encoder.scale and not model.classifier.scale


def test_test_rows_and_unlabelled_rows_are_left_out(capsys):
    data = replace(DATA, splits=["test"] * 6 + ["train"] * 24, labels=[*DATA.labels[:-1], ()])
    assert len(aabench.train(data, "aac", "mlknn:k=1").classifier.rows_) == 23
    assert "left out 6 proteins marked as test" in capsys.readouterr().err
    assert len(aabench.train(data, "aac", "mlknn:k=1", with_test=True).classifier.rows_) == 29


def test_the_best_hit_of_a_relative_is_its_family():
    data = synthetic.dataset(24, family_size=2, bias=0)
    model = aabench.train(data.take(range(0, 24, 2)), classifier="best-hit")
    assert list(model.predict(data)["labels"]) == [label for (label,) in data.labels]


@pytest.mark.parametrize("output", [".", "-", "proteins.tsv", "proteins.tsv/model", "mine.py"])
def test_an_unusable_output_is_refused_before_any_work(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    synthetic.write_table(DATA, tmp_path / "proteins.tsv")
    (tmp_path / "mine.py").write_text("def encode(sequence): raise RuntimeError")
    with pytest.raises(InputError, match=r"a file|an input|can't write"):
        aabench.train("proteins.tsv", output=output, plugins="mine.py")


def test_features_from_a_file_need_the_same_columns(tmp_path):
    old, new, model = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "model"
    renamed = replace(NEW, ids=[f"new{row}" for row in range(len(NEW))])
    aabench.encode(DATA, "aac", old)
    aabench.train(DATA, str(old), "knn:k=3", model)
    with pytest.raises(InputError, match=r"no features for .*new0"):
        aabench.load_model(model).predict(renamed)
    features = aabench.encode(renamed, "aac")
    features.to_csv(new)
    expected = aabench.train(DATA, "aac", "knn:k=3").predict(renamed)
    assert aabench.load_model(model, features=new).predict(renamed).equals(expected)
    for wrong, message in ("A", "from 20 features, not 1"), (features.columns[::-1], "column 'Y'"):
        features[wrong].to_csv(new)
        with pytest.raises(InputError, match=message):
            aabench.load_model(model, features=new).predict(renamed)


def test_from_an_own_encoder_to_predictions_on_the_command_line(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def encode(s): return [s.count(r) / len(s) for r in 'AGM']")
    synthetic.write_table(DATA, tmp_path / "proteins.tsv")
    trained = CliRunner().invoke(make_app(), "train proteins.tsv --plugin mine.py -o model")
    assert "wrote model: mine / svm (C=" in trained.stderr
    fasta = "".join(f">{name}\n{NEW.sequences[row]}\n" for name, row in (("a", 0), ("b", 2)))
    done = cli("predict", "model", "-", "--plugin", "mine.py", input=fasta)
    rows = [line.split(",")[:2] for line in done.stdout.splitlines()]
    assert rows == [["id", "labels"], ["a", "class0"], ["b", "class2"]]

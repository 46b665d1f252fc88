"""The harness against a naive loop over the same folds."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.naive_bayes import GaussianNB

import aabench
import synthetic
from aabench.evaluation.folds import deal


def naive_jackknife(data, blocks, encoder, classifier):
    predicted, y = np.zeros_like(data.y), data.y

    def refitted(setting, X, train, test):
        return clone(classifier).set_params(**setting).fit(X[train], y[train]).predict(X[test])

    for block in np.unique(blocks):
        outside = np.flatnonzero(blocks != block)
        fitted = clone(encoder).fit([data.sequences[row] for row in outside], y[outside])
        X = fitted.transform(data.sequences)
        inner = deal(data.truth[outside], data.twins[outside], 5, seed=0)
        splits = [(outside[inner != fold], outside[inner == fold]) for fold in range(5)]

        def inner_right(setting, X=X, splits=splits):
            pairs = [zip(refitted(setting, X, train, test), y[test]) for train, test in splits]
            return sum(np.array_equal(*pair) for fold in pairs for pair in fold)

        best = max(ParameterGrid(classifier.grid), key=inner_right)
        for row in np.flatnonzero(blocks == block):
            predicted[row] = refitted(best, X, data.twins != data.twins[row], [row])[0]
    return predicted


@pytest.mark.parametrize(
    ("classifier", "blocks", "multilabel"),
    [
        ("svm", "3", False),
        ("svm", "2", True),
        ("svm", "all", False),
        ("mlknn", "10", True),
        ("mlknn", "all", False),
    ],
)
def test_jackknife_equals_a_naive_loop(classifier, blocks, multilabel):
    data = synthetic.dataset(20, multilabel=multilabel, bias=1.5).take([*range(20), 3])
    encoder = "r-aac:candidates=6"
    results = aabench.run(data, encoder, classifier, f"jackknife:blocks={blocks}", baselines=False)
    (trial,) = results.trials
    assert len(set(trial.blocks)) == (20 if blocks == "all" else int(blocks))
    expected = naive_jackknife(
        data, trial.blocks, aabench.encoder(encoder), aabench.classifier(classifier)
    )
    predicted = trial.entries[0].predicted
    assert ((predicted if multilabel else predicted.argmax(axis=1)) == expected).all()


@pytest.mark.parametrize("multilabel", [False, True])
def test_plain_scikit_learn_classifiers_and_tiny_classes(multilabel):
    data = synthetic.dataset(30, multilabel=multilabel, bias=6)
    data.labels[0], data.labels[1], data.labels[2] = ("alone",), ("pair",), ("pair",)
    classifiers = [RidgeClassifier(alpha=0.01), GaussianNB(), "svm:smote=true", "mlknn"]
    results = aabench.run(data, "aac", classifiers, "kfold", "all")
    assert not results.failures
    assert results.boards[0].leader.headline.value > 0.6


@pytest.mark.parametrize("protocol", ["jackknife", "kfold", "family"])
def test_the_smallest_data_set(protocol):
    results = aabench.run(synthetic.dataset(2), ["aac", "r-aac"], None, protocol, "all")
    assert not results.failures
    assert results.boards[0].leader.headline.value == 0


def test_a_sweep_ranks_only_the_inner_choice():
    data = synthetic.dataset(45, bias=4)
    results = aabench.run(data, "r-aac:starts=0,window=1|70", "mlknn", "kfold", baselines=False)
    (board,) = results.boards
    (ranked,), (poor, good) = board.standings, board.points
    assert poor.rank is None and poor.headline.value < good.headline.value == ranked.headline.value
    assert {choice["encoder"] for choice in ranked.entry.chosen} == {"r-aac:starts=0,window=70"}
    metrics = results.table.metric.tolist()
    assert (metrics.count("accuracy"), metrics.count("sweep_accuracy")) == (1, 2)


def test_joined_blocks_equal_the_transformer_fitted_in_each_fold():
    data = synthetic.dataset(30, bias=1)
    (trial,) = aabench.run(data, "aac+dipeptide", "svm:C=10,gamma=1", "kfold").trials
    train = np.flatnonzero(trial.folds != 0)
    joined = aabench.encoder("aac+dipeptide").fit([data.sequences[row] for row in train])
    X = joined.transform(data.sequences)
    assert X[train, :20].var(axis=0).sum() == pytest.approx(X[train, 20:].var(axis=0).sum())
    model = aabench.classifier("svm:C=10,gamma=1,scale=false").fit(X[train], data.y[train])
    expected = model.decision_function(X[trial.folds == 0])
    np.testing.assert_allclose(trial.entries[0].scores[trial.folds == 0], expected, atol=1e-6)


def test_the_number_of_workers_changes_nothing_and_the_seed_does():
    def scores(jobs, seed):
        encoder, data = "sparse-aac:iterations=2,atoms=12", synthetic.dataset(30)
        results = aabench.run(
            data, encoder, "svm:smote=true,C=1", "kfold", jobs=jobs, seed=seed, cache=False
        )
        return results.trials[0].entries[0].scores

    assert (scores(1, 7) == scores(2, 7)).all()
    assert (scores(2, 7) != scores(2, 8)).any()

import numpy as np
import pytest


def test_comparisons_are_tidy(trial, results_of):
    made = trial({"aac / svm": 30, "pair / svm": 60, "mine / svm": 45})
    made.entries[0].reference = True
    table = results_of(made).comparisons.set_index(["encoder", "against", "other_encoder"])
    assert table.difference.to_dict() == pytest.approx(
        {
            ("pair", "reference", "aac"): 0.5,
            ("mine", "leader", "pair"): -0.25,
            ("mine", "reference", "aac"): 0.25,
            ("mine", "best_builtin", "pair"): -0.25,
            ("aac", "leader", "pair"): -0.5,
        }
    )
    assert (table.low < table.difference).all() and (table.p_value < 0.05).all()


def test_predictions_name_each_proteins_labels(trial, results_of):
    made = trial({"aac / svm": 1}, classes=tuple("abcdefghij"), size=4)
    made.truth[1, 9] = True
    made.entries[0].predicted[3] = np.zeros(10, bool)
    table = results_of(made).predictions
    assert table[["id", "fold", "truth", "predicted", "right"]].values.tolist() == [
        ["p0", 0, "a", "a", 1],
        ["p1", 0, "b;j", "c", 0],
        ["p2", 1, "c", "d", 0],
        ["p3", 1, "d", "", 0],
    ]

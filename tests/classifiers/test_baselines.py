import numpy as np

import aabench


def test_commonest_is_a_whole_label_set():
    y = np.array([[1, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 1], [1, 1, 0], [1, 1, 1]])
    model = aabench.classifier("commonest").fit(["A" * n for n in range(1, 7)], y)
    assert model.predict(["MK", "M" * 99]).tolist() == [[0, 1, 1]] * 2


def test_length_alone():
    lengths = np.arange(10, 110)
    model = aabench.classifier("length").fit(["A" * n for n in lengths], lengths >= 40)
    assert model.predict(["K", "K" * 39, "K" * 40, "K" * 900]).tolist() == [0, 0, 1, 1]


def test_best_hit_copies_the_earliest_top_hit():
    y = np.array([[1, 0, 0], [0, 1, 1], [0, 1, 0]])
    model = aabench.classifier("best-hit").fit(np.zeros((3, 3)), y)
    scores = np.array([[5, 90, 89], [40, 40, 40], [0, 0, 0], [1, 2, 3]], np.uint16)
    assert (model.predict(scores) == y[[1, 0, 0, 2]]).all()

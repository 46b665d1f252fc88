"""The two papers' claims and procedures."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from imblearn.over_sampling import SMOTE
from sklearn.decomposition import PCA
from sklearn.svm import SVC

import aabench
import synthetic
from aabench.registry import Registry
from aabench.reproduction.claims import select_papers
from aabench.reproduction.jobs import Agenda
from aabench.reproduction.published import quoted_figures
from aabench.reproduction.reproducing import _points, _rungs
from aabench_datasets.papers.locative import locative_jackknife
from aabench_datasets.papers.oversampled import SHORTCUTS, Oversampled, oversampled_jackknife
from aabench_datasets.papers.racing import race

GRID = {"C": [1, 100], "gamma": [0.3, 3]}


def test_wang_comes_back(published):
    published("virus-mploc")
    figures = aabench.reproduce("wang2017", jobs=1, ladders=False).figures
    exact = Counter((f.method, f.table) for f in figures if f.status == "exact")
    assert [exact["AAC", "3"], exact["PseAAC", "5"], exact["PseAAC", "7"]] == [1, 1, 5]
    rows_apart = [round(252 * abs(f.measured - f.published)) for f in figures if f.table == "2"]
    assert len(rows_apart) == 24 and sum(apart <= 3 for apart in rows_apart) >= 21
    by_location = [f.measured for f in figures if (f.method, f.table) == ("PseAAC2", "6")]
    assert np.dot(by_location[:6], [8, 33, 20, 87, 84, 20]) == pytest.approx(252 * by_location[6])


def test_every_rung_and_point_can_be_planned(published):
    for name in ("zd98", "ch317", "virus-mploc"):
        published(name)
    agenda = Agenda(Registry())
    chen, wang = select_papers(["chen2019", "wang2017"], agenda.registry)
    for file in (chen, wang):
        protocols = {rung.label: wanted.jobs[0].protocol for rung, wanted in _rungs(file, agenda)}
        first, *_, before_last, last = protocols.values()
        assert (first, before_last, last) == ("", "jackknife", "family")
    assert {job.parameters.get("without") for job in agenda.jobs} == {None, *SHORTCUTS}
    points = [wanted.jobs[0] for _, wanted in _points(chen, agenda)]
    assert len(set(points)) == len(points) - 2  # the paper's setting lies on both curves


def test_quoted_figures_need_no_run():
    best_first = {
        name: [f.published for f in fs] for name, fs in quoted_figures(Registry()).items()
    }
    assert best_first["zd98"] == [0.967, 0.932, 0.918, 0.917, 0.908, 0.908, 0.889]
    assert (best_first["ch317"][0], len(best_first["virus-mploc"])) == (0.948, 7)


@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=8), elements=st.integers(0, 2)))
@settings(derandomize=True, database=None, deadline=None)
def test_the_race_finds_what_a_full_search_finds(errors):
    margins = np.random.default_rng(0).normal(size=errors.shape)
    best = race(lambda *place: (errors[place], margins[place]), *errors.shape)
    assert best == errors.sum(axis=1).argmin()


def test_locative_rows_against_refitting():
    data = synthetic.dataset(24, multilabel=True, bias=1.0)
    model = aabench.classifier("mlknn:k=1,allow_empty=true")
    output = locative_jackknife(data, aabench.encoder("aac"), model, 0)
    proteins = [row for column in data.truth.T for row in np.flatnonzero(column)]
    X, y = aabench.encoder("aac").transform(data.sequences)[proteins], data.y[proteins]
    refitted = [
        model.fit(np.delete(X, row, 0), np.delete(y, row, 0)).predict(X[[row]])[0]
        for row in range(len(X))
    ]
    assert len(X) > len(data) and (output["predicted"] == refitted).all()
    assert output["strata"].sum(axis=0).tolist() == data.truth.sum(axis=0).tolist()


def chen(data, without, encoder="aac"):
    encoder = aabench.encoder(encoder) if isinstance(encoder, str) else encoder
    options = {"components": 5, "growth": {"class1": 1.5}, "grid": GRID, "without": without}
    return oversampled_jackknife(data, encoder, aabench.classifier("svm:scale=false"), 3, **options)


def test_the_published_procedure_against_scikit_learn():
    data = synthetic.dataset(28, classes=2, bias=0.8)
    X = PCA(5).fit_transform(aabench.encoder("aac").transform(data.sequences))
    X, y = SMOTE(sampling_strategy={1: 21}, random_state=3).fit_resample(X, data.y)

    def right(row, C, gamma):
        rows, labels = np.delete(X, row, 0), np.delete(y, row)
        machine = SVC(C=C, gamma=gamma / rows.var(axis=0).sum()).fit(rows, labels)
        return machine.predict(X[[row]])[0] == y[row]

    full = [[right(row, C, g) for row in range(35)] for C in GRID["C"] for g in GRID["gamma"]]
    assert len(set(map(sum, full))) > 1
    output = chen(data, None)
    assert (output["truth"] == output["predicted"]).all(axis=1).tolist() == max(full, key=sum)


def test_each_rung_stops_one_more_fit_from_seeing_held_out_proteins(monkeypatch):
    data = synthetic.dataset(30, classes=2).take([*range(30), 0])
    encoded, resampled, resample = [], [], Oversampled.resample

    class Watched(type(aabench.encoder("aac"))):
        def fit(self, X, y=None):
            encoded.append(len(X))
            return self

    def watched(self, X, y):
        resampled.append(len(X))
        return resample(self, X, y)

    monkeypatch.setattr(Oversampled, "resample", watched)
    seen = {}
    for without in (None, *SHORTCUTS):
        del encoded[:], resampled[:]
        scored = len(chen(data, without, Watched())["truth"])
        seen[without] = scored, max(resampled), min(resampled) < 26, max(encoded) == 31
    assert seen == {  # rows scored, most rows in SMOTE, inner folds, the encoder saw all
        None: (38, 31, False, True),
        "synthetic": (31, 31, False, True),
        "duplicates": (31, 31, False, True),
        "oversampling": (31, 30, False, True),
        "tuning": (31, 30, True, True),
        "dictionary": (31, 30, True, False),
    }

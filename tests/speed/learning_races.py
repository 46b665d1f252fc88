"""Sparse coding and the two jackknives."""

import numpy as np
from descriptor_races import proteins
from imblearn.pipeline import Pipeline
from scipy.spatial.distance import cdist
from sklearn.linear_model import orthogonal_mp_gram
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import Race, best_time

import aabench
from aabench.toolkit import k_fold, numbering, pack
from aabench_plugins.kernels import ksvd as our_ksvd
from aabench_plugins.kernels import omp as our_omp
from aabench_plugins.kernels.windows import Windows

ATOMS, NONZEROS, ITERATIONS = 50, 4, 30


def windows(count):
    return Windows(pack(proteins()[:2000]), 35).sample(count, np.random.default_rng(0))


def learnt(signals):
    return our_ksvd.ksvd(lambda: [signals], ATOMS, NONZEROS, ITERATIONS, np.random.default_rng(0))


def oracle_codes(signals, atoms):
    return orthogonal_mp_gram(atoms @ atoms.T, atoms @ signals.T, n_nonzero_coefs=NONZEROS).T


def omp():
    import spams

    signals, atoms = windows(200_000), learnt(windows(5000))
    ours, (chosen, values) = best_time(lambda: our_omp.omp(signals, atoms, NONZEROS), warm=True)
    theirs, their_codes = best_time(lambda: spams.omp(signals.T, atoms.T, L=NONZEROS, numThreads=1))
    codes = np.zeros((len(signals), ATOMS))
    np.add.at(codes, (np.arange(len(signals))[:, None], chosen), values)
    right = np.allclose(codes[::100], oracle_codes(signals[::100], atoms))
    same = np.isclose(codes, their_codes.toarray().T).all(axis=1).mean()
    job, remark = "OMP, 50 atoms, 4 non-zeros", f"{same:.0%} equal; SPAMS has another variant"
    return [Race(job, "SPAMS", "200,000 windows", theirs, ours, 3, right, remark)]


def ksvd():
    from ksvd import ApproximateKSVD

    signals = windows(aabench.encoder("sparse-aac").sample)
    peer = ApproximateKSVD(ATOMS, ITERATIONS, transform_n_nonzero_coefs=NONZEROS)
    ours, atoms = best_time(lambda: learnt(signals), warm=True)
    np.random.seed(0)
    theirs, _ = best_time(lambda: peer.fit(signals))
    error, their_error = (
        np.linalg.norm(signals - oracle_codes(signals, each) @ each) / np.linalg.norm(signals)
        for each in (atoms, peer.components_)
    )
    job, remark = "K-SVD, 30 iterations", f"error {error:.3f} against {their_error:.3f}"
    size = f"{len(signals):,} windows"
    return [Race(job, "ksvd", size, theirs, ours, 200, error <= their_error, remark)]


def naive_posteriors(distances, truth, held_out, k):
    """ML-kNN with a smoothing of 1, fitted without one row and applied to it."""
    train = np.delete(np.arange(len(truth)), held_out)
    votes = truth[train][np.argsort(distances[:, train], kind="stable")[:, :k]].sum(axis=1)
    alike = votes[train] == votes[held_out]
    yes, no = (
        (1 + side.sum(axis=0)) * (1 + (side & alike).sum(axis=0)) / (k + 1 + side.sum(axis=0))
        for side in (truth[train], ~truth[train])
    )
    return yes / (yes + no)


def mlknn():
    from skmultilearn.adapt import MLkNN

    data = aabench.load("virus-mploc")
    X, y = aabench.encoder("dipeptide").transform(data.sequences), data.truth.astype(int)
    folds, model = np.arange(len(X))[:, None], aabench.classifier("mlknn:k=10,allow_empty=true")

    def refitted(fold):
        peer = MLkNN(k=10).fit(np.delete(X, fold, axis=0), np.delete(y, fold, axis=0))
        return peer.predict(X[fold]).toarray()[0]

    ours, (predicted, scores) = best_time(lambda: model.predict_left_out(X, y, list(folds)), True)
    theirs, their_predicted = best_time(lambda: np.array([refitted(fold) for fold in folds]))
    distances = cdist(X, X).round(10) + np.diag(np.full(len(X), np.inf))
    right = np.allclose(
        scores, [naive_posteriors(distances, data.truth, row, 10) for (row,) in folds]
    )
    same = (predicted == their_predicted).all(axis=1).mean()
    remark = f"{same:.0%} equal; its rows are their own neighbours"
    size, peer = "Virus-mPLoc, 207 x 400", "scikit-multilearn-ng"
    return [Race("ML-kNN jackknife", peer, size, theirs, ours, 200, right, remark)]


class InnerFolds:
    """Deals the peer's grid search the folds that the harness uses."""

    def get_n_splits(self, *data, **options):
        return 5

    def split(self, X, y, groups=None):
        twins = numbering([row.tobytes() for row in X])
        return [(b.train, b.test) for b in k_fold(y[:, None] == np.unique(y), twins, 5, 0)]


def svm():
    """One cell of a board, from sequences to held-out predictions, with the same grid."""
    data = aabench.load("zd98")
    y, grid = data.truth.argmax(axis=1), aabench.classifier("svm").grid
    search = GridSearchCV(
        Pipeline([("scale", StandardScaler()), ("svm", SVC(break_ties=True))]),
        {"svm__C": grid["C"], "svm__gamma": [gamma / 20 for gamma in grid["gamma"]]},
        scoring=lambda model, X, y: (model.predict(X) == y).sum(),
        cv=InnerFolds(),
    )

    def peer():
        X = aabench.encoder("aac").transform(data.sequences)
        return cross_val_predict(search, X, y, groups=data.twins, cv=LeaveOneGroupOut())

    def cell(protocol):
        results = aabench.run(data, "aac", "svm", protocol, baselines=False, jobs=1, cache=False)
        return results.trials[0].entries[0].predicted.argmax(axis=1)

    blocked, from_blocks = best_time(lambda: cell("jackknife"), warm=True)
    refitting, predicted = best_time(lambda: cell("jackknife:blocks=all"))
    theirs, their_predicted = best_time(peer)
    right = np.array_equal(predicted, their_predicted)
    return [
        Race(job, "imblearn Pipeline, GridSearchCV", "ZD98, AAC", theirs, ours, goal, right, remark)
        for job, ours, goal, found in (
            ("Tuned SVM jackknife, 10 blocks", blocked, 20, from_blocks),
            ("Tuned SVM jackknife, identical folds", refitting, 3, predicted),
        )
        for remark in [f"{(found == their_predicted).sum()} of {len(y)} predictions equal"]
    ]


ROWS = {row.__name__: row for row in (omp, ksvd, mlknn, svm)}

import shutil
from dataclasses import replace

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

import aabench
import synthetic
from aabench import Block, InputError, Plan, limits
from aabench.building import build
from aabench.cache import Cache
from aabench.registry import Registry
from aabench.sequences.families import Relatives


def plan(spec, data, seed=0):
    protocol = build("protocols", spec, Registry()).points[0].estimator
    made = protocol.plan(data, seed, Relatives(data))
    made.check(data)
    return made


def fold_numbers(made, rows):
    numbers = np.full(rows, -1)
    for number, fold in enumerate(fold for block in made.blocks for fold in block.folds):
        numbers[fold] = number
    return numbers


def related_by_biopython(sequences):
    aligner = PairwiseAligner(mode="local", open_gap_score=-12, extend_gap_score=-1)
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    residues = sum(map(len, set(sequences)))
    for one in range(len(sequences)):
        for other in range(one):
            pair = sequences[one], sequences[other]
            shorter = min(map(len, pair))
            if 0.041 * shorter * residues * np.exp(-0.267 * aligner.score(*pair)) < 1e-3:
                identical = aligner.align(*pair)[0].counts().identities
                yield from [(one, other)] * (identical >= 0.3 * shorter)


@pytest.mark.parametrize("spec", ["jackknife", "jackknife:blocks=all", "kfold", "family"])
def test_every_row_is_held_out_once_and_with_its_copies(spec):
    data = synthetic.dataset(30).take([*range(30), 4, 4, 9])
    numbers = fold_numbers(plan(spec, data), len(data))
    assert numbers.min() >= 0
    assert numbers[4] == numbers[30] == numbers[31] and numbers[9] == numbers[32]
    assert numbers.max() + 1 == (5 if spec == "kfold" else 30)


def test_kfold_is_stratified_and_seeded():
    data = synthetic.dataset(60, classes=4)
    assert all((data.truth[b.test].sum(axis=0) == 3).all() for b in plan("kfold", data).blocks)
    first, again, other = (fold_numbers(plan("kfold", data, seed), 60) for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize("spec", ["family", "family:folds=3", "family:aligner=mmseqs2"])
def test_family_finds_planted_families(spec, missing):
    if "mmseqs2" in spec and not shutil.which("mmseqs"):
        missing("needs the mmseqs program")
    data = synthetic.dataset(36, family_size=3, bias=1)
    made = plan(spec, data)
    assert (made.families == np.arange(36) // 3).all()
    assert not np.ptp(fold_numbers(made, 36).reshape(-1, 3), axis=1).any()
    assert ("MMseqs2" if "mmseqs2" in spec else "PyOpal") in made.notes[0]


def test_the_identity_threshold_is_a_parameter():
    data = synthetic.dataset(12, family_size=3, bias=1)
    assert plan("family:identity=0.99", data).families.max() == 11


@pytest.mark.parametrize(
    ("name", "low", "high"), [("zd98", 21, 21), ("ch317", 114, 117), ("virus-mploc", 194, 196)]
)
def test_published_family_counts(published, name, low, high):
    assert low <= plan("family", published(name)).families.max() + 1 <= high


def test_no_related_pair_straddles_a_fold(published):
    data = published("zd98")
    pairs = list(related_by_biopython(data.sequences))
    assert len(pairs) > 200
    for spec in ("family", "family:folds=5"):
        numbers = fold_numbers(plan(spec, data), len(data))
        assert all(numbers[one] == numbers[other] for one, other in pairs)


def test_own_groups_replace_clustering_and_a_lone_class_is_named():
    data = synthetic.dataset(12)
    groups = ["all of class0" if row % 3 == 0 else f"g{row}" for row in range(12)]
    made = plan("family", replace(data, groups=groups))
    assert made.families.max() + 1 == 9
    assert any("class0 lies wholly within one family" in note for note in made.notes)


def test_many_families_are_held_out_in_folds():
    data = replace(synthetic.dataset(510), groups=list(map(str, range(510))))
    assert [len(block.folds) for block in plan("family", data).blocks] == [1] * 5


def test_too_large_to_align(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ALIGNED_SEQUENCES", 10)
    data = synthetic.dataset(12)
    with pytest.raises(InputError, match="aligner=mmseqs2"):
        Relatives(data, Cache(False)).families()
    (trial,) = aabench.run(data, "aac", "mlknn", "kfold").trials
    assert trial.unit == "proteins" and "too large to align" in trial.notes[0]
    assert [e.encoder for e in trial.entries] == ["aac", "commonest", "length"]


def test_split_tests_on_test_rows_and_drops_their_copies_from_training():
    data = synthetic.dataset(9).take([*range(9), 8])
    (block,) = plan("split", replace(data, splits=["train"] * 6 + ["test"] * 3 + ["train"])).blocks
    assert block.train.tolist() == [0, 1, 2, 3, 4, 5] and block.test.tolist() == [6, 7, 8]


def test_split_rotates_through_folds():
    data = replace(synthetic.dataset(8), splits=list("12341234"))
    made = plan("split", data)
    assert fold_numbers(made, 8).tolist() == made.groups.tolist() == [0, 1, 2, 3] * 2
    with pytest.raises(InputError, match="no folds"):
        plan("split", synthetic.dataset(8))


def test_a_leaky_plan_is_refused():
    data = synthetic.dataset(4).take([0, 1, 2, 3, 0])
    with pytest.raises(InputError, match="trains on a sequence that it holds out"):
        Plan([Block(np.arange(4), [np.array([4])])], data.twins).check(data)

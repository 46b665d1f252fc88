"""The checks of an encoder. Each returns what it found, or raises `InputError` with the fault."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone

from aabench.contracts.encoder import fit_with_groups, learns
from aabench.contracts.joined import Joined
from aabench.errors import InputError, cause
from aabench.evaluation.fitting import seed_globals
from aabench.sequences.alphabet import RESIDUES
from aabench.sequences.dataset import Dataset

# Of a feature's own largest value, and of the largest of all: room for a float32 model's noise.
RELATIVE, ABSOLUTE = 1e-4, 1e-7
UNUSUAL = {
    "1 residue": "M",
    "2 residues": "MK",
    "7 residues": "GAGAGAW",
    "one residue repeated": "A" * 60,
    "X, B, Z and J": "MKXXLBVZAJGHTRESDQWYXPLK",
    "only X": "X" * 12,
    "1,200 residues": (RESIDUES + RESIDUES[::3] + "LLK") * 40,
}
ALONE = 4  # proteins that are also encoded by themselves


class NotApplicable(Exception):
    """The check says nothing about this encoder."""


@dataclass(frozen=True)
class Subject:
    """An encoder, with two sets of proteins to fit it on and one to encode."""

    encoder: Any
    train: Dataset
    other_train: Dataset
    test: Dataset

    def fitted(self, encoder: Any = None, train: Dataset | None = None) -> Any:
        encoder, train = deepcopy(self.encoder) if encoder is None else encoder, train or self.train
        seed_globals(0)
        if isinstance(encoder, Joined):
            return encoder.fit(train.sequences, train.y, train.twins, train.ids)
        if learns(encoder) or hasattr(encoder, "fit"):
            fit_with_groups(encoder, list(train.sequences), train.y, train.twins)
        return encoder

    def encode(self, encoder: Any, rows: Sequence[int] | None = None) -> np.ndarray:
        data = self.test if rows is None else self.test.take(rows)
        return _matrix(encoder, data.sequences, data.ids)


def _matrix(encoder: Any, sequences: Sequence[str], ids: Sequence[str]) -> np.ndarray:
    extra = {"ids": list(ids)} if getattr(encoder, "needs_ids", False) else {}
    output = encoder.transform(list(sequences), **extra)
    matrix = np.array(output.toarray() if issparse(output) else output, dtype=float)
    if matrix.ndim != 2 or len(matrix) != len(sequences) or not matrix.shape[1]:
        raise InputError(f"{len(sequences)} sequences gave the shape {matrix.shape}")
    return matrix


def require_same(expected: np.ndarray, found: np.ndarray, fault: str, rows: Any = ...) -> None:
    """`found` must match those rows of `expected`."""
    if expected[rows].shape != found.shape:
        raise InputError(f"{fault} ({expected.shape[1]} features, then {found.shape[1]})")
    size = np.abs(np.where(np.isfinite(expected), expected, 0)).max(axis=0)
    noise = RELATIVE * size + ABSOLUTE * size.max()
    close = np.isclose(found, expected[rows], rtol=0, atol=noise, equal_nan=True)
    if not close.all():
        row, column = np.argwhere(~close)[0]
        before, after = expected[rows][row, column], found[row, column]
        raise InputError(f"{fault} (feature {column + 1} was {before:.6g}, then {after:.6g})")


def features(subject: Subject) -> np.ndarray:
    return subject.encode(subject.fitted())


def shape(subject: Subject) -> str:
    encoder = subject.fitted()
    width, alone = subject.encode(encoder).shape[1], subject.encode(encoder, [0]).shape[1]
    if alone != width:
        raise InputError(f"a batch gave {width} features, but one protein gave {alone}")
    try:
        names = list(encoder.get_feature_names_out())
    except (AttributeError, NotImplementedError):
        return f"{width:,} numbered features for each protein"
    if len(names) != width or len(set(names)) != width:
        raise InputError(f"{width} features have {len(names)} names, {len(set(names))} distinct")
    return f"{width:,} named features for each protein"


def finite(subject: Subject) -> str:
    bad = ~np.isfinite(features(subject))
    if bad.any():
        column, rows = bad.any(axis=0).argmax(), bad.any(axis=1).sum()
        raise InputError(
            f"NaN or infinity for {rows} of {len(bad)} proteins (feature {column + 1})"
        )
    return "no NaN and no infinity"


def determinism(subject: Subject) -> str:
    encoder = subject.fitted()
    first = subject.encode(encoder)
    require_same(first, subject.encode(encoder), "a second call gave other features")
    require_same(
        first, features(subject), "a new copy gave other features; seed it by random_state"
    )
    return "the same features every time"


def unusual(subject: Subject) -> str:
    if getattr(subject.encoder, "needs_ids", False):
        raise NotApplicable("its features are found by id")
    encoder = subject.fitted()
    width = subject.encode(encoder, [0]).shape[1]
    for name, sequence in UNUSUAL.items():
        try:
            row = _matrix(encoder, [sequence], [name])
        except Exception as error:
            raise InputError(f"on a sequence of {name}: {cause(error)}") from error
        if row.shape[1] != width:
            raise InputError(f"a sequence of {name} gave {row.shape[1]} features, not {width}")
        if not np.isfinite(row).all():
            raise InputError(f"a sequence of {name} gave NaN or infinity")
    return "from 1 to 1,200 residues, repeats, and X, B, Z and J"


def cloning(subject: Subject) -> str:
    copy = subject.fitted(clone(subject.encoder))
    first = subject.encode(copy)
    if learns(copy):
        other = subject.fitted(clone(subject.encoder), subject.other_train)
        fault = "fitting one clone changed another, so folds would leak into each other"
        require_same(first, subject.encode(copy), fault)
        fault = "a clone remembers an earlier fit; keep what is learnt out of the parameters"
        require_same(first, subject.encode(subject.fitted(clone(other))), fault)
    else:
        require_same(first, subject.encode(subject.fitted(clone(copy))), "a clone differs")
    return "a clone gives the same features, and shares no state"


def batch(subject: Subject) -> str:
    encoder = subject.fitted()
    together = subject.encode(encoder)
    rows = list(range(len(together)))
    fault = "a protein's features depend on the others in its batch, which leaks. Learn in `fit`"
    for part in [rows[1::2], *([row] for row in rows[:ALONE])]:
        require_same(together, subject.encode(encoder, part), fault, part)
    return "a protein's features are the same alone as among others"


def order(subject: Subject) -> str:
    encoder = subject.fitted()
    rows = np.roll(np.arange(len(subject.test))[::-1], 3).tolist()
    fault = "the features change with the order of the proteins"
    require_same(subject.encode(encoder), subject.encode(encoder, rows), fault, rows)
    return "rows follow the order of the proteins"


def stateless(subject: Subject) -> str:
    if learns(subject.encoder):
        raise NotApplicable("it learns, so it is fitted inside the folds")
    fault = "it says `learns = False`, but"
    try:
        unfitted = subject.encode(deepcopy(subject.encoder))
    except Exception as error:
        raise InputError(f"{fault} fails unless it is fitted: {cause(error)}") from error
    for train in (subject.train, subject.other_train):
        fitted = subject.encode(subject.fitted(train=train))
        require_same(unfitted, fitted, f"{fault} fitting changes its features")
    return "fitting changes nothing, as `learns = False` says"

"""A few training proteins with their features and scores, to tell if a model still works alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from aabench.contracts.encoder import features_of, names_of, numbered
from aabench.errors import InputError
from aabench.sequences.alphabet import AMBIGUOUS
from aabench.sequences.dataset import Dataset

LENGTH_QUANTILES = (0, 0.25, 0.5, 0.75, 0.95)
SHARE_OF_SPREAD = 1e-3  # a feature may move this far: more than rounding on another machine does
ROUNDING = 1e-6
SPREAD_ROWS = 2000

Classify = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Probe:
    sequences: list[str]
    inputs: np.ndarray  # what the classifier got for them
    spread: np.ndarray  # of each feature, over the training proteins
    names: list[str]  # of the features, if they are looked up by id
    predicted: np.ndarray
    scores: np.ndarray

    @classmethod
    def take(cls, data: Dataset, X: np.ndarray, encoder: Any, classify: Classify) -> Self:
        """Proteins of several lengths, and one with an ambiguous residue if there is any."""
        by_length = np.argsort([len(sequence) for sequence in data.sequences], kind="stable")
        rows = [by_length[int(share * (len(data) - 1))] for share in LENGTH_QUANTILES]
        unusual = (r for r in by_length if any(c in data.sequences[r] for c in AMBIGUOUS))
        picked = data.take(dict.fromkeys([*rows, next(unusual, rows[0])]))
        sequences = list(picked.sequences)
        if encoder is None:
            inputs, spread = np.array(sequences, object), np.zeros(0)
        else:
            inputs = features_of(encoder, sequences, picked.ids)
            spread = X[:: len(X) // SPREAD_ROWS + 1].std(axis=0)
        names = names_of(encoder, X.shape[1]) if getattr(encoder, "needs_ids", False) else []
        return cls(sequences, inputs, spread, names, *classify(inputs))

    def check_columns(self, encoder: Any, width: int) -> None:
        """Another file of features must have the columns that the model learnt from."""
        if width != self.inputs.shape[1]:
            raise InputError(f"the model learnt from {self.inputs.shape[1]} features, not {width}")
        names = names_of(encoder, width) if self.names else []
        if names != self.names and numbered(width) not in (names, self.names):
            now, then = next(pair for pair in zip(names, self.names) if pair[0] != pair[1])
            raise InputError(f"the features have the column {now!r} where the model had {then!r}")

    def same_features(self, encoder: Any) -> bool:
        """Features that are looked up by id can't be probed: the file may hold other proteins."""
        if encoder is None or getattr(encoder, "needs_ids", False):
            return True
        X = features_of(encoder, self.sequences, None)
        allowed = SHARE_OF_SPREAD * self.spread + ROUNDING * np.abs(self.inputs) + 1e-12
        return X.shape == self.inputs.shape and bool((np.abs(X - self.inputs) <= allowed).all())

    def same_answers(self, classify: Classify) -> bool:
        predicted, scores = classify(self.inputs)
        close = np.allclose(scores, self.scores, rtol=ROUNDING, atol=ROUNDING)
        return close and np.array_equal(predicted, self.predicted)

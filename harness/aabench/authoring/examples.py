"""The proteins on which encoders are checked."""

from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from aabench.contracts.joined import parts_of
from aabench.errors import InputError
from aabench.sequences.alphabet import RESIDUES
from aabench.sequences.dataset import Dataset

TRAIN_ROWS, TEST_ROWS, CLASSES = 30, 8, 3
ROWS = 2 * TRAIN_ROWS + TEST_ROWS


def example_sets(encoder: Any, data: Dataset | None) -> tuple[Dataset, Dataset, Dataset]:
    """Two sets to fit on and one to encode: drawn from `data`, or else made up."""
    rng = np.random.default_rng(0)
    data = data or _made_up(rng, _known_ids(encoder))
    if len(data) < 6:
        raise InputError(f"{data.name} has {len(data)} proteins, and a check needs at least 6")
    rows = rng.permutation(len(data))[:ROWS].tolist()
    test = min(TEST_ROWS, len(rows) // 3)
    return data.take(rows[test::2]), data.take(rows[test + 1 :: 2]), data.take(rows[:test])


def _made_up(rng: np.random.Generator, ids: list[str]) -> Dataset:
    odds = rng.dirichlet(np.full(len(RESIDUES), 5), CLASSES)
    sequences = [
        "".join(rng.choice(list(RESIDUES), rng.integers(50, 120), p=odds[row % CLASSES]))
        for row in range(ROWS)
    ]
    labels = [(f"class{row % CLASSES}",) for row in range(ROWS)]
    data = Dataset("examples", [f"protein{row + 1}" for row in range(ROWS)], sequences, labels)
    return replace(data, ids=list(islice(cycle(ids), ROWS))) if ids else data


def _known_ids(encoder: Any) -> list[str]:
    parts = parts_of(encoder)
    return next((list(part.known_ids()) for part in parts if hasattr(part, "known_ids")), [])

"""Fitting and running plugins in this process, outside any evaluation."""

import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from aabench.contracts.encoder import features_of, fit_with_groups, learns
from aabench.contracts.joined import Joined
from aabench.errors import InputError, TaskFailed, cause
from aabench.execution.origins import users_line
from aabench.limits import FIRST_BATCH_ROWS
from aabench.sequences.dataset import Dataset

BATCH_VALUES = 1_000_000


@contextmanager
def running(label: str, seed: int = 0) -> Iterator[None]:
    """Run a plugin as a worker would: seeded, printing to standard error, failing in one line."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (InputError, TaskFailed):
        raise
    except Exception as error:
        raise TaskFailed(f"{label}: {cause(error)}{users_line(error)}") from error
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def fit_encoder(encoder: Any, data: Dataset, groups: np.ndarray) -> Any:
    """Fit in place, if the encoder learns. Data with no labels gives it none."""
    sequences, y = list(data.sequences), data.y if data.classes else None
    if isinstance(encoder, Joined):
        return encoder.fit(sequences, y, groups, data.ids) if encoder.learns else encoder
    return fit_with_groups(encoder, sequences, y, groups) if learns(encoder) else encoder


def encoded(
    encoder: Any, label: str, batches: Iterable[Dataset]
) -> Iterator[tuple[Dataset, np.ndarray]]:
    """Proteins with their features, in parts of at most `BATCH_VALUES` values or one row."""
    width, dtype = 0, None
    for batch in batches:
        start = 0
        while start < len(batch):
            stop = start + (max(BATCH_VALUES // width, 1) if width else FIRST_BATCH_ROWS)
            part = _between(batch, start, stop)
            with running(label):
                matrix = features_of(encoder, part.sequences, part.ids)
            if not width:
                width, dtype = matrix.shape[1], matrix.dtype
            if matrix.shape[1] != width:
                raise InputError(f"{label} gave {width} features, and then {matrix.shape[1]}")
            yield part, matrix.astype(dtype, copy=False)
            start = stop


def _between(data: Dataset, start: int, stop: int) -> Dataset:
    rows = slice(start, stop)
    return Dataset(data.name, data.ids[rows], data.sequences[rows], data.labels[rows])

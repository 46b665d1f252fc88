"""Public helpers for plugin authors, beyond the base classes that `aabench` itself offers."""

# ruff: noqa: F401
from aabench.cache import Cache, digest
from aabench.contracts.component import (
    Component,
    Count,
    Folds,
    Fraction,
    Lags,
    NonNegative,
    Positive,
    Seed,
)
from aabench.contracts.encoder import features_of, fit_with_groups, learns, names_of, numbered
from aabench.contracts.scaling import standardiser
from aabench.evaluation.fitting import evaluate_block, predict_folds
from aabench.evaluation.folds import k_fold, leave_group_out, members
from aabench.evaluation.predicting import Labelled
from aabench.limits import check_matrix, check_width
from aabench.notices import notify, progress
from aabench.sequences.alphabet import UNKNOWN, clean, clean_all, rule_notes
from aabench.sequences.dataset import TEST, TRAIN, numbering
from aabench.sequences.download import fetch, offline
from aabench.sequences.families import IDENTITY, Aligner, Relatives
from aabench.sequences.packing import pack
from aabench.sequences.reading.tables import read_rows

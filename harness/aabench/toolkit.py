"""Public helpers for plugin authors, beyond the base classes that `aabench` itself offers."""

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
from aabench.contracts.encoder import features_of, fit_with_groups, learns, names_of
from aabench.contracts.scaling import standardiser
from aabench.evaluation.folds import k_fold, leave_group_out, members
from aabench.limits import check_matrix, check_width
from aabench.sequences.alphabet import UNKNOWN, clean, clean_all, rule_notes
from aabench.sequences.dataset import TEST, TRAIN, numbering
from aabench.sequences.download import fetch
from aabench.sequences.families import IDENTITY, Aligner, Relatives
from aabench.sequences.packing import pack

__all__ = [
    "IDENTITY", "TEST", "TRAIN", "UNKNOWN", "Aligner", "Component", "Count", "Folds", "Fraction",
    "Lags", "NonNegative", "Positive", "Relatives", "Seed", "check_matrix", "check_width", "clean",
    "clean_all", "features_of", "fetch", "fit_with_groups", "k_fold", "learns", "leave_group_out",
    "members", "names_of", "numbering", "pack", "rule_notes", "standardiser",
]  # fmt: skip

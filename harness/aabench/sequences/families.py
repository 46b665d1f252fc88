"""Who is related to whom in a data set."""

import os
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pyopal
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from aabench import limits
from aabench.cache import Cache, digest
from aabench.errors import InputError
from aabench.sequences import alignment, mmseqs
from aabench.sequences.dataset import Dataset, numbering

Aligner = Literal["opal", "mmseqs2"]
IDENTITY = 0.3


class Relatives:
    """Alignment scores and families, computed on first use and cached."""

    def __init__(self, data: Dataset, cache: Cache | None = None, threads: int = 0) -> None:
        self.data = data
        self.cache = cache or Cache()
        self.threads = threads or os.cpu_count() or 1
        self.distinct = list(dict.fromkeys(data.sequences))
        self.residues = sum(map(len, self.distinct))
        self._needed_alignments = False
        self._found: dict[tuple[float, str], np.ndarray] = {}
        code = [Path(module.__file__ or "").read_bytes() for module in (alignment, mmseqs)]
        self._key = digest(data.sequence_digest, pyopal.__version__, *code)

    @property
    def known(self) -> bool:
        """Whether the default families are given, or cheap to find."""
        return self.data.groups is not None or self.affordable

    @property
    def affordable(self) -> bool:
        """Whether all pairs' scores are quick to get, or are needed anyway."""
        return self._needed_alignments or (
            self.residues <= limits.QUICK_ALIGNED_RESIDUES
            and len(self.distinct) <= limits.MAX_ALIGNED_SEQUENCES
        )

    def scores(self) -> np.ndarray:
        """Local alignment scores, rows by rows. Identical sequences score the maximum."""
        twins = self.data.twins
        scores = self._distinct_scores[np.ix_(twins, twins)]
        scores[twins[:, None] == twins] = alignment.MAX_SCORE
        return scores

    def families(self, identity: float = IDENTITY, aligner: Aligner = "opal") -> np.ndarray:
        """A family number for each row. The data set's own groups replace clustering."""
        twins = self.data.twins
        if self.data.groups is not None:
            groups = len(self.distinct) + numbering(self.data.groups)
            return _components(np.column_stack([twins, groups]), groups.max() + 1, twins)
        self._needed_alignments |= aligner == "opal"
        if (identity, aligner) not in self._found:
            self._found[identity, aligner] = self.cache.remember(
                "alignments",
                digest(self._key, float(identity), self.method(aligner)),
                lambda: {"families": self._cluster(identity, aligner)},
            )["families"]
        return self._found[identity, aligner]

    def method(self, aligner: Aligner = "opal") -> str:
        """Where the families come from, for the record."""
        if self.data.groups is not None:
            return "the data set's own groups"
        return (
            f"PyOpal {pyopal.__version__}" if aligner == "opal" else f"MMseqs2 {mmseqs.version()}"
        )

    def _cluster(self, identity: float, aligner: Aligner) -> np.ndarray:
        if aligner == "mmseqs2":
            pairs = mmseqs.related_pairs(self.distinct, identity, self.threads)
            return _components(pairs, len(self.distinct), self.data.twins)
        roots = alignment.link(self.distinct, self._distinct_scores, identity)
        return numbering(roots[self.data.twins].tolist())

    @cached_property
    def _distinct_scores(self) -> np.ndarray:
        if (
            self.residues > limits.MAX_ALIGNED_RESIDUES
            or len(self.distinct) > limits.MAX_ALIGNED_SEQUENCES
        ):
            raise InputError(
                f"{self.data.name} has {len(self.distinct):,} sequences and {self.residues:,}"
                f" residues; exact alignment takes at most {limits.MAX_ALIGNED_SEQUENCES:,} and"
                f" {limits.MAX_ALIGNED_RESIDUES:,}. Use -p family:aligner=mmseqs2, or add a"
                " `group` column."
            )
        return self.cache.remember(
            "alignments",
            self._key,
            lambda: {"scores": alignment.all_scores(self.distinct, self.threads)},
        )["scores"]


def _components(pairs: np.ndarray, nodes: int, node_of_row: np.ndarray) -> np.ndarray:
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(nodes, nodes))
    return numbering(connected_components(graph, directed=False)[1][node_of_row].tolist())

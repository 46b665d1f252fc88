"""Many sequences as one array of residue codes, for compiled kernels."""

from typing import Any, NamedTuple

import numpy as np

from aabench.limits import MAX_SEQUENCE_LENGTH
from aabench.sequences.alphabet import AMBIGUOUS, RESIDUES, UNKNOWN, as_list, clean_all

_INVALID = 255
_CODES = np.full(256, _INVALID, np.uint8)
_CODES[list(RESIDUES.encode())] = range(UNKNOWN)
_CODES[list(AMBIGUOUS.encode())] = UNKNOWN


class Batch(NamedTuple):
    """Sequence i is `codes[offsets[i]:offsets[i + 1]]`: 0 to 19 by `RESIDUES`, 20 if unknown."""

    codes: np.ndarray
    offsets: np.ndarray

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)


def pack(sequences: Any) -> Batch:
    """Pack sequences, applying the sequence rules only if some sequence needs them."""
    sequences = as_list(sequences)
    batch = _pack_clean(sequences) or _pack_clean(clean_all(sequences))
    assert batch is not None
    return batch


def _pack_clean(sequences: list[str]) -> Batch | None:
    try:
        codes = bytearray("".join(sequences), "ascii").translate(_CODES.tobytes())
    except (TypeError, UnicodeEncodeError):
        return None
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    if _INVALID in codes or not lengths.all() or lengths.max(initial=0) > MAX_SEQUENCE_LENGTH:
        return None
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return Batch(np.frombuffer(codes, np.uint8), offsets)

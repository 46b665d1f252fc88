"""The sequence rules: what each character means."""

import re
import string
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aabench.errors import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
AMBIGUOUS = "XBZJ"  # keep their position, but count in no composition and no pair
UNKNOWN = len(RESIDUES)  # their code
READ_AS = {"U": "C", "O": "K"}

_GAPS = "-." + string.digits
_IGNORED = (string.whitespace + _GAPS).encode()
_LETTERS = bytes.maketrans(
    string.ascii_letters.encode(),
    "".join(READ_AS.get(letter, letter) for letter in string.ascii_letters.upper()).encode(),
)
_NOT_CLEAN = re.compile(f"[^{RESIDUES}{AMBIGUOUS}]")
_CLEAN_BYTES = (RESIDUES + AMBIGUOUS).encode()

# The kinds of character, one bit each. The first five are the rules that a run reports.
_RULES = {
    "lower case": string.ascii_lowercase,
    "gaps or digits dropped": _GAPS,
    "a final * dropped": "*",
    "U read as C or O as K": "UOuo",
    "X, B, Z or J left uncounted": AMBIGUOUS + AMBIGUOUS.lower(),
}
_KINDS = (*_RULES.values(), string.whitespace, "EFIJLOPQZefijlopqz")
_ANY_RULE, _NEEDS_CLEANING, _PROTEIN_ONLY, _OTHER = 0b11111, 0b101111, 1 << 6, 1 << 7
_BITS = bytes(
    sum(1 << bit for bit, kind in enumerate(_KINDS) if character in kind)
    or (0 if character in RESIDUES else _OTHER)
    for character in map(chr, range(256))
)


def clean(sequence: str, where: str = "the sequence") -> str:
    """Apply the rules. `where` names the file and the record in an error."""
    if not isinstance(sequence, str):
        raise InputError(f"{where} is {sequence!r}, not text")
    if not _is_clean(sequence):
        sequence = _translate(sequence if sequence.isascii() else "".join(sequence.split()))
        sequence = sequence.removesuffix("*")
        if bad := _NOT_CLEAN.search(sequence):
            raise InputError(f"{where} has {bad.group()!r} at residue {bad.start() + 1}")
    if not sequence:
        raise InputError(f"{where} is empty")
    if len(sequence) > MAX_SEQUENCE_LENGTH:
        raise InputError(
            f"{where} has {len(sequence):,} residues, and the limit is {MAX_SEQUENCE_LENGTH:,}."
            " Split it, or leave it out."
        )
    return sequence


def clean_all(sequences: Any) -> list[str]:
    return [clean(text, f"sequence {row + 1}") for row, text in enumerate(as_list(sequences))]


def _translate(text: str) -> str:
    encoded = text.encode(errors="surrogatepass")
    return encoded.translate(_LETTERS, _IGNORED).decode(errors="surrogatepass")


def _is_clean(sequence: str) -> bool:
    return sequence.isascii() and not sequence.encode().translate(None, _CLEAN_BYTES)


def as_list(sequences: Any) -> list[str]:
    """Sequences from any iterable, or from a table with one column."""
    if isinstance(sequences, str | bytes):
        raise InputError("expected a list of sequences, not one string")
    if getattr(sequences, "ndim", 1) == 2:
        if sequences.shape[1] != 1:
            raise InputError(f"expected one column of sequences, not {sequences.shape[1]}")
        sequences = getattr(sequences, "values", sequences)[:, 0]
    if isinstance(sequences, list):
        return sequences
    return sequences.tolist() if hasattr(sequences, "tolist") else list(sequences)


def is_nucleotide(written: str) -> bool:
    """Whether this is surely DNA or RNA: 95% A, C, G, T, U or N, the rest ambiguity codes.

    It must use all four bases in 20 letters or more, or three of them in 60 or more. So short
    peptides pass, and so do repeats of one or two residues such as poly-A and poly-GA.
    """
    letters = re.sub("[^A-Z]", "", written.upper()).replace("U", "T")
    bases = [letters.count(base) for base in "ACGT"]
    return (
        len(letters) >= {0: 20, 1: 60}.get(bases.count(0), np.inf)
        and sum(bases) + letters.count("N") >= 0.95 * len(letters)
        and not any(bits & _PROTEIN_ONLY for bits in letters.encode().translate(_BITS))
    )


class Cleaner:
    """Applies the rules to records in bulk, refuses nucleotides, and counts what it touched."""

    def __init__(self) -> None:
        self._counts = np.zeros(256, np.int64)  # of sequences, by the kinds that they hold

    def clean(self, written: list[str], where: Callable[[int], str]) -> list[str]:
        """`where` names a row's file and record in an error."""
        kinds, lengths = self.count(written)
        sequences = written
        if (kinds & _OTHER).any():
            sequences = [clean(text, where(row)) for row, text in enumerate(written)]
        elif (kinds & _NEEDS_CLEANING).any():
            joined = _translate("\0".join([*written, ""])).replace("*\0", "\0")
            sequences = joined.split("\0")[:-1]
            lengths = np.array([0 if "*" in text else len(text) for text in sequences])
        for row in np.flatnonzero((lengths == 0) | (lengths > MAX_SEQUENCE_LENGTH)).tolist():
            clean(written[row], where(row))  # raises the error
        for row in np.flatnonzero((kinds & _PROTEIN_ONLY == 0) & (lengths >= 20)).tolist():
            if is_nucleotide(written[row]):
                raise InputError(
                    f"{where(row)} is DNA or RNA (nucleotides), not a protein."
                    " Translate it, or leave it out."
                )
        return sequences

    def count(self, written: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Add sequences to the tally. Gives the kinds of character in each, and its length."""
        lengths = np.fromiter(map(len, written), np.int64, len(written))
        # A plain residue after each one keeps an empty sequence from taking its neighbour's bits.
        text = "A".join([*written, ""]).encode("ascii", "replace")
        starts = np.cumsum(lengths + 1) - lengths - 1
        kinds = np.bitwise_or.reduceat(np.frombuffer(text.translate(_BITS), np.uint8), starts)
        self._counts += np.bincount(kinds, minlength=256)
        return kinds, lengths

    @property
    def notes(self) -> tuple[str, ...]:
        def holding(bits: int) -> int:
            return int(self._counts[np.arange(256) & bits > 0].sum())

        rules = [
            f"{n:,} with {rule}" for bit, rule in enumerate(_RULES) if (n := holding(1 << bit))
        ]
        note = (
            f"the sequence rules touched {holding(_ANY_RULE):,} of {self._counts.sum():,}"
            f" sequences ({'; '.join(rules)})"
        )
        return (note,) if rules else ()


def rule_notes(written: Sequence[str]) -> tuple[str, ...]:
    """Says how many sequences the rules changed, or will count only in part."""
    cleaner = Cleaner()
    cleaner.count(written)
    return cleaner.notes

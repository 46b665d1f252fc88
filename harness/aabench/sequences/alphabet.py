"""The sequence rules: what each character means."""

import re
import string
from collections.abc import Sequence
from typing import Any

from aabench.errors import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
AMBIGUOUS = "XBZJ"  # keep their position, but count in no composition and no pair
UNKNOWN = len(RESIDUES)  # their code
READ_AS = {"U": "C", "O": "K"}

_IGNORED = str.maketrans("", "", string.whitespace + string.digits + "-.\N{NO-BREAK SPACE}")
_LETTERS = str.maketrans(
    {letter.lower(): READ_AS.get(letter, letter) for letter in string.ascii_uppercase} | READ_AS
)
_NOT_CLEAN = re.compile(f"[^{RESIDUES}{AMBIGUOUS}]")
_CLEAN_BYTES = (RESIDUES + AMBIGUOUS).encode()


def clean(sequence: str, where: str = "the sequence") -> str:
    """Apply the rules. `where` names the file and the record in an error."""
    if not isinstance(sequence, str):
        raise InputError(f"{where} is {sequence!r}, not text")
    if not _is_clean(sequence):
        sequence = sequence.translate(_IGNORED).removesuffix("*").translate(_LETTERS)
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


def rule_notes(written: Sequence[str], cleaned: Sequence[str]) -> tuple[str, ...]:
    """Says how many sequences the rules changed, or will count only in part."""
    touched = sum(
        before != after or any(letter in after for letter in AMBIGUOUS)
        for before, after in zip(written, cleaned)
    )
    note = (
        f"the sequence rules touched {touched:,} of {len(cleaned):,} sequences (case, gaps, digits"
        " and a final * are ignored; U reads as C and O as K; X, B, Z and J are not counted)"
    )
    return (note,) if touched else ()

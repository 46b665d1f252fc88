"""The `split` and `group` columns."""

import re
from collections.abc import Callable, Sequence

from aabench.errors import InputError
from aabench.sequences.dataset import TEST, TRAIN
from aabench.sequences.reading.labels import same

VALIDATION = "validation"
WORDS = (
    dict.fromkeys(("train", "training"), TRAIN)
    | dict.fromkeys(("test", "testing", "holdout", "heldout", "independent"), TEST)
    | dict.fromkeys(("val", "valid", "validation", "validate", "dev"), VALIDATION)
)
_FOLD = re.compile(r"(?:fold|cv|partition)?[ _-]?0*(\d+)(?:[.,]0+)?")


def is_split(cell: str) -> bool:
    name = _name(cell)
    return name in (TRAIN, TEST, VALIDATION) or name.isdecimal()


def _name(cell: str) -> str:
    text = same(cell)
    if fold := _FOLD.fullmatch(text):
        return fold[1]
    if text in ("na", "n/a", "nan", "none", "null"):
        return ""
    return WORDS.get(re.sub(r"[ _-]|set$", "", text), text)


def parse_splits(
    cells: Sequence[str], labelled: Sequence[bool], where: Callable[[int], str]
) -> tuple[list[str] | None, list[str]]:
    """TRAIN, TEST or a fold's name for each row, and notes. Unlabelled rows need none."""
    if not cells:
        return None, []
    names = {cell: _name(cell) for cell in set(cells)}
    splits = [names[cell] for cell in cells]
    used = [row for row, has in enumerate(labelled) if has] or range(len(cells))
    present = {splits[row] for row in used}
    if len(present) < 2:
        return None, []
    if present - {VALIDATION} == {"", TEST}:  # only the held-out rows are marked
        present.remove("")
    odd = {name for name in present if not name or (TEST in present and not is_split(name))}
    if odd and any(labelled):
        row = next(row for row in used if splits[row] in odd)
        found = f"the split {cells[row]!r}" if splits[row] else "no split, though others have"
        raise InputError(
            f"{where(row)} has {found}. Write train, test or a fold's number there, or ignore"
            " the splits with --split-column none."
        )
    validation = TRAIN if TEST in present else TEST
    notes = [f"the {splits.count(VALIDATION):,} validation rows count as {validation} rows"]
    renamed = {"": TRAIN, VALIDATION: validation}
    return [renamed.get(name, name) for name in splits], notes * (VALIDATION in present)


def parse_groups(cells: Sequence[str]) -> tuple[list[str] | None, list[str]]:
    """A group for each row, and notes. A row with an empty cell is a group of its own."""
    spelling: dict[str, str] = {}
    groups = [spelling.setdefault(same(cell), cell.strip()) for cell in cells]
    if not any(groups):
        return None, []
    alone = groups.count("")
    notes = [f"{alone:,} of {len(groups):,} rows have no group, so each is a family of its own"]
    # The leading space keeps these apart from any name in the file.
    return [group or f" {row + 1}" for row, group in enumerate(groups)], notes * bool(alone)

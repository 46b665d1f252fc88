"""From cells of text to each protein's labels."""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from aabench.errors import InputError
from aabench.sequences.reading import uniprot
from aabench.sequences.reading.options import NONE
from aabench.sequences.reading.records import Cell

_ITEM = r"""\s*(?:'(?:[^'\\]|\\[\\'nrtxuU])*'|"(?:[^"\\]|\\[\\nrtxuU])*"|\d+)\s*"""
_LIST = re.compile(rf"[\[(]{_ITEM}(?:,{_ITEM})*,?[\])]|\[\]")  # as pandas saves one


def parse_labels(
    name: str, cells: Sequence[Cell], separator: str | None
) -> tuple[list[tuple[str, ...]], list[str]]:
    """The labels in each cell, and notes."""
    counts = Counter(cells)
    parts = {cell: _listed(cell) for cell in counts}
    if _are_indicators(parts.values()):
        parts = {
            cell: [str(place) for place, flag in enumerate(flags or ()) if flag == "1"]
            for cell, flags in parts.items()
        }
    plain = [cell for cell, listed in parts.items() if isinstance(cell, str) and listed is None]
    if separator is None:
        joiners, notes = _joiners(name, plain)
    else:
        joiners, notes = [] if separator.lower() in (NONE, "") else [separator], []
    labels = {
        cell: _tidy(_split(str(cell), joiners) if listed is None else listed)
        for cell, listed in parts.items()
    }
    uses: Counter[str] = Counter()
    for cell, count in counts.items():
        uses.update(dict.fromkeys(labels[cell], count))
    spelling: dict[str, str] = {}
    for label, _ in uses.most_common():
        spelling.setdefault(same(label), label)
    merged = [f"{a!r} as {b!r}" for a in uses if (b := spelling[same(a)]) != a]
    notes += [
        f"labels that differ only in case or spacing are one class; read {some(merged)}"
    ] * bool(merged)
    final = {
        cell: tuple(dict.fromkeys(spelling[same(label)] for label in found))
        for cell, found in labels.items()
    }
    return [final[cell] for cell in cells], notes


def same(name: str) -> str:
    """What the spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def some(items: Sequence[str], shown: int = 3) -> str:
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more


def _listed(cell: Cell) -> Sequence[str] | None:
    """The labels, if the cell's own form says where they part."""
    if not isinstance(cell, str):
        return cell
    if uniprot.MARK in cell:
        return uniprot.locations(cell)
    if _LIST.fullmatch(cell.strip()):
        try:
            items = ast.literal_eval(cell.strip())
        except (SyntaxError, ValueError):
            return None
        return [str(item) for item in items] if isinstance(items, list | tuple) else None
    return None


def _are_indicators(lists: Collection[Sequence[str] | None]) -> bool:
    """Whether every list is a row of one 0/1 matrix, whose columns are the classes."""
    widths = {len(flags or ()) for flags in lists}
    return len(widths) == 1 and min(widths) > 1 and all(set(f or ()) <= {"0", "1"} for f in lists)


def _tidy(labels: Sequence[str]) -> list[str]:
    return [tidy for label in labels if (tidy := unicodedata.normalize("NFC", label).strip())]


def _split(cell: str, joiners: Collection[str]) -> list[str]:
    return re.split("|".join(map(re.escape, joiners)), cell) if joiners else [cell]


def _joiners(name: str, cells: list[str]) -> tuple[list[str], list[str]]:
    """A semicolon always joins labels. A bar or a comma does if the other cells show it."""
    joiners, notes = [";", "\n"], []
    for mark in "|,":
        pieces = {p.strip().casefold(): p.strip() for c in cells for p in _split(c, joiners)}
        parts = {piece: set(_tidy(piece.split(mark))) for piece in pieces}
        joined = [piece for piece in pieces if mark in piece]
        uses = Counter(part for found in parts.values() for part in found)
        shared = [piece for piece in joined if any(uses[part] > 1 for part in parts[piece])]
        # Names hold commas too, as in "Nucleus, nucleolus": a joined label also stands elsewhere.
        doubtful = [piece for piece in joined if any(uses[part] == 1 for part in parts[piece])]
        if mark == "," and shared and (doubtful or not any(part in pieces for part in uses)):
            raise InputError(
                f"{name}: can't tell whether {pieces[(doubtful or shared)[0]]!r} is one label or"
                " several. Give --label-separator , or --label-separator none."
            )
        if shared:
            joiners.append(mark)
        elif joined:
            notes.append(
                f"{pieces[joined[0]]!r} is read as one label; --label-separator '{mark}' splits it"
            )
    return joiners, notes

"""Alphabets: the 20 residues, each alone or in groups."""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from aabench import RESIDUES, InputError
from aabench_plugins.properties import shipped_rows


class Alphabet:
    """Named groups of residues. `letters[code]` is the number of a residue's group."""

    def __init__(self, groups: Sequence[str]) -> None:
        """A group is written `AGV`, or `name=AGV`."""
        self.names = [group.partition("=")[0] for group in groups]
        members = [group.rpartition("=")[2] for group in groups]
        number = {residue: place for place, group in enumerate(members) for residue in group}
        self.letters = np.array([number[residue] for residue in RESIDUES], np.int64)

    def __len__(self) -> int:
        return len(self.names)

    def words(self, length: int) -> list[str]:
        """The names of all words, in the order in which they are counted."""
        joint = "" if len(self) == len(RESIDUES) else "."
        return [joint.join(word) for word in product(self.names, repeat=length)]


ALPHABETS = {"full": Alphabet(RESIDUES)}
ALPHABETS |= {name: Alphabet(groups) for name, *groups in shipped_rows("alphabets")}


def alphabet_of(given: str | Sequence[str]) -> Alphabet:
    """A named alphabet, or groups such as `AGV,ILFP,...` that hold each residue once."""
    text = given if isinstance(given, str) else ",".join(given)
    if text.lower() in ALPHABETS:
        return ALPHABETS[text.lower()]
    groups = re.findall(r"[^\s,;/-]+", text.upper())
    if len(groups) < 2:
        raise InputError(
            f"alphabet={text!r} is neither two or more groups of residues, such as"
            f" AGVILFPMWC,YTSHNQRKDE, nor one of {', '.join(ALPHABETS)}"
        )
    written = "".join(groups)
    problems = {
        "left out": set(RESIDUES) - set(written),
        "repeated": {residue for residue in RESIDUES if written.count(residue) > 1},
        "not residues": set(written) - set(RESIDUES),
    }
    if found := [f"{kind}: {''.join(sorted(bad))}" for kind, bad in problems.items() if bad]:
        raise InputError(f"an alphabet holds each of the 20 residues once; {'; '.join(found)}")
    return Alphabet(groups)

"""Rebuilds the sets on which `signals` and the recipes were developed.

    python tests/development/build.py FOLDER

It needs MMseqs2. Every relative of a protein in ZD98, CH317 or Virus-mPLoc is left out, and so is
fold 0 of DeepLoc 2.0.
"""

import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import aabench
from aabench.toolkit import IDENTITY

PUBLISHED = ("zd98", "ch317", "virus-mploc")
SUBSET = 3200
FAMILY_SETS, FAMILY_SET_SIZE, LARGEST_FAMILY, LONGEST = 6, 200, 15, 600
COMMON = {
    "Cytoplasm",
    "Nucleus",
    "Cell membrane",
    "Extracellular",
    "Mitochondrion",
    "Endoplasmic reticulum",
}


def related(queries, targets, sensitivity):
    """Pairs of a query's number and a target's, by the harness's definition of a relative."""
    with TemporaryDirectory() as folder:
        for name, sequences in (("queries", queries), ("targets", targets)):
            Path(folder, name).write_text("".join(f">{n}\n{s}\n" for n, s in enumerate(sequences)))
        command = (
            f"mmseqs easy-search queries targets hits work -s {sensitivity} -e 1e-3 -a 1 --mask 0"
            " --comp-bias-corr 0 --max-seqs 1000 --format-output query,target,nident,qlen,tlen -v 0"
        )
        subprocess.run(command.split(), cwd=folder, check=True)
        hits = [map(int, line.split()) for line in Path(folder, "hits").read_text().splitlines()]
    return sorted((q, t) for q, t, same, *lengths in hits if same / min(lengths) >= IDENTITY)


def sequences(rows):
    return [sequence for _, _, sequence in rows]


def rows_of(data):
    return list(zip(data.ids, data.labels, data.sequences))


def family_sets(pool):
    """Small sets with one label a protein and large families, as the published ones are."""
    pool = [
        row for row in pool if len(row[1]) == 1 and row[1][0] in COMMON and len(row[2]) <= LONGEST
    ]
    founders = random.Random(0).sample(pool, 600)
    families = defaultdict(list)
    for founder, member in related(sequences(founders), sequences(pool), 4):
        families[founder].append(pool[member])
    sets, seen = [[]], set()
    for family in families.values():
        fresh = [row for row in family if row not in seen][:LARGEST_FAMILY]
        seen.update(family)
        if len(sets[-1]) >= FAMILY_SET_SIZE:
            sets.append([])
        sets[-1] += fresh
    return {f"families{number + 1}": rows for number, rows in enumerate(sets[:FAMILY_SETS])}


def without_published(sets):
    published = [sequence for name in PUBLISHED for sequence in aabench.load(name).sequences]
    rows = [row for each in sets.values() for row in each]
    barred = {rows[row] for _, row in related(published, sequences(rows), 7.5)}
    return {name: [row for row in each if row not in barred] for name, each in sets.items()}


def write(sets, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in sets.items():
        lines = [f"{id_}\t{';'.join(labels)}\t{sequence}\n" for id_, labels, sequence in rows]
        (folder / f"{name}.tsv").write_text("id\tlabels\tsequence\n" + "".join(lines))
        print(name, len(rows))


def main(folder):
    deeploc = aabench.load("deeploc2")
    pool = [row for row, fold in zip(rows_of(deeploc), deeploc.splits) if fold != "0"]
    sets = {
        "gpos": rows_of(aabench.load("gpos-mploc")),
        "gneg": rows_of(aabench.load("gneg-mploc")),
        "deeploc": random.Random(0).sample(pool, SUBSET),
    }
    write(without_published(sets | family_sets(pool)), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

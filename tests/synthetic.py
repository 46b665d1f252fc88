"""Seeded proteins for tests."""

import numpy as np

from aabench import RESIDUES, Dataset


def sequences(count, seed=0, lengths=(1, 120), letters=RESIDUES):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(*lengths, size=count, endpoint=True)
    return ["".join(rng.choice(list(letters), size)) for size in sizes]


def dataset(count=45, classes=3, multilabel=False, family_size=1, bias=3.0, seed=0):
    """Each class favours a residue of its own. A family's members differ at a tenth of places."""
    rng = np.random.default_rng(seed)
    texts, labels = [], []
    for family in range(count // family_size):
        own = {family % classes}
        if multilabel and family % 4 == 0:
            own.add(int(rng.integers(classes)))
        odds = np.ones(len(RESIDUES))
        odds[[5 * label % 19 for label in own]] += bias
        founder = rng.choice(list(RESIDUES), rng.integers(70, 110), p=odds / odds.sum())
        for _ in range(family_size):
            changes = rng.choice(list(RESIDUES), len(founder))
            texts.append("".join(np.where(rng.random(len(founder)) < 0.1, changes, founder)))
            labels.append(tuple(f"class{label}" for label in sorted(own)))
    return Dataset("synthetic", [f"p{row}" for row in range(len(texts))], texts, labels)


def write_table(data, path):
    rows = zip(data.ids, map(";".join, data.labels), data.sequences)
    path.write_text("".join("\t".join(row) + "\n" for row in [("id", "labels", "sequence"), *rows]))
    return path

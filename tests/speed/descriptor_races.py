"""Descriptors, from Python strings to the finished array. Imports and set-up are not timed."""

import json
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import Race, best_time

import aabench
import naive_descriptors as naive
from aabench import RESIDUES
from aabench_plugins.properties import properties_of

CHECKED = 10  # proteins, against the naive definition


@cache
def proteins() -> list[str]:
    """DeepLoc 2.0 in a seeded order, without the sequences that peers crash on."""
    sequences = aabench.load("deeploc2").sequences
    shuffled = (sequences[row] for row in np.random.default_rng(0).permutation(len(sequences)))
    return [text for text in shuffled if len(text) > 31 and set(text) <= set(RESIDUES)]


def race(job, specs, count, oracle, peer_name, peer, goal, compare=None):
    """`compare` turns our values and the peer's into two arrays that should be equal."""
    sequences, encoders = proteins()[:count], [aabench.encoder(spec) for spec in specs.split()]
    ours, blocks = best_time(lambda: [each.transform(sequences) for each in encoders], warm=True)
    theirs, their_values = best_time(lambda: peer(sequences))
    values = np.hstack(blocks)
    right = np.allclose(
        values[:CHECKED], [oracle(text) for text in sequences[:CHECKED]], 1e-9, 1e-12
    )
    one, other = compare(values, their_values) if compare else (values, their_values)
    remark = f"within {np.abs(one - other).max():.0e}".replace("within 0e+00", "equal")
    size = f"{count:,} proteins, {sum(map(len, sequences)):,} residues"
    return [Race(job, peer_name, size, theirs, ours, goal, right, remark)]


def as_dicts(table):
    return {name: dict(zip(RESIDUES, values)) for name, values in properties_of(table).items()}


def aac():
    from peptides import Peptide

    def peer(sequences):
        return np.array([list(Peptide(text).frequencies().values()) for text in sequences])

    columns = [list(Peptide("A").frequencies()).index(residue) for residue in RESIDUES]
    oracle = partial(naive.kmer, k=1)
    return race("AAC", "aac", 10_000, oracle, "peptides", peer, 10, lambda a, b: (a, b[:, columns]))


def dipeptide():
    from aaanalysis import SequenceFeature

    def peer(sequences):
        table = pd.DataFrame({"entry": [f"p{row}" for row in range(len(sequences))]})
        return SequenceFeature().dipeptide_composition(table.assign(sequence=sequences))

    return race("Dipeptide", "dipeptide", 10_000, partial(naive.kmer, k=2), "aaanalysis", peer, 10)


def pseaac():
    from roxy.descriptors.pseudo.pseaac import PseAACDescriptor

    descriptor = PseAACDescriptor(lam=30, properties=as_dicts("chou"))
    names = [f"pseaac_{name}" for name in [*RESIDUES, *(f"theta_{lag + 1}" for lag in range(30))]]

    def peer(sequences):
        return descriptor.compute(sequences).select(names).to_numpy()

    spec = "pseaac:properties=chou"
    return race("PseAAC, lambda 30", spec, 1000, naive.pseaac, "roxylib", peer, 100)


def ctd():
    from propy.CTD import CalculateCTD

    def peer(sequences):
        return np.array([list(CalculateCTD(text).values()) for text in sequences])

    def compare(ours, theirs):  # propy misreads the ranks in a group of under four residues
        common = (ours.reshape(len(ours), 7, 21)[:, :, :3].min(axis=(1, 2)) * lengths) > 3.5
        return np.sort(ours[common]), np.sort(theirs[common])  # its columns are in another order

    lengths = np.array([len(text) for text in proteins()[:1000]])
    return race("CTD, 147 values", "ctd", 1000, naive.ctd, "propy3", peer, 50, compare)


def conjoint_triad():
    from protlearn.features import ctd as triads

    def compare(ours, theirs):  # protlearn puts each protein's counts under the wrong triads
        scaled = (theirs - theirs.min(axis=1)[:, None]) / theirs.max(axis=1)[:, None]
        return np.sort(ours), np.sort(scaled)

    def peer(sequences):
        return triads(sequences)[0]

    oracle = naive.conjoint_triad
    return race("Conjoint triad", "conjoint-triad", 3000, oracle, "protlearn", peer, 50, compare)


def with_ifeature(sequences, descriptor, settings):
    """iFeatureOmega reads only files."""
    from iFeatureOmegaCLI import iProtein

    with tempfile.TemporaryDirectory() as folder:
        fasta, parameters = Path(folder, "in.fasta"), Path(folder, "parameters.json")
        fasta.write_text("".join(f">p{row}\n{text}\n" for row, text in enumerate(sequences)))
        parameters.write_text(json.dumps({descriptor: settings}))
        job = iProtein(str(fasta))
        job.import_parameters(str(parameters))
    job.get_descriptor(descriptor)
    return job.encodings.to_numpy()


def cksaap():
    peer = partial(with_ifeature, descriptor="CKSAAP type 1", settings={"kspace": 5})
    peer(proteins()[:1])
    return race("CKSAAP, gaps 0 to 5", "cksaap", 500, naive.cksaap, "iFeatureOmega", peer, 100)


def qso():
    from propy.QuasiSequenceOrder import GetQuasiSequenceOrder

    def peer(sequences):
        return np.array([list(GetQuasiSequenceOrder(text).values()) for text in sequences])

    def compare(ours, theirs):  # only the lag terms: propy has the frequencies in percent
        return tuple(values.reshape(-1, 50)[:, 20:] for values in (ours, theirs))

    return race("Quasi-sequence-order", "qso", 200, naive.qso, "propy3", peer, 100, compare)


def autocorrelation():
    """roxylib always computes all three kinds, so we do too."""
    from roxy.descriptors.autocorrelation.autocorrelation import AutocorrelationDescriptor

    scales, lags = dict(zip(as_dicts("aaindex8"), naive.scales("aaindex8"))), range(1, 31)
    descriptor = AutocorrelationDescriptor(scales=scales, lags=tuple(lags))
    kinds = {"moran": "moran", "geary": "geary", "moreau-broto": "mb"}
    names = [
        f"autocorrelation_{kind}_{scale}_lag{lag}"
        for kind in kinds.values()
        for scale in scales
        for lag in lags
    ]

    def peer(sequences):
        return descriptor.compute(sequences).select(names).to_numpy()

    def oracle(text):
        return [value for kind in kinds for value in naive.autocorrelation(text, kind)]

    job = "Moran, Geary and Moreau-Broto, 8 x 30"
    return race(job, " ".join(kinds), 200, oracle, "roxylib", peer, 100)


def others():
    """Descriptors without a goal, mostly for the check against a peer."""
    peer = partial(with_ifeature, settings={})
    peer(proteins()[:1], "DDE")
    triples, classes = partial(naive.kmer, k=3), ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"]
    grouped = partial(naive.kmer, k=1, groups=classes)
    amphiphilic = partial(peer, descriptor="APAAC", settings={"lambdaValue": 30, "weight": 0.05})

    def lag_terms(ours, theirs):  # iFeatureOmega has counts in place of the frequencies
        return ours[:, 20:], theirs[:, 20:]

    name = "iFeatureOmega"
    return [
        *race(
            "Tripeptide", "kmer", 10, triples, name, partial(peer, descriptor="TPC type 1"), None
        ),
        *race("DDE", "dde", 1000, naive.dde, name, partial(peer, descriptor="DDE"), None),
        *race("Grouped", "grouped", 5000, grouped, name, partial(peer, descriptor="GAAC"), None),
        *race("APseAAC", "apseaac", 200, naive.apseaac, name, amphiphilic, None, lag_terms),
        *charges(),
    ]


def charges():
    from peptides import Peptide

    def peer(sequences):
        return np.array([described(Peptide(text)) for text in sequences])

    def described(protein):
        return [protein.charge(7, "EMBOSS"), protein.isoelectric_point("EMBOSS")]

    sequences, encoder = proteins()[:1000], aabench.encoder("global")
    ours, values = best_time(lambda: encoder.transform(sequences), warm=True)
    theirs, their_values = best_time(lambda: peer(sequences))
    gap = np.abs(values[:, 3:5] - their_values).max()
    job = "Global (the peer: charge and pI only)"
    return [
        Race(job, "peptides", "1,000 proteins", theirs, ours, None, gap < 0.01, f"within {gap:.0e}")
    ]


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (aac, dipeptide, pseaac, ctd, conjoint_triad, cksaap, qso, autocorrelation, others)
}

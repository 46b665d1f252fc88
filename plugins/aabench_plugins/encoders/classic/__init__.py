"""The classic descriptors of iFeature, protr and propy."""

from aabench import Plugin, hookimpl

_ENCODERS = {
    "kmer": ("kmer:Kmer", "k-mer composition over a full or reduced alphabet"),
    "grouped": ("kmer:Grouped", "Composition of five physicochemical classes"),
    "cksaap": ("cksaap:CKSAAP", "Composition of k-spaced residue pairs"),
    "dde": ("dde:DDE", "Dipeptide deviation from the genetic code's expectation"),
    "ctd": ("ctd:CTD", "Composition, transition and distribution of seven attributes"),
    "conjoint-triad": ("conjoint_triad:ConjointTriad", "Triads of seven residue classes"),
    "qso": ("qso:QSO", "Quasi-sequence-order"),
    "apseaac": ("apseaac:APseAAC", "Amphiphilic pseudo amino-acid composition"),
    "moran": ("autocorrelation:Moran", "Moran autocorrelation of properties"),
    "geary": ("autocorrelation:Geary", "Geary autocorrelation of properties"),
    "moreau-broto": ("autocorrelation:MoreauBroto", "Moreau-Broto autocorrelation of properties"),
    "global": ("global_properties:GlobalProperties", "Length, mass, charge, pI and the like"),
    "bag-of-words": ("bag_of_words:BagOfWords", "k-means words of window compositions"),
}


@hookimpl
def aabench_encoders() -> dict[str, Plugin]:
    return {
        name: Plugin(f"{__name__}.{target}", summary, ("classic",))
        for name, (target, summary) in _ENCODERS.items()
    }

"""The descriptors' definitions in plain Python: the oracle of the tests and the benchmark."""

from collections import Counter
from itertools import combinations, product
from math import floor, sqrt
from statistics import fmean, pstdev

from aabench import RESIDUES
from aabench_plugins.properties import pair_table, properties_of

SHEN = ["AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C"]
CTD_GROUPS = [
    ("RKEDQN", "GASTPHY", "CLVIMFW"),
    ("GASTPDC", "NVEQIL", "MHKFRYW"),
    ("LIFWCMVY", "PATGS", "HQRKNED"),
    ("GASDT", "CPNVEQIL", "KMHFRYW"),
    ("KR", "ANCQGHILMFPSTWYV", "DE"),
    ("EALMQKRH", "VIYCWFT", "GNPSD"),
    ("ALFCGIVW", "RKQEND", "MPSTHY"),
]
CODONS = {"MW": 1, "CDEFHKNQY": 2, "I": 3, "AGPTV": 4, "LRS": 6}


def mean(values):
    values = list(values)
    return fmean(values) if values else 0


def pairs(text, lag):
    return [(a, b) for a, b in zip(text, text[lag:]) if a in RESIDUES and b in RESIDUES]


def scales(properties):
    found = []
    for values in properties_of(properties).values():
        centre, spread = fmean(values), pstdev(values)
        found.append({r: (value - centre) / spread for r, value in zip(RESIDUES, values)})
    return found


def word_counts(text, k, groups=RESIDUES, step=1):
    group = {residue: members for members in groups for residue in members}
    words = (text[start::step][:k] for start in range(len(text)))
    counts = Counter(tuple(map(group.get, word)) for word in words)
    return [counts[word] for word in product(groups, repeat=k)]


def kmer(text, k, groups=RESIDUES, step=1):
    counts = word_counts(text, k, groups, step)
    total = sum(counts) or 1
    return [count / total for count in counts]


def cksaap(text, gap=5, groups=RESIDUES):
    return [share for between in range(gap + 1) for share in kmer(text, 2, groups, between + 1)]


def dde(text):
    codons = {residue: count for group, count in CODONS.items() for residue in group}
    means = [codons[a] * codons[b] / 61**2 for a, b in product(RESIDUES, repeat=2)]
    n = len(pairs(text, 1))
    return [(f - m) / sqrt(m * (1 - m) / n) if n else 0 for f, m in zip(kmer(text, 2), means)]


def conjoint_triad(text):
    counts = word_counts(text, 3, SHEN)
    least, most = min(counts), max(counts)
    return [(count - least) / (most or 1) for count in counts]


def ctd(text):
    values = []
    for groups in CTD_GROUPS:
        values += kmer(text, 1, groups)
        for one, other in combinations(groups, 2):
            crossing = (
                (a in one and b in other) or (b in one and a in other) for a, b in pairs(text, 1)
            )
            values.append(mean(crossing))
        for group in groups:
            places = [place for place, residue in enumerate(text, 1) if residue in group]
            for share in (0, 0.25, 0.5, 0.75, 1):
                rank = max(1, floor(share * len(places)))
                values.append(100 * places[rank - 1] / len(text) if places else 0)
    return values


def pseudo(text, terms, weight):
    divisor = 1 + weight * sum(terms)
    return [value / divisor for value in kmer(text, 1) + [weight * term for term in terms]]


def qso(text, lags=30, weight=0.1, couple=sum):
    values, index = [], RESIDUES.index
    for name in ("schneider-wrede", "grantham"):
        distance = pair_table(name).tolist()
        terms = [
            couple(distance[index(a)][index(b)] ** 2 for a, b in pairs(text, lag))
            for lag in range(1, lags + 1)
        ]
        values += pseudo(text, terms, weight)
    return values


def pseaac(text, lam=30, weight=0.05, properties="chou"):
    table = scales(properties)
    terms = [
        mean((x[a] - x[b]) ** 2 for a, b in pairs(text, lag) for x in table)
        for lag in range(1, lam + 1)
    ]
    return pseudo(text, terms, weight)


def apseaac(text, lam=30, weight=0.05):
    table = scales("amphiphilic")
    terms = [
        mean(x[a] * x[b] for a, b in pairs(text, lag)) for lag in range(1, lam + 1) for x in table
    ]
    return pseudo(text, terms, weight)


def autocorrelation(text, kind, lags=30):
    values = []
    for x in scales("aaindex8"):
        known = [x[residue] for residue in text if residue in x]
        m = mean(known)
        squares = sum((value - m) ** 2 for value in known)
        for lag in range(1, lags + 1):
            both = [(x[a], x[b]) for a, b in pairs(text, lag)]
            if kind == "moreau-broto":
                values.append(mean(a * b for a, b in both))
            elif len(set(known)) < 2:
                values.append(0)
            elif kind == "moran":
                values.append(mean((a - m) * (b - m) for a, b in both) * len(known) / squares)
            else:
                values.append(mean((a - b) ** 2 for a, b in both) * (len(known) - 1) / squares / 2)
    return values

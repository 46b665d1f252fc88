"""The groups of features. Each function names its columns, and gives one value a protein.

Windows, motifs and weights follow textbook descriptions of each signal. None is fitted to data.
"""

import numpy as np

from aabench import RESIDUES
from aabench_plugins.encoders.signals.stretches import Stretches, scale
from aabench_plugins.properties import shipped

Columns = dict[str, np.ndarray]

# These two are shifted, so that a typical residue scores about 0, as an unknown one does.
INSERTION = scale(1.2 - np.array(shipped("sorting")["insertion"]))
DISORDER = scale(np.array(shipped("sorting")["disorder"]) - 0.1)
HYDROPATHY = scale(shipped("residues")["hydropathy"])
CHARGE, BASIC, ACIDIC = scale(KR=1, DE=-1), scale(KR=1), scale(DE=1)
GROUPS = ("DE", "K", "R", "ST", "NQ", "A", "G", "P", "C", "L", "IV", "FWY")

HELIX = 19  # residues that span a membrane
HELIX_INSERTION = 0.85  # the mean that a window needs to count as a membrane helix
LEADER = 40  # residues within which a signal peptide's core lies


def _step(values: np.ndarray, middle: float, width: float) -> np.ndarray:
    """A soft yes or no."""
    return (1 + np.tanh((values - middle) / width)) / 2


def _shares(name: str, stretch: Stretches, groups: str | tuple[str, ...] = GROUPS) -> Columns:
    return {f"{name}_{group}": stretch.share(group) for group in groups}


def _after_leader(protein: Stretches) -> Stretches:
    return protein.between(protein.starts + LEADER - 5, protein.ends)


def signal_peptide(protein: Stretches) -> Columns:
    """A basic start, a hydrophobic core, and small residues at -3 and -1 of the cut."""
    core = protein.first(LEADER, 1).peak_window(INSERTION, 10)
    before = protein.between(protein.starts, core.starts)
    after = protein.between(core.ends, core.ends + 15)
    cut, _ = after.site(
        scale(A=1, V=0.8, STCG=0.5, IL=0.2, DEKRFWYHNQP=-1),
        scale(P=-1),
        scale(-1.0, A=1.5, GS=0.9, CT=0.3),
        scale(P=-1, AQDE=0.3),
    )
    present = _step(core.mean(INSERTION), 1.2, 0.15)
    early = _step(before.lengths, 20, -6)
    inserts = _step(protein.first(LEADER + 5).peak(INSERTION, HELIX), 1.15, 0.2)
    elsewhere = _step(_after_leader(protein).peak(INSERTION, HELIX), 1.0, 0.15)
    cleaved = present * early * _step(cut, 1.6, 0.6)
    lipobox = protein.first(LEADER, 12).matches("[LVI][ASTVI][GAS]C") > 0
    return {
        "core": core.mean(INSERTION),
        "core7": protein.first(25).peak(INSERTION, 7),
        "core15": protein.first(30).peak(INSERTION, 15),
        "core_hydropathy": protein.first(30).peak(HYDROPATHY, 11),
        "core_start": np.log1p(before.lengths),
        "present": present,
        "early": present * early,
        "cut": present * cut,
        "cleaved": cleaved,
        "cleaved_alone": cleaved * (1 - elsewhere),
        "cleaved_with_helix": cleaved * elsewhere,
        "alone": present * (1 - elsewhere),
        "anchor": inserts * (1 - cleaved),
        "anchor_alone": inserts * (1 - cleaved) * (1 - elsewhere),
        "charge_before": present * np.tanh(before.total(CHARGE) / 3),
        "charge_after": present * np.tanh(after.total(CHARGE) / 3),
        "core_A": present * core.share("A"),
        "core_L": present * core.share("L"),
        "core_IVF": present * core.share("IVF"),
        "lipobox": present * lipobox,
        "twin_arginine": protein.first(LEADER).matches("[STDN]RR.[FLIV][LIVMF]") > 0,
        "prepilin": protein.first(LEADER).matches("G[FMLY][TS][LI][ILVM]E") > 0,
    }


def transit_peptide(protein: Stretches) -> Columns:
    """Starts without acids: basic helices for mitochondria, and S, T and A for plastids."""
    soluble = _step(protein.first(LEADER).peak(INSERTION, 10), 1.2, -0.15)
    presequence = scale(R=1, K=0.3, ALS=0.2, DE=-2)
    plastid = scale(S=1, ATP=0.4, R=0.2, DE=-2, Y=-1)
    columns = {
        "moment": protein.first(30).moment(HYDROPATHY, 18, 100),
        "moment11": protein.first(LEADER).moment(INSERTION, 11, 100),
        "cut": np.sqrt(protein.first(60, 8).matches("R.[FLY][SA]", "R..[FLY]..[ST]", "R.[SA][ST]")),
        "tom20": np.sqrt(protein.first(LEADER).matches("[LFIVM][^DE][RK][LFIVMA][LFIVM]")),
    }
    for count in (15, 30, 60):
        start = protein.first(count, 1)
        columns[f"charge{count}"] = start.mean(CHARGE)
        columns[f"acids{count}"] = start.share("DE")
        columns[f"mitochondrial{count}"] = soluble * _step(start.mean(presequence), 0.15, 0.12)
        columns[f"plastid{count}"] = soluble * _step(start.mean(plastid), 0.25, 0.12)
    return columns


def membrane(protein: Stretches) -> Columns:
    """Helices that span a membrane, their make-up and their flanks; and a barrel's strands."""
    rest = _after_leader(protein)
    helix = rest.peak_window(INSERTION, HELIX)
    before = protein.between(helix.starts - 12, helix.starts)
    after = protein.between(helix.ends, helix.ends + 12)
    present = _step(helix.total(INSERTION) / HELIX, 1.0, 0.15)
    tail = _step(protein.ends - helix.ends, 35, -15)
    spans = protein.only(protein.cover(INSERTION, HELIX, HELIX_INSERTION))
    firm = rest.only(rest.cover(INSERTION, HELIX, 1.1)).known / (HELIX + 6)
    columns = {f"best{width}": protein.peak(INSERTION, width) for width in (15, 23)}
    columns |= {f"later{width}": rest.peak(INSERTION, width) for width in (11, HELIX, 25)}
    columns |= {
        "present": present,
        "helices": np.log1p(spans.known / (HELIX + 6)),
        "firm_helices": np.log1p(firm),
        "several": _step(firm, 2.5, 1),
        "single": present * _step(firm, 2, -0.5),
        "share": np.sqrt(spans.known / protein.lengths),
        "last40": protein.last(40).peak(INSERTION, 17),
        "tail_anchor": present * tail,
        "place": present * (helix.starts - protein.starts) / protein.lengths,
        "basic_before": present * before.mean(BASIC),
        "basic_after": present * after.mean(BASIC),
        "strands": np.sqrt(
            protein.matches("[VILFYWA][^P][VILFYWG].[VILFYAG].[YFW][^P][FYWLIV]") / protein.lengths
        ),
        "barrel_end": protein.last(5).matches("[YFLVIW].[YFLVIW].[FW]") > 0,
    }
    return columns | _shares("helix", spans, ("A", "G", "L", "IV", "FWY", "ST"))


def nuclear(protein: Stretches) -> Columns:
    """Basic import signals, leucine-rich export signals, and marks of binding nucleic acids."""
    columns = {f"basic{width}": protein.peak(BASIC, width) for width in (6, 12, 24)}
    motifs = {
        "monopartite": ("K[KR].[KR]", "P.[KR][KR][KR]", "RKR[KR]"),
        "bipartite": tuple(f"[KR][KR].{{{gap}}}K[KR].[KR]" for gap in (9, 10, 11, 12)),
        "py": ("R..PY", "R...PY", "R....PY"),
        "export": ("L..[LIVFM]..L.[LI]", "L...[LIVFM]..L.[LI]", "L...[LIVFM]...L.[LI]"),
        "zinc_finger": ("C..C.{12}H...H", "C....C.{12}H...H"),
        "leucine_zipper": ("L[^P]{6}L[^P]{6}L[^P]{6}L",),
        "sumo": ("[VIL]K.E",),
        "rs_rg": ("RSRS", "RGG", "RGRG"),
    }
    return columns | {name: np.log1p(protein.matches(*each)) for name, each in motifs.items()}


def ends(protein: Stretches) -> Columns:
    """Retention, peroxisomal and lipid-anchor signals, which work only at an end."""
    hydrophobic_end = _step(protein.last(20).peak(INSERTION, 12), 1.05, 0.2)
    return {
        "kdel": protein.last(4).matches("[KHRQSA][DEN]E[LF]"),
        "dilysine": protein.last(4).matches("KK..") + protein.last(5).matches("K.K..") > 0,
        "pts1": protein.last(3).matches("[SAC][KRH][LM]"),
        "pts2": protein.first(LEADER).matches("R[LIVQ].{5}[HQ][LA]") > 0,
        "prenylation": protein.last(4).matches("C[^DEKRP][VILMT].", "..CC", ".C.C") > 0,
        "myristoylation": protein.first(7).matches("MG[^EDRKHPFYW]..[STAGCN][^P]"),
        "gpi": hydrophobic_end * _step(protein.last(12).total(BASIC), 1.5, -1),
        "sortase": protein.last(50).matches("LP.TG") > 0,
        "starts_with_m": protein.first(1).matches("M"),
        "second_small": protein.first(2, 1).matches("[AS]"),
        "second_acidic": protein.first(3, 1).total(ACIDIC),
        "second_basic": protein.first(5, 1).total(BASIC),
        "last_charge": protein.last(10).mean(CHARGE),
    }


def profile(protein: Stretches) -> Columns:
    """Length, charge, disorder, low complexity, and marks of life outside the cell."""
    lengths = protein.lengths
    columns = {"length": np.log(lengths)}
    for name, values in (("charge", CHARGE), ("disorder", DISORDER), ("hydropathy", HYDROPATHY)):
        columns[name] = protein.mean(values)
        columns[f"{name}_highest"] = protein.peak(values, 30)
        columns[f"{name}_lowest"] = -protein.peak(-values, 30)
        columns[f"{name}_first50"] = protein.first(50).mean(values)
        columns[f"{name}_last50"] = protein.last(50).mean(values)
    for group in ("DE", "S", "Q", "P", "G", "C", "ST", "H"):
        columns[f"richest_{group}"] = np.sqrt(protein.peak(scale(**{group: 1}), 25))
    motifs = {
        "sequons": ("N[^P][ST]",),
        "proline_sites": ("[ST]P",),
        "cxxc": ("C..C",),
        "heptads": ("[LIM][EKQRA][EKQRA][LIMV][EKQR][^P][EKQR][LIM]",),
        "acid_pairs": ("[DE][DE]",),
        "basic_pairs": ("[KR][KR]",),
        "salt_bridges": ("E..[KR]", "E...[KR]"),
        "runs": tuple(letter * 3 for letter in "AEGPQSN"),
    }
    columns |= {name: np.sqrt(protein.matches(*each) / lengths) for name, each in motifs.items()}
    columns["disordered"] = np.sqrt(protein.only(protein.cover(DISORDER, 25, 0.15)).known / lengths)
    return columns


def composition(protein: Stretches) -> Columns:
    """Of the whole, of the part that is neither membrane nor disordered, and of the ends."""
    loose = protein.cover(DISORDER, 25, 0.15)
    folded = ~(loose | protein.cover(INSERTION, HELIX, HELIX_INSERTION))
    return (
        _shares("all", protein, RESIDUES)
        | _shares("folded", _after_leader(protein).only(folded), RESIDUES)
        | _shares("first20", protein.first(20, 1))
        | _shares("first60", protein.first(60, 1), RESIDUES)
        | _shares("last30", protein.last(30))
    )

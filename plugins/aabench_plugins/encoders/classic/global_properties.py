from collections.abc import Sequence

import numpy as np
from scipy.special import entr

from aabench import RESIDUES, Batch, StatelessEncoder, compiled
from aabench_plugins.kernels.kmers import count_residues
from aabench_plugins.kernels.lags import lag_sums
from aabench_plugins.properties import pair_table, shipped

WATER = 18.0153  # Da
N_TERMINUS_PK, C_TERMINUS_PK = 8.6, 3.6  # EMBOSS
ALIPHATIC = {"A": 100, "V": 290, "I": 390, "L": 390}
AROMATIC = dict.fromkeys("FWY", 1)


class GlobalProperties(StatelessEncoder):
    """Nine properties of the whole protein, most of them as in ExPASy's ProtParam.

    Mean hydropathy: Kyte and Doolittle 1982, doi:10.1016/0022-2836(82)90515-0. Aliphatic index,
    `100 (A + 2.9 V + 3.9 (I + L))`: Ikai 1980, J. Biochem. 88:1895. Instability, 10 times the
    dipeptides' weights over the residues: Guruprasad et al. 1990, doi:10.1093/protein/4.2.155.
    Charge at pH 7 and pI: Henderson-Hasselbalch with the EMBOSS pK values. Entropy is in bits.

    >>> GlobalProperties().transform(["AAKF"])[0].round(1).tolist()
    [4.0, 435.5, 0.6, 1.0, 9.7, 0.2, 50.0, 7.5, 1.5]
    """

    def encode(self, batch: Batch) -> np.ndarray:
        table = shipped("residues")
        counts = count_residues(*batch)
        known = counts.sum(axis=1)
        share = 1 / np.maximum(known, 1)

        def total(values: Sequence[float]) -> np.ndarray:
            return (counts * values).sum(axis=1)  # a matrix product's rounding varies by batch

        columns = [
            batch.lengths,
            total(table["mass"]) - WATER * np.maximum(known - 1, 0),
            total(table["hydropathy"]) * share,
            *_charge_and_pi(counts),
            total([AROMATIC.get(residue, 0) for residue in RESIDUES]) * share,
            total([ALIPHATIC.get(residue, 0) for residue in RESIDUES]) * share,
            10 * lag_sums(*batch, pair_table("instability"), 1)[:, 0] * share,
            entr(counts * share[:, None]).sum(axis=1) / np.log(2),
        ]
        return np.column_stack(columns)

    def feature_names(self) -> Sequence[str]:
        return [
            "length", "mass", "hydropathy", "charge", "pi", "aromaticity", "aliphatic_index",
            "instability", "entropy",
        ]  # fmt: skip


def _charge_and_pi(counts: np.ndarray) -> np.ndarray:
    signs, pks = (np.array(shipped("residues")[name]) for name in ("charge", "pk"))
    ionisable = signs != 0
    sites = np.ones((len(counts), ionisable.sum() + 2))
    sites[:, 2:] = counts[:, ionisable]
    acidic = np.array([False, True, *(signs[ionisable] < 0)])
    constants = 10 ** -np.array([N_TERMINUS_PK, C_TERMINUS_PK, *pks[ionisable]])
    found = np.empty((2, len(counts)))
    _titrate(sites, constants, acidic, found)
    return found


@compiled
def _titrate(
    sites: np.ndarray, constants: np.ndarray, acidic: np.ndarray, found: np.ndarray
) -> None:
    """Bisects from pH 0 to 14, so the first charge is the one at pH 7."""
    for row in range(len(sites)):
        ph, reach = 7.0, 3.5
        for step in range(32):
            protons, charge = 10.0**-ph, 0.0
            for site in range(len(constants)):
                ionised = -constants[site] if acidic[site] else protons
                charge += sites[row, site] * ionised / (protons + constants[site])
            if step == 0:
                found[0, row] = charge
            ph += reach if charge > 0 else -reach
            reach /= 2
        found[1, row] = ph

from typing import Literal

import numpy as np

from aabench import Dataset, Plan, Protocol
from aabench.toolkit import IDENTITY, Aligner, Folds, Fraction, Relatives, k_fold, leave_group_out

MAX_SINGLY = 500  # families; more are held out in folds
FOLDS = 5


class Family(Protocol):
    """A jackknife of families, or label-balanced `folds` of whole families.

    Two proteins are related if they align at E < 0.001 with identical residues making up at least
    `identity` of the shorter. A family is a connected set of relatives.
    """

    identity: Fraction = IDENTITY
    folds: Folds | None = None
    aligner: Aligner = "opal"
    blocks: Folds | Literal["all"] = 10

    def plan(self, data: Dataset, seed: int, relatives: Relatives) -> Plan:
        families = relatives.families(self.identity, self.aligner)
        count = int(families.max()) + 1
        if self.folds or count > MAX_SINGLY:
            blocks = k_fold(data.truth, families, self.folds or FOLDS, seed)
            how = f"in {len(blocks)} folds"
        else:
            blocks = leave_group_out(data.truth, families, self.blocks, seed)
            how = "one at a time"
        source = relatives.method(self.aligner)
        if data.groups is None:
            source += f", identity {self.identity:g}"
        notes = [f"{count:,} families ({source}), held out {how}."] + [
            f"The class {name} lies wholly within one family, so it can't be predicted."
            for name, has in zip(data.classes, data.truth.T)
            if not np.ptp(families[has])
        ]
        return Plan(blocks, families, families, notes)

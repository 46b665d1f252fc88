from collections.abc import Sequence

import numpy as np

from aabench import RESIDUES, Batch, StatelessEncoder
from aabench_plugins.kernels.kmers import Normalize, count_residues, normalized


class AAC(StatelessEncoder):
    """Amino-acid composition: each residue's count over the number of known residues.

    `normalize="standard"` standardises the counts within each protein, as in eq. 3 and 4 of
    Wang et al. 2017, doi:10.1080/21655979.2017.1373536.

    >>> AAC().transform(["AACX"])[0, :3].round(2).tolist()
    [0.67, 0.33, 0.0]
    """

    normalize: Normalize = "frequency"

    def encode(self, batch: Batch) -> np.ndarray:
        return normalized(count_residues(*batch), self.normalize)

    def feature_names(self) -> Sequence[str]:
        return list(RESIDUES)

import numpy as np

from aabench import Batch
from aabench_plugins.encoders.pseaac import PseAAC
from aabench_plugins.kernels.lags import onward_means


class IPseAAC(PseAAC):
    """As PseAAC, but term i is the mean pair value of residue i with every later residue.

    Wang et al. 2017, doi:10.1080/21655979.2017.1373536, figure 1.
    """

    def order_terms(self, batch: Batch, pair: np.ndarray) -> np.ndarray:
        return onward_means(*batch, pair, self.lam)

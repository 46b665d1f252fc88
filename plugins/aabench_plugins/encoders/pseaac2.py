import numpy as np

from aabench_plugins.encoders.pseaac import PseAAC


class PseAAC2(PseAAC):
    """As PseAAC, but a pair's value is the product of its residues' mean squared properties.

    Wang et al. 2017, doi:10.1080/21655979.2017.1373536, eq. 8 and 9.
    """

    def pair_values(self, properties: np.ndarray) -> np.ndarray:
        strength = (properties**2).mean(axis=1)
        return np.outer(strength, strength)

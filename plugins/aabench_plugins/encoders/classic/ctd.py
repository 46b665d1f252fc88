from collections.abc import Sequence
from itertools import combinations

import numpy as np

from aabench import Batch, StatelessEncoder, compiled
from aabench.toolkit import UNKNOWN
from aabench_plugins.properties.alphabets import ALPHABETS

ATTRIBUTES = (
    "hydrophobicity", "volume", "polarity", "polarizability", "charge", "structure", "accessibility"
)  # fmt: skip
GROUPS = 3
PERCENTS = (0, 25, 50, 75, 100)
VALUES = 21  # for each attribute: 3 compositions, 3 transitions and 3 x 5 positions


class CTD(StatelessEncoder):
    """Composition, transition and distribution of three groups, for each of seven attributes.

    C is a group's share of the residues. T is the share of adjacent pairs that cross between two
    groups, either way. D is the position, in percent of the length, of a group's residue number
    `max(1, floor(q n))` of n, for q of 0, 0.25, 0.5, 0.75 and 1. Dubchak et al. 1995,
    doi:10.1073/pnas.92.19.8700.

    >>> CTD().transform(["RRGRL"])[0, :11].tolist()
    [0.6, 0.2, 0.2, 0.5, 0.25, 0.0, 20.0, 20.0, 20.0, 40.0, 80.0]
    """

    def encode(self, batch: Batch) -> np.ndarray:
        groups = np.full((len(ATTRIBUTES), UNKNOWN + 1), GROUPS, np.uint8)
        groups[:, :UNKNOWN] = [ALPHABETS[name].letters for name in ATTRIBUTES]
        positions = np.empty((GROUPS + 1, batch.lengths.max(initial=0)), np.int32)
        features = np.zeros((batch.size, len(ATTRIBUTES), VALUES))
        _describe(*batch, groups, positions, features)
        return features.reshape(batch.size, len(ATTRIBUTES) * VALUES)

    def feature_names(self) -> Sequence[str]:
        names = []
        for attribute in ATTRIBUTES:
            groups = ALPHABETS[attribute].names
            names += [f"{attribute}.C.{group}" for group in groups]
            names += [f"{attribute}.T.{one}-{other}" for one, other in combinations(groups, 2)]
            names += [f"{attribute}.D.{group}.{share}" for group in groups for share in PERCENTS]
        return names


@compiled
def _describe(
    codes: np.ndarray,
    offsets: np.ndarray,
    groups: np.ndarray,
    positions: np.ndarray,
    features: np.ndarray,
) -> None:
    """Unknown residues make a fourth group, which is counted and then ignored."""
    counts, steps = np.empty(GROUPS + 1, np.uint32), np.empty((GROUPS + 1, GROUPS + 1), np.uint32)
    for row in range(len(features)):
        sequence = codes[offsets[row] : offsets[row + 1]]
        for attribute in range(len(groups)):
            counts[:], steps[:] = 0, 0
            before = np.uint8(GROUPS)
            for i in range(len(sequence)):
                group = groups[attribute, sequence[i]]
                positions[group, counts[group]] = i + 1
                counts[group] += 1
                steps[before, group] += 1
                before = group
            _summarise(counts, steps, positions, len(sequence), features[row, attribute])


@compiled
def _summarise(
    counts: np.ndarray, steps: np.ndarray, positions: np.ndarray, length: int, values: np.ndarray
) -> None:
    pairs = 0
    for one in range(GROUPS):
        for other in range(GROUPS):
            pairs += steps[one, other]
    for one in range(GROUPS):
        values[one] = counts[one] / max(length - counts[GROUPS], 1)
        for other in range(one + 1, GROUPS):
            values[GROUPS + one + other - 1] = (steps[one, other] + steps[other, one]) / max(
                pairs, 1
            )
        for slot in range(len(PERCENTS) if counts[one] else 0):
            rank = max(counts[one] * PERCENTS[slot] // 100, 1)
            values[2 * GROUPS + one * len(PERCENTS) + slot] = (
                100 * positions[one, rank - 1] / length
            )

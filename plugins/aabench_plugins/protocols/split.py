import numpy as np

from aabench import Block, Dataset, InputError, Plan, Protocol
from aabench.toolkit import TEST, TRAIN, Relatives, numbering


class Split(Protocol):
    """The data set's own `test` rows, or else each of its folds in turn.

    A training row that is identical to a held-out one is left out of that fit.
    """

    def suits(self, data: Dataset) -> bool:
        return len(set(data.splits or ())) > 1

    def plan(self, data: Dataset, seed: int, relatives: Relatives) -> Plan:
        if not self.suits(data):
            raise InputError(
                f"{data.name} has no folds or train/test column of its own. Use another protocol."
            )
        splits = np.array(data.splits)
        names = sorted(set(splits.tolist()) - {TRAIN})
        blocks, dropped = [], 0
        for name in [TEST] if TEST in names else names:
            test = np.flatnonzero(splits == name)
            train = np.flatnonzero(~np.isin(data.twins, data.twins[test]))
            blocks.append(Block(train, [test]))
            dropped += len(data) - len(test) - len(train)
        notes = (
            [f"Left out {dropped:,} training rows identical to held-out ones."] if dropped else []
        )
        return Plan(blocks, self._inner_groups(data, splits, relatives), notes=notes)

    def _inner_groups(self, data: Dataset, splits: np.ndarray, relatives: Relatives) -> np.ndarray:
        """The other folds where there are several, so that tuning meets the same kind of split."""
        if len(set(splits.tolist()) - {TRAIN, TEST}) >= 3:
            first_copy = np.unique(data.twins, return_index=True)[1][data.twins]
            return numbering(splits[first_copy].tolist())
        return data.twins if data.groups is None else relatives.families()

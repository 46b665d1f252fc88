from aabench import Dataset, Plan, Protocol
from aabench.toolkit import Folds, Relatives, k_fold


class KFold(Protocol):
    """Folds balanced by label. Identical sequences share a fold."""

    folds: Folds = 5

    def plan(self, data: Dataset, seed: int, relatives: Relatives) -> Plan:
        return Plan(k_fold(data.truth, data.twins, self.folds, seed), data.twins)

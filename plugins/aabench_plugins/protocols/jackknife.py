from typing import Literal

from aabench import Dataset, Plan, Protocol
from aabench.toolkit import Folds, Relatives, leave_group_out


class Jackknife(Protocol):
    """Each protein is predicted by a classifier fitted on all others but its identical copies.

    The encoder is fitted and the settings are chosen once for each of the `blocks`, on the
    proteins outside it. `blocks="all"` repeats those for every protein too.
    """

    blocks: Folds | Literal["all"] = 10

    def plan(self, data: Dataset, seed: int, relatives: Relatives) -> Plan:
        return Plan(leave_group_out(data.truth, data.twins, self.blocks, seed), data.twins)

"""One line of the table of races, and the clock behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from time import process_time
from typing import Any

import psutil

PATIENCE = 1.5  # seconds; a call is repeated until it has used this much
MOST_REPEATS = 50


@dataclass
class Race:
    job: str
    peer: str
    size: str
    theirs: float  # seconds
    ours: float
    goal: int | None
    right: bool  # our values agree with the oracle's
    remark: str = ""

    @property
    def won(self) -> bool:
        return self.right and self.theirs / self.ours >= (self.goal or 0)

    def cells(self) -> dict[str, str]:
        verdict = "met" if self.won else "MISSED" if self.right else "WRONG VALUES"
        return {
            "Job": self.job,
            "Input": self.size,
            "Peer": self.peer,
            "Peer, ms": f"{self.theirs * 1000:,.0f}",
            "aabench, ms": f"{self.ours * 1000:,.1f}",
            "Ratio": f"{self.theirs / self.ours:,.1f}",
            "Goal": f"{self.goal}, {verdict}" if self.goal else "" if self.won else verdict,
            "Against the peer's values": self.remark,
        }


def _workers_time() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def best_time(call: Callable[[], Any], warm: bool = False) -> tuple[float, Any]:
    """The least CPU time of some calls, workers included, and the result.

    `warm` makes one call first, which pays for compilation and for starting workers.
    """
    if warm:
        call()
    times: list[float] = []
    while sum(times) < PATIENCE and len(times) < MOST_REPEATS:
        workers, own = _workers_time(), process_time()
        result = call()
        times.append(process_time() - own + _workers_time() - workers)
    return min(times), result

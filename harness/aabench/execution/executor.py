"""One executor for local cores and a Dask cluster: both run the same isolated calls."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from queue import SimpleQueue
from typing import Any, Self
from uuid import uuid4

from joblib import cpu_count

from aabench.cache import digest
from aabench.errors import InputError, TaskFailed, cause
from aabench.execution.fingerprint import Fingerprints
from aabench.execution.isolation import Workspace, call_isolated, stop_idle_workers, stop_run
from aabench.execution.shipping import ship

CONNECT_SECONDS = 10


def count_jobs(jobs: int | None) -> int:
    """By default, every core that this process may use."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    return jobs or int(cpu_count())


class Task:
    def __init__(self, future: "Future[tuple[bool, Any]]") -> None:
        self._future = future

    def result(self) -> Any:
        """The call's result. Raises `TaskFailed` if it raised, crashed or timed out."""
        succeeded, value = self._future.result()
        if not succeeded:
            raise TaskFailed(value)
        return value


def as_finished(tasks: Iterable[Task]) -> Iterator[Task]:
    by_future = {task._future: task for task in tasks}
    finished: SimpleQueue[Any] = SimpleQueue()
    for future in by_future:
        future.add_done_callback(finished.put)  # unlike as_completed, this sees cancellations
    return (by_future[finished.get()] for _ in by_future)


class Executor:
    """Fingerprint every estimator before the first `submit`, so that its code is shipped."""

    def __init__(
        self,
        fingerprints: Fingerprints,
        jobs: int | None = None,
        scheduler: str | None = None,
        timeout: float | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(f"timeout must be a positive number of seconds, not {timeout}")
        self._fingerprints, self._timeout, self._run = fingerprints, timeout, uuid4().hex
        self.slots = count_jobs(jobs)
        self._client = _connect(scheduler) if scheduler else None
        if self._client:
            self.slots = max(self.slots, sum(self._client.nthreads().values()))
        self._pool = ThreadPoolExecutor(self.slots)

    @cached_property
    def _workspace(self) -> Workspace:
        sources = self._fingerprints.sources.users_own()
        texts = sorted((name, source.path, source.text) for name, source in sources.items())
        return Workspace(
            sources, digest(texts, self._fingerprints.stamp()), self._timeout, self._run
        )

    def start_workers(self, tasks: int) -> None:
        """All at once. Otherwise the first would start alone, and the rest only once it is done."""
        for _ in range(min(tasks, self.slots)):
            self._pool.submit(self._call, int, ())

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Task:
        return Task(self._pool.submit(self._call, function, arguments))

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[bool, Any]:
        succeeded, value, *reports = pickle.loads(self._send(ship((function, arguments))))
        for accesses in reports:  # none comes from a worker that crashed
            self._fingerprints.accesses.note(accesses)
        return succeeded, value

    def _send(self, request: bytes) -> bytes:
        if self._client is None:
            return call_isolated(self._workspace, request)
        # Not scattered: the scheduler keeps the request, and can repeat it if a worker dies.
        remote = self._client.submit(call_isolated, self._workspace, request, pure=False)
        return bytes(remote.result())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        if failure:
            stop_run(self._run)
        if self._client:
            if failure and self._client.status == "running":
                self._client.run(stop_run, self._run, on_error="ignore")
            self._client.close()
        self._pool.shutdown()
        if failure:
            stop_idle_workers()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. In the aabench folder, run: pip install '.[cluster]'"
        ) from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach the Dask scheduler at {address}: {cause(error)}") from error

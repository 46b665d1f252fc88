"""One call in a process of its own, so that a crash or a hang costs only that call."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock, Timer

from aabench.cache import digest
from aabench.execution.sources import Source
from aabench.execution.worker import receive, send

# One thread a worker: the cores are not oversubscribed, and sums don't depend on `--jobs`.
ONE_THREAD = dict.fromkeys(
    [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")]
    + ["VECLIB_MAXIMUM_THREADS"],
    "1",
)


@dataclass(frozen=True)
class Workspace:
    """What a worker needs beyond the installed packages."""

    sources: dict[str, Source]
    stamp: str  # equal for workspaces that one process can serve
    timeout: float | None
    run: str  # names the run, so that its busy workers can be stopped


class Worker:
    def __init__(self, key: str) -> None:
        self.key = key
        self.ready = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "aabench.execution.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ
            | ONE_THREAD
            | {
                "PYTHONPATH": os.pathsep.join(str(p) or "." for p in sys.path),
                "PYTHONHASHSEED": "0",
            },
        )

    def ask(self, request: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        send(self.process.stdin, request)
        return receive(self.process.stdout)

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes, and waits
            pass


_lock = Lock()
_idle: list[Worker] = []  # kept between runs, since starting one takes about a second
_busy: dict[Worker, str] = {}
_stopped_runs: set[str] = set()


def call_isolated(workspace: Workspace, request: bytes) -> bytes:
    """Send a pickled (function, arguments), and return the pickled (succeeded, result or cause)."""
    worker = _claim(workspace)
    expired = Event()

    def expire() -> None:
        expired.set()
        worker.process.kill()

    timer = Timer(workspace.timeout or 0, expire)
    try:
        if not worker.ready:
            worker.ready = bool(worker.ask(pickle.dumps(workspace.sources)))
        if workspace.timeout:
            timer.start()
        reply = worker.ask(request)
    except (EOFError, OSError):
        reply = None
    finally:
        timer.cancel()
    with _lock:
        del _busy[worker]
        if reply and not expired.is_set():
            _idle.append(worker)
            return reply
    with suppress(subprocess.TimeoutExpired):
        worker.process.wait(1)
    worker.stop()
    if expired.is_set():
        return pickle.dumps((False, f"timed out after {workspace.timeout:g} s"))
    status = worker.process.returncode
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return pickle.dumps((False, f"the worker process crashed ({how})"))


def _claim(workspace: Workspace) -> Worker:
    key = digest(workspace.stamp, Path.cwd(), sys.path, sorted(os.environ.items()))
    with _lock:
        if workspace.run in _stopped_runs:
            raise InterruptedError
        for outdated in [w for w in _idle if w.key != key or w.process.poll() is not None]:
            _idle.remove(outdated)
            outdated.stop()
        worker = _idle.pop() if _idle else Worker(key)
        _busy[worker] = workspace.run
    return worker


def stop_run(run: str) -> None:
    """Kill the workers that are busy with a run, and start no more for it."""
    with _lock:
        _stopped_runs.add(run)
        for worker in [worker for worker, owner in _busy.items() if owner == run]:
            worker.process.kill()


@atexit.register
def stop_idle_workers() -> None:
    with _lock:
        while _idle:
            _idle.pop().stop()

"""A real Dask scheduler and two workers on loopback."""

import json
import os
import shutil
import signal
import socket
from subprocess import DEVNULL

import numpy as np
import pytest

import aabench
import synthetic
from processes import GATED, alive, callers, ps, start, wait_for


@pytest.fixture
def cluster(tmp_path):
    """Yields the address, the workers' process ids, and their own folder."""
    home = tmp_path / "cluster"
    (home / "CALLS").mkdir(parents=True)
    env = {name: str(home / name) for name in ("CALLS", "GATE", "AABENCH_CACHE")}
    options = {"env": env, "module": "dask", "cwd": home, "stdout": DEVNULL, "stderr": DEVNULL}
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", home / "scheduler.json"]
    processes = [start("scheduler", "--port", 0, *common, **options)]
    processes += [start("worker", "--nthreads", 1, "--no-nanny", *common, **options) for _ in "12"]
    try:
        wait_for(
            lambda: (home / "scheduler.json").exists() and (home / "scheduler.json").read_text()
        )
        address = json.loads((home / "scheduler.json").read_text())["address"]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, [process.pid for process in processes[1:]], home
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_same_predictions_with_no_shared_files_and_a_killed_worker(cluster, tmp_path, monkeypatch):
    address, workers, home = cluster
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "gated_parts.py").write_text(GATED)
    (mine / "plugin.py").write_text("from gated_parts import aabench_encoders")
    data = synthetic.write_table(synthetic.dataset(30, bias=1), mine / "data.tsv")
    encoders = ["gated", "sparse-aac:iterations=2,atoms=12"]
    (tmp_path / "local").mkdir()
    monkeypatch.setenv("CALLS", str(tmp_path / "local"))
    monkeypatch.setenv("GATE", str(tmp_path / "no gate"))
    local = aabench.run(data, encoders, "svm", "kfold", plugins=mine / "plugin.py", cache=False)

    (home / "GATE").touch()
    arguments = ["-d", data, "--plugin", mine / "plugin.py", "-c", "svm", "-p", "kfold"]
    arguments += ["-e", encoders[0], "-e", encoders[1], "--out", tmp_path / "out", "--no-cache"]
    with start("run", *arguments, "--scheduler", address) as running:
        try:
            (busy,) = wait_for(lambda: callers(home / "CALLS", "gated"))
            victim = int(ps(busy, "ppid"))
            assert victim in workers
            shutil.rmtree(mine)  # so the other worker can have the code only over the wire
            os.kill(victim, signal.SIGKILL)
            wait_for(lambda: not alive(busy))
            (home / "GATE").unlink()
            errors = running.communicate(timeout=180)[1]
        finally:
            running.kill()
    assert running.returncode == 0, errors
    assert not (home / "AABENCH_CACHE").exists()
    remote = aabench.load_results(tmp_path / "out")
    for here, there in zip(local.trials[0].entries, remote.trials[0].entries, strict=True):
        assert (here.predicted == there.predicted).all()
        np.testing.assert_allclose(here.scores, there.scores, rtol=1e-3, atol=1e-3)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("aabench.execution.executor.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(aabench.InputError, match="can't reach the Dask scheduler"):
            aabench.run(synthetic.dataset(9), "aac", "mlknn", "kfold", scheduler=address)

"""Starting and watching the real command."""

import os
import subprocess
import sys
import time
from pathlib import Path

# Each call leaves its process id in $CALLS. `gated` then waits for as long as $GATE exists.
GATED = """
import os, time

def _note(name):
    os.mkdir(os.environ["CALLS"] + f"/{name}-{os.getpid()}-{time.time_ns()}")

def quick(sequence):
    _note("quick")
    return [sequence.count(residue) for residue in "AGM"]

def gated(sequence):
    _note("gated")
    while os.path.exists(os.environ["GATE"]):
        time.sleep(0.02)
    return [sequence.count(residue) for residue in "AGC"]

def aabench_encoders():
    return {"quick": quick, "gated": gated}
"""


def start(*arguments, env=None, module="aabench", **options):
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        env=os.environ | (env or {}),
        text=True,
        start_new_session=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return outcome


def callers(folder, name="*"):
    return {int(path.name.split("-")[1]) for path in Path(folder).glob(f"{name}-*")}


def ps(pid, field):
    command = ["ps", "-o", f"{field}=", "-p", str(pid)]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def alive(pid):
    return ps(pid, "stat")[:1] not in ("", "Z")

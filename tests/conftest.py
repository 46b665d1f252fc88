import os
import subprocess
import sys
from pathlib import Path

import pytest

import aabench
from aabench.errors import Unavailable


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests share one cache of their own, and download nothing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AABENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("AABENCH_OFFLINE", "1")
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    """Workers are reused only while the environment stays the same."""
    os.environ.pop("PYTEST_CURRENT_TEST", None)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache for this test alone. It costs new workers, about a second each."""
    monkeypatch.setenv("AABENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def _skip(reason):
    (pytest.fail if os.environ.get("AABENCH_TESTS_NEED_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def missing():
    """Call with a reason to skip the test, or to fail it where nothing may be skipped."""
    return _skip


@pytest.fixture(scope="session")
def published(private_cache):
    """Loads a data set that needs the mirror."""

    def load(name):
        try:
            return aabench.load(name)
        except Unavailable as error:
            _skip(f"{name} needs AABENCH_MIRROR: {error}")

    return load


@pytest.fixture(scope="session")
def real_formats():
    """The folder of real FASTA and UniProt files that lies beside the mirror."""
    folder = Path(os.environ.get("AABENCH_MIRROR", "no/mirror")).resolve().parent / "formats"
    if not folder.is_dir():
        _skip("needs the `formats` folder beside AABENCH_MIRROR")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs the command in a new process. Checks its exit status, and that no traceback shows."""

    def run(*arguments, status=0, env=None, **options):
        done = subprocess.run(
            [sys.executable, "-P", "-m", "aabench", *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run

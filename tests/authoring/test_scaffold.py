import os
import re
import subprocess
import sys

import pytest

from aabench import InputError
from aabench.authoring.scaffold import new_package


def test_a_new_package_installs_is_listed_and_passes_its_own_test(tmp_path, cli):
    written = cli("new", "My-idea", cwd=tmp_path).stdout.split()
    assert {"My-idea/README.md", "My-idea/pyproject.toml"} < set(written)
    env = {"PYTHONPATH": str(tmp_path / "installed")}

    def run(module, *arguments):
        command = [sys.executable, "-P", "-m", module, *arguments]
        done = subprocess.run(
            command, cwd=tmp_path / "My-idea", env=os.environ | env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    run("pip", "install", *offline, "--target", env["PYTHONPATH"], ".")
    listing = cli("list", "encoders", env=env).stdout
    assert re.search(r"^  My-idea .*\[from aabench-my-idea\]$", listing, re.MULTILINE)
    assert "2 passed" in run("pytest", "-q")


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "idea").mkdir()
    readme = next(path for path in new_package(tmp_path / "idea") if path.name == "README.md")
    readme.write_text("mine")
    (tmp_path / "file").write_text("mine")
    for name in ("idea", "file"):
        with pytest.raises(InputError, match="already exists"):
            new_package(tmp_path / name)
    assert readme.read_text() == (tmp_path / "file").read_text() == "mine"


@pytest.mark.parametrize("name", ["my idea", "3mer", "a.b", "a+b", "é", "x-", "AAC", "plugins"])
def test_a_name_that_would_not_work_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"no valid name|is taken"):
        new_package(tmp_path / name)
    assert not any(tmp_path.iterdir())

import os
import shutil
import subprocess
import sys
from pathlib import Path

from aabench_plugins.kernels import kmers

SCRIPT = """
import kmers
from aabench.sequences.packing import pack

assert kmers.count_residues(*pack(["AAC"]))[0, 0] == 2
stats = kmers._count_residues.stats
print(sum(stats.cache_misses.values()), sum(stats.cache_hits.values()))
"""


def test_kernels_are_cached_between_runs_from_a_read_only_install(tmp_path):
    install, home = tmp_path / "site-packages", tmp_path / "home"
    install.mkdir()
    shutil.copy(Path(kmers.__file__), install)
    (install / "__pycache__").touch()  # a file, since root may write to any folder
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "PYTHONPATH": str(install)}
    command = [sys.executable, "-P", "-c", SCRIPT]
    compiled_and_loaded = [subprocess.check_output(command, env=env).split() for _ in range(2)]
    assert compiled_and_loaded == [[b"1", b"0"], [b"0", b"1"]]
    assert {path.name for path in install.iterdir()} == {"kmers.py", "__pycache__"}

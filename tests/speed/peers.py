"""Races aabench against the fastest peers, in a throw-away environment. Prints a Markdown table.

Exits with 1 if one of our values is wrong or a goal is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
PEERS = [
    "peptides==0.5.0", "aaanalysis==1.1.0", "roxylib==0.3.0", "propy3==2.0.1", "protlearn==0.0.3",
    "spams-bin==2.6.14", "ksvd==0.0.3", "scikit-multilearn-ng==0.0.8", "setuptools<80", "rdkit",
    "psutil",
]  # fmt: skip
WITHOUT_DEPENDENCIES = ["iFeatureOmegaCLI==1.0.2"]  # it pins a matplotlib of 2021
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")


def installed(folder: Path) -> Path:
    """The interpreter of an environment that has the peers and this checkout."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    receipt, wanted = folder / "peers.txt", repr([CHECKOUT, PEERS, WITHOUT_DEPENDENCIES])
    if receipt.is_file() and receipt.read_text() == wanted:
        return python
    if any(folder.glob("*")) and not receipt.is_file():
        sys.exit(f"{folder} holds other files. Name a new or empty folder.")
    print(f"Installing the peers into {folder}", file=sys.stderr)
    uv = shutil.which("uv")
    venv.create(folder, with_pip=not uv)
    receipt.write_text("unfinished")
    install = [uv, "pip", "install", "-p", python] if uv else [python, "-m", "pip", "install"]
    for packages in ([*PEERS, "-e", CHECKOUT], ["--no-deps", *WITHOUT_DEPENDENCIES]):
        subprocess.run([*install, "--quiet", *packages], check=True)
    receipt.write_text(wanted)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="run only these rows, such as: aac omp svm")
    parser.add_argument("--env", type=Path, help="keep the environment here, and reuse it")
    arguments = parser.parse_args()
    if arguments.env and arguments.env.resolve().is_relative_to(CHECKOUT):
        parser.error("keep the environment outside the checkout")
    with tempfile.TemporaryDirectory() as scratch:
        python = installed(arguments.env.resolve() if arguments.env else Path(scratch))
        env = os.environ | dict.fromkeys(THREADS, "1") | {"PYTHONPATH": str(HERE.parent)}
        return subprocess.run([python, HERE / "races.py", *arguments.rows], env=env).returncode


if __name__ == "__main__":
    sys.exit(main())

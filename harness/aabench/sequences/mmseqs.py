"""Related pairs from MMseqs2, for sets too large to align exactly."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from aabench.errors import InputError
from aabench.sequences.alignment import MAX_E_VALUE


def version() -> str:
    return _mmseqs("version").strip()


def related_pairs(sequences: Sequence[str], threshold: float, threads: int) -> np.ndarray:
    """Rows of (query, target) that meet the exact aligner's rule."""
    with TemporaryDirectory() as folder:
        fasta, hits = Path(folder, "proteins.fasta"), Path(folder, "hits.tsv")
        fasta.write_text("".join(f">{row}\n{text}\n" for row, text in enumerate(sequences)))
        options = {
            "-s": 7.5,
            "-e": MAX_E_VALUE,
            "-a": 1,  # trace back, so that identical residues are counted, not estimated
            "--dbtype": 1,
            "--mask": 0,
            "--comp-bias-corr": 0,
            "--max-seqs": 1000,
            "--max-seq-len": max(65535, *map(len, sequences)),
            "--threads": threads,
            "--format-output": "query,target,nident,qlen,tlen",
        }
        flags = [part for option in options.items() for part in option]
        _mmseqs("easy-search", fasta, fasta, hits, Path(folder, "work"), *flags)
        table = np.array(hits.read_text().split(), np.int64).reshape(-1, 5)
    return table[table[:, 2] / table[:, 3:].min(axis=1) >= threshold, :2]


def _mmseqs(*arguments: object) -> str:
    if not shutil.which("mmseqs"):
        raise InputError("aligner=mmseqs2 needs the mmseqs program: apt-get install mmseqs2")
    done = subprocess.run(["mmseqs", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"MMseqs2 failed: {(done.stdout + done.stderr).strip()[-300:]}")
    return done.stdout

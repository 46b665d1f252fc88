"""Time and memory of the large jobs, each beside a tenth of its size. Prints Markdown.

Memory is the highest sum of resident sizes over the command and its workers, sampled ten times a
second. Shared libraries count once in each process, so it errs high.
"""

import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter, sleep

import psutil
from commands import anchor_mirror
from tabulate import tabulate

import aabench

BOARD = "-e aac -e dipeptide -e sparse-aac -c logistic -c mlknn --no-cache"
JOBS = [  # a command, and the number of proteins in each of its two inputs
    (f"run -d {{}}.folds.tsv {BOARD}", (2830, 28_303)),
    ("run -d {}.test.tsv -e aac -c svm --no-cache", (2830, 28_303)),
    ("encode {}.fasta -e aac", (100_000, 1_000_000)),
    ("encode {}.fasta -e dipeptide", (100_000, 1_000_000)),
    ("encode {}.fasta -e dipeptide --format parquet", (100_000, 1_000_000)),
    ("encode {}.fasta -e signals --format npz", (100_000, 1_000_000)),
    ("encode {}.fasta -e sparse-aac", (100_000, 1_000_000)),
    ("predict aac-svm.model {}.fasta", (100_000, 1_000_000)),
]


def write_inputs() -> None:
    """DeepLoc 2.0 with its folds, with fold 0 as the test set, and repeated under new ids."""
    data = aabench.load("deeploc2")
    rows = list(zip(data.ids, map(";".join, data.labels), data.sequences, data.splits))
    tested = [(*row[:3], "test" if row[3] == "0" else "train") for row in rows]
    for kind, table in (("folds", rows), ("test", tested)):
        for part in (table[9::10], table):
            lines = ["id\tlabels\tsequence\tsplit", *map("\t".join, part)]
            Path(f"{len(part)}.{kind}.tsv").write_text("\n".join(lines))
    for count in (100_000, 1_000_000):
        with Path(f"{count}.fasta").open("w") as file:
            sequences = islice(cycle(data.sequences), count)
            file.writelines(f">p{row}\n{text}\n" for row, text in enumerate(sequences))
    aabench.train("sample", "aac", "svm", "aac-svm.model")


def resident(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
    return 0


def measure(line: str) -> tuple[str, str]:
    started, peak = perf_counter(), 0
    command = [sys.executable, "-P", "-m", "aabench", *line.split()]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident(process))
            sleep(0.1)
    if process.returncode:
        sys.exit(f"aabench {line} failed")
    return f"{perf_counter() - started:.0f}", f"{peak / 1e6:,.0f}"


def main() -> None:
    anchor_mirror()
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_inputs()
        for line, sizes in JOBS:
            seconds, megabytes = zip(*(measure(line.format(size)) for size in sizes))
            pairs = [f"{size:,}" for size in sizes], seconds, megabytes
            rows.append([f"`{line.format('N')}`", *map(" / ".join, pairs)])
            print(*rows[-1], file=sys.stderr)
    print(tabulate(rows, ["Command", "N, proteins", "Seconds", "Peak MB"], "github"))


if __name__ == "__main__":
    main()

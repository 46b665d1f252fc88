"""Times every command, and its Python counterpart, on three sizes of input. Prints Markdown.

A command is a new process, so its time includes start-up. Its counterpart runs in this process,
which has started already. Both read and write the same files, and reuse no stored result.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from time import perf_counter

from tabulate import tabulate

import aabench

Job = tuple[str, Callable[[], object] | None]  # a command line, and the same in Python
CLASSIFIERS = {"peptides": "logistic", "zd98": "svm", "deeploc2": "logistic"}
COLD = "run -d zd98 -e aac -e pseaac -e sparse-aac -c mlknn -p kfold --no-cache"


def write_peptides(path: Path) -> None:
    """The first 8 to 40 residues of each protein of DeepLoc 2.0, with its first location."""
    data = aabench.load("deeploc2")
    rows = (
        f"p{row}\t{labels[0]}\t{sequence[: 8 + row % 33]}\n"
        for row, (labels, sequence) in enumerate(zip(data.labels, data.sequences))
    )
    path.write_text("id\tlabel\tsequence\n" + "".join(rows))


def general_jobs() -> Iterator[Job]:
    yield "--help", None
    yield "list", None
    yield "cache", None
    yield "new mine", None
    yield "check pseaac", partial(aabench.check, "pseaac")
    figures = partial(aabench.reproduce, cache=False, ladders=False)
    yield "reproduce --show figures --no-cache", lambda: str(figures())


def jobs_on(name: str) -> Iterator[Job]:
    data, classifier = "peptides.tsv" if name == "peptides" else name, CLASSIFIERS[name]
    protocol = {"peptides": "kfold", "zd98": "jackknife"}.get(name)
    options = f"-e aac -c {classifier}" + (f" -p {protocol}" if protocol else "")
    run = partial(aabench.run, data, "aac", classifier, protocol, cache=False)
    yield f"inspect {data} --no-cache", lambda: str(aabench.inspect(data, cache=False))
    for encoder, output in (("aac", "out.csv"), ("dipeptide", "out.csv"), ("ctd", "out.npz")):
        yield (
            f"encode {data} -e {encoder} -o {output}",
            partial(aabench.encode, data, encoder, output),
        )
    yield (
        f"train {data} -e aac -c {classifier} -o out.model",
        partial(aabench.train, data, "aac", classifier, "out.model"),
    )
    yield (
        f"predict out.model {data} -o out.csv",
        lambda: aabench.load_model("out.model").predict(data, output="out.csv"),
    )
    if name == "zd98":
        yield f"run -d {data} {options} --no-cache --out board", None
        yield "report board", partial(aabench.report, "board")
    yield f"run -d {data} {options} --no-cache", lambda: str(run())


def time_command(line: str, **variables: str) -> dict[str, str]:
    started = perf_counter()
    done = subprocess.run(
        [sys.executable, "-P", "-m", "aabench", *line.split()],
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"aabench {line} failed:\n{done.stdout}{done.stderr}")
    return {"Command": f"`{line}`", "Command, s": f"{perf_counter() - started:.2f}"}


def time_call(call: Callable[[], object]) -> float:
    """A quick call is made twice, as the first may have had imports to do."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 3:
        started = perf_counter()
        call()
        times.append(perf_counter() - started)
    return min(times)


def anchor_mirror() -> None:
    """So that a relative AABENCH_MIRROR is still found from a scratch folder."""
    if Path(mirror := os.environ.get("AABENCH_MIRROR", "")).is_dir() and mirror:
        os.environ["AABENCH_MIRROR"] = str(Path(mirror).resolve())


def main() -> None:
    parts = ["general", *CLASSIFIERS, "cold"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"run only some of: {' '.join(parts)}")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part is called {', '.join(unknown)}")
    anchor_mirror()
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["AABENCH_CACHE"] = str(Path("cache").resolve())
        for name in ("zd98", "ch317", "virus-mploc"):  # downloads are not timed
            aabench.load(name)
        write_peptides(Path("peptides.tsv"))
        for part in chosen:
            if part == "cold":
                kernels = str(Path("kernels").resolve())
                for state in ("compiling", "compiled"):
                    row = time_command(COLD, NUMBA_CACHE_DIR=kernels)
                    rows.append(row | {"Command": f"{row['Command']}, {state}"})
                continue
            for line, call in general_jobs() if part == "general" else jobs_on(part):
                seconds = f"{time_call(call):.2f}" if call else ""  # first, so that it compiles
                rows.append(time_command(line) | {"Python, s": seconds})
                print(*rows[-1].values(), file=sys.stderr)
    print(tabulate(rows, "keys", "github", disable_numparse=True))


if __name__ == "__main__":
    main()

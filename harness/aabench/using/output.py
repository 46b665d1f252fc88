"""Where a stream of rows goes: standard output, or a file that appears whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from aabench.errors import InputError, unknown
from aabench.storage import atomic

STANDARD = "-"
_SUFFIXES = {"": "csv", "txt": "csv", "tab": "tsv", "pq": "parquet", "svm": "libsvm"}
_BINARY = ("parquet", "npz")


def choose_format(output: str | Path, format: str | None, valid: Iterable[str]) -> str:
    """The format asked for, or else the one that the file's extension stands for."""
    valid, suffix = list(valid), Path(output).suffix.lower().removeprefix(".")
    if format is not None and format.lower() not in valid:
        raise unknown("format", str(format), valid)
    chosen = format.lower() if format else _SUFFIXES.get(suffix, suffix)
    if chosen not in valid:
        raise InputError(
            f"can't write a .{suffix} file. End its name in .{', .'.join(valid)}, or give --format."
        )
    if chosen in _BINARY and output == STANDARD and sys.stdout.isatty():
        raise InputError(f"{chosen} is a binary format: name a file with -o")
    return chosen


def check_output(output: str | Path, inputs: Iterable[Any]) -> None:
    """Refuse, before any long work, a path that can't be written or that the command reads."""
    path = Path(output)
    if output == STANDARD or path.is_char_device() or path.is_fifo():
        return
    if path.is_dir() or str(output).endswith(os.sep):
        raise InputError(f"{output} is a folder; name a file to write")
    if path.exists() and any(_reads(given, path) for given in inputs):
        raise InputError(f"{output} is an input of this command; name another file to write")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"can't write {output}: it is read-only")
    try:
        TemporaryFile(dir=next(filter(Path.exists, path.resolve().parents))).close()
    except OSError as error:
        raise InputError(f"can't write {output}: {error.strerror}") from error


def _reads(given: Any, path: Path) -> bool:
    """Whether an argument names this file or its folder, or is standard input that reads it."""
    if not isinstance(given, str | Path):
        return False
    with suppress(OSError, ValueError):  # it is a name or a spec, and no path
        status = os.fstat(0) if given == STANDARD else Path(given).stat()
        return any(os.path.samestat(status, place.stat()) for place in (path, path.parent))
    return False


@contextmanager
def opened(output: str | Path) -> Iterator[IO[bytes]]:
    """The file to write. A reader that closes the pipe ends the block, and that is no error."""
    try:
        if output == STANDARD:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with atomic(output) as temporary, temporary.open("wb") as file:
                yield file
    except BrokenPipeError:
        if output == STANDARD:  # or the last flush would fail again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def scratch_beside(file: IO[bytes]) -> IO[bytes]:
    """A nameless file on the same disk, since the temporary folder may lie in memory."""
    on_disk = isinstance(file.name, str) and Path(file.name).is_file()
    folder = Path(file.name).parent
    return TemporaryFile(dir=folder if on_disk and not folder.is_relative_to("/dev") else None)

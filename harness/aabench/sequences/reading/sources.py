"""A file or standard input, decompressed, as blocks of text."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from aabench import limits
from aabench.errors import InputError

STDIN = "-"
BLOCK = 2**17  # characters; small enough for the processor's cache
MAX_LINE = 2**24
_COMPRESSIONS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9][1\x17]": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_FORMATS = "FASTA, CSV or TSV in UTF-8 (plain, gzip, bzip2 or xz), or as .xlsx"


class Source:
    """An open file. If it is to be held whole, its size is limited."""

    def __init__(self, name: str, file: Any, whole: bool) -> None:
        self.name, self._file, self._whole = name, file, whole

    @property
    def is_workbook(self) -> bool:
        return bool(self._file.peek(4).startswith(b"PK\x03\x04"))

    def content(self) -> bytes:
        content = bytes(self._file.read(limits.MAX_INPUT_BYTES + 1))
        check_size(self.name, len(content))
        return content

    def blocks(self) -> Iterator[str]:
        """The text in runs of whole lines, each ended by a line feed."""
        text, size = TextIOWrapper(self._file, encoding="utf-8-sig"), 0
        try:
            while block := text.read(BLOCK):
                block += (rest := text.readline(MAX_LINE))
                if len(rest) == MAX_LINE:
                    raise InputError(f"{self.name} has a line of over {MAX_LINE:,} characters")
                if "\0" in block:
                    raise InputError(f"{self.name} holds NUL bytes. Save it as {_FORMATS}.")
                check_size(self.name, size := size + len(block) * self._whole)
                block = block.replace("\ufeff", "")  # from files joined end to end
                yield block if block.endswith("\n") else block + "\n"
        finally:
            if not text.closed:
                text.detach()  # or it would close standard input


@contextmanager
def open_source(path: str | Path, whole: bool = False) -> Iterator[Source]:
    """Compression is told by content, not by name. Faults in reading become input errors."""
    name = "standard input" if str(path) == STDIN else str(path)
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if str(path) == STDIN else None
            file = raw = raw or stack.enter_context(Path(path).expanduser().open("rb"))
            for magic, decompress in _COMPRESSIONS.items():
                if re.match(magic, raw.peek(6)):
                    file = stack.enter_context(decompress(raw))
                    break
            if whole and str(path) != STDIN and raw.seekable():
                _measure(name, file, compressed=file is not raw)
            yield Source(name, file, whole)
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as {_FORMATS}.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"can't read {name}: {reason}") from error


def _measure(name: str, file: Any, compressed: bool) -> None:
    """Refuse a file that is too large before any of it is held."""
    if compressed:
        while file.read(2**20):
            check_size(name, file.tell())
    check_size(name, file.seek(0, 2))
    file.seek(0)


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_INPUT_BYTES:
        raise InputError(
            f"{name} holds more than {limits.MAX_INPUT_BYTES:,} bytes, the limit for data that is"
            " read whole. Use a part of it. `aabench predict`, and `aabench encode` where it needs"
            " no labels, stream FASTA, CSV and TSV of any size."
        )


def stem(path: str | Path) -> str:
    """A file's name without its extensions, so that `nucleus.fa.gz` is `nucleus`."""
    if str(path) == STDIN:
        return "stdin"
    if Path(path).is_dir():
        return Path(path).resolve().name
    return re.sub(r"(?i)(?<=.)(\.[a-z]\w{0,5})??(\.(gz|bgz|bz2|xz))?$", "", Path(path).name)

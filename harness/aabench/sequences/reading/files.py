"""Records from a file of any format, or from a folder with one file for each class."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from aabench.errors import InputError
from aabench.sequences.reading import fasta
from aabench.sequences.reading.columns import header_score
from aabench.sequences.reading.options import NONE, Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.rows import read_table
from aabench.sequences.reading.sources import check_size, open_source, stem
from aabench.sequences.reading.splits import WORDS
from aabench.sequences.reading.tables import DELIMITERS, delimited, read_sheet

_NOT_DATA = re.compile(r"\.|~\$|__|.*~$|readme|licen[cs]e|thumbs\.db$|desktop\.ini$", re.I)


def read_file(path: str | Path, reading: Reading, whole: bool) -> Iterator[Records]:
    """`whole` is for data that will be held in memory: it has a size limit, and gets labels."""
    empty = True
    scorer = partial(header_score, reading=reading, needed="sequence")
    with open_source(path, whole) as source:
        if source.is_workbook:
            runs = read_table(read_sheet(source, scorer, reading.sheet), reading, whole)
        else:
            blocks = source.blocks()
            first = next((block for block in blocks if block.strip()), "")
            blocks = chain([first], blocks)
            if _is_fasta(first, reading):
                runs = fasta.read_fasta(source.name, blocks, reading, whole)
            else:
                runs = read_table(delimited(source.name, blocks, scorer), reading, whole)
        for records in runs:
            empty = False
            yield records
    if empty:
        raise InputError(f"{source.name} holds no sequences")


def _is_fasta(text: str, reading: Reading) -> bool:
    """Ids in a table may start with ">" too, but then the table's header comes first."""
    header = fasta.HEADER.search(text)
    return header is not None and not any(
        header_score(re.split(f"[{DELIMITERS}]", line), reading, "") and line[0] not in ";#"
        for line in text[: header.start()].split("\n")
    )


def read_folder(folder: Path, reading: Reading, whole: bool) -> Iterator[Records]:
    """A file's name is its class, or its split if it is called `train` or `test`."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _NOT_DATA.match(path.name))
    except OSError as error:
        raise InputError(f"can't read {folder}: {error.strerror}") from error
    if isinstance(reading.labels, str | Path):
        paths = [path for path in paths if path.resolve() != Path(reading.labels).resolve()]
    if inner := [path.name for path in paths if path.is_dir()]:
        raise InputError(f"{folder} holds the folder {inner[0]}; it needs one file for each class")
    if not paths:
        raise InputError(f"{folder} is empty; it needs one file for each class")
    size = 0
    for path in paths:
        name = stem(path)
        for records in read_file(path, reading, whole):
            check_size(str(folder), size := size + whole * sum(map(len, records.sequences)))
            if records.numbered:
                records.ids = [f"{name}/{number}" for number in records.ids]
            if name.lower() not in WORDS:
                records.labels = records.labels or [(name,)] * len(records.ids)
            elif (reading.column("split") or "").lower() != NONE:
                records.splits = records.splits or [name] * len(records.ids)
            yield records

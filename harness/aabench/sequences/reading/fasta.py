"""FASTA, with the labels that iLearnPlus and biotrainer put in its headers."""

import re
from collections.abc import Iterator

import numpy as np

from aabench.errors import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH
from aabench.sequences.reading.ids import DATABASES
from aabench.sequences.reading.options import NONE, Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.sources import MAX_LINE

HEADER = re.compile(r"^[ \t]*>", re.MULTILINE)
_SPACE, _UNTIDY = (np.isin(np.arange(128), list(marks)) for marks in (b" \t", b" \t;#"))
_ILEARNPLUS = re.compile(r"\s*((\S+?) *\|([^|]*)\| *(train(?:ing)?|test(?:ing)?))(?!\S)", re.I)


def read_fasta(
    name: str, blocks: Iterator[str], reading: Reading, annotated: bool
) -> Iterator[Records]:
    count, window = 0, None
    for text in _whole_records(name, blocks):
        ids, headers, sequences = _parse(text, annotated or window is None)
        if not ids:
            continue
        if window is None:
            window = _window(headers[0], sequences)
        if window:
            sequences = [s.replace("-", "X") if len(s.strip()) == window else s for s in sequences]
        records = Records(name, "record", range(count + 1, count + len(ids) + 1), ids, sequences)
        count += len(ids)
        if annotated:
            _annotate(records, headers, reading)
        yield records


def _whole_records(name: str, blocks: Iterator[str]) -> Iterator[str]:
    """Runs of whole records, each with a line feed before and after it."""
    first = next(blocks)
    header = HEADER.search(first)
    start = header.start() if header else 0
    if re.search(r"(?m)^[A-Z]{20,}\*?[ \t]*$", first[:start]):
        raise InputError(f"{name} has a sequence before its first '>' line")
    text = "\n" + first[start:]
    for block in blocks:
        if (cut := text.rfind("\n>")) <= 0:
            text = _plain(text)
            cut = text.rfind("\n>")
        if cut > 0:
            yield text[: cut + 1]
        elif len(text) > MAX_LINE:
            record = text[2:80].partition("\n")[0]
            raise InputError(
                f"{name}: record {record!r} is past the limit of {MAX_SEQUENCE_LENGTH:,} residues"
            )
        text = text[cut:] + block
    yield text


def _plain(text: str) -> str:
    """Without comment lines, indentation, or spaces after a ">"."""
    return re.sub(r"\n[;#].*", "", re.sub(r"\n[ \t]*(?:(>)[ \t]*)?", r"\n\1", text))


def _parse(text: str, with_headers: bool) -> tuple[list[str], list[str], list[str]]:
    """Ids, headers and sequences. NumPy finds the lines, so Python does no work for each one."""
    codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    blanks = np.flatnonzero(codes <= ord(" "))
    feeds = np.flatnonzero(codes[blanks] == ord("\n"))  # among the blanks
    breaks = blanks[feeds]
    initials = codes[breaks[:-1] + 1]
    heads = np.flatnonzero(initials == ord(">"))  # among the lines
    if _UNTIDY[initials].any() or _SPACE[codes[breaks[heads] + 2]].any():
        return _parse(_plain(text), with_headers)
    flat = text.encode().replace(b"\n", b"").decode()  # twice as fast as on the text itself
    starts = breaks - np.arange(len(breaks))
    opens, bodies = starts[heads] + 1, starts[heads + 1]
    ends = np.append(opens[1:] - 1, len(flat))[: len(heads)]
    real = ends > opens  # a bare ">" is no record

    def cut(first: np.ndarray, last: np.ndarray) -> list[str]:
        return [flat[a:b] for a, b in zip(first[real].tolist(), last[real].tolist())]

    ids = cut(opens, blanks[feeds[heads] + 1] - heads - 1)
    return ids, cut(opens, bodies) if with_headers else [], cut(bodies, ends)


def _ilearnplus(header: str) -> re.Match[str] | None:
    match = _ILEARNPLUS.match(header)
    return match if match and match[2] not in DATABASES else None


def _window(header: str, sequences: list[str]) -> int:
    """The length of iLearnPlus's fixed windows, in which "-" is padding; 0 in any other file."""
    lengths = {len(text.strip()) for text in sequences}
    return lengths.pop() if len(lengths) == 1 and _ilearnplus(header) else 0


def _annotate(records: Records, headers: list[str], reading: Reading) -> None:
    text = "\n".join(headers)
    records.labels = _attribute(headers, text, reading.column("label") or "TARGET")
    records.splits = _attribute(headers, text, reading.column("split") or "SET")
    records.groups = _attribute(headers, text, reading.column("group") or NONE)
    lower = text.lower()
    if records.labels is None and "|" in text and ("train" in lower or "test" in lower):
        matches = [_ilearnplus(header) for header in headers]
        if any(matches):
            records.labels = [match[3] if match else "" for match in matches]
            if reading.column("split") is None:
                records.splits = [match[4] if match else "" for match in matches]


def _attribute(headers: list[str], text: str, key: str) -> list[str] | None:
    """Each header's KEY=value, if any has one."""
    if key.lower() == NONE or f"{key}=".lower() not in text.lower():
        return None
    # The value runs on to the next key, if there is one: it may be several words.
    pattern = re.compile(rf"\s{re.escape(key)}=(.*?)(?=\s\w+=|$)", re.IGNORECASE)
    values = [match[1] if (match := pattern.search(header)) else "" for header in headers]
    return values if any(values) else None

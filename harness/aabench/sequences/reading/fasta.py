"""FASTA, with the labels that iLearnPlus and biotrainer put in its headers."""

import re
from collections.abc import Iterable, Iterator

from aabench.errors import InputError
from aabench.limits import MAX_SEQUENCE_LENGTH
from aabench.sequences.reading.ids import DATABASES
from aabench.sequences.reading.options import NONE, Reading
from aabench.sequences.reading.records import Records
from aabench.sequences.reading.sources import MAX_LINE

HEADER = re.compile(r"^[ \t]*>", re.MULTILINE)
_ILEARNPLUS = re.compile(r"\s*((\S+?) *\|([^|]*)\| *(train(?:ing)?|test(?:ing)?))(?!\S)", re.I)


def read_fasta(
    name: str, blocks: Iterable[str], reading: Reading, annotated: bool
) -> Iterator[Records]:
    count, window = 0, None
    for entries in _entries(name, blocks):
        parts = [entry.partition("\n") for entry in entries]
        try:
            ids = [header.split(None, 1)[0] for header, _, _ in parts]
        except IndexError:  # a bare ">" is no record, unless a sequence follows it
            parts = [part for part in parts if part[0].strip() or part[2].strip()]
            ids = ["".join(header.split()[:1]) for header, _, _ in parts]
        if not parts:
            continue
        sequences = [body.replace("\n", "") for _, _, body in parts]
        records = Records(name, "record", range(count + 1, count + len(ids) + 1), ids, sequences)
        count += len(ids)
        if window is None:
            window = _window(parts[0][0], sequences)
        if window:
            records.sequences = [
                text.replace("-", "X") if len(text.strip()) == window else text
                for text in sequences
            ]
        if annotated:
            _annotate(records, [header for header, _, _ in parts], reading)
        yield records


def _entries(name: str, blocks: Iterable[str]) -> Iterator[list[str]]:
    """Runs of whole records, each the text that follows a ">"."""
    rest, started = "\n", False
    for block in blocks:
        text = rest + block
        if ";" in text or "#" in text:
            text = re.sub(r"\n[;#].*", "", text)
        if "\n " in text or "\n\t" in text:
            text = re.sub(r"\n[ \t]+", "\n", text)
        *entries, rest = text.split("\n>")
        if entries and not started:
            started = True
            if re.search(r"(?m)^[A-Z]{20,}\*?\s*$", entries.pop(0)):
                raise InputError(f"{name} has a sequence before its first '>' line")
        if len(rest) > MAX_LINE:
            header = rest.partition("\n")[0][:80]
            raise InputError(
                f"{name}: record {header!r} is past the limit of {MAX_SEQUENCE_LENGTH:,} residues"
            )
        yield entries
    yield [rest] * started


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

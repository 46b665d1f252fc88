"""What `aabench inspect` found, as tidy rows and as tables."""

from typing import TYPE_CHECKING, Any

from aabench.reporting.tables import Table
from aabench.sequences.reading.labels import some

if TYPE_CHECKING:
    from aabench.inspection import Inspection

COLUMNS = ("section", "item", "measure", "value")
SHOWN = 20  # sets of duplicates in a printed table


def tidy_findings(found: "Inspection") -> list[tuple[str, str, str, Any]]:
    rows: list[tuple[str, str, str, Any]] = []
    rows += [("summary", found.data.name, *finding) for finding in found.summary.items()]
    for section, items in (("class", found.classes), ("split", found.splits)):
        rows += [(section, item, *pair) for item in items for pair in items[item].items()]
    rows += [("residue", letter, "count", count) for letter, count in found.residues.items()]
    for section, sets in (("duplicate", found.duplicates), ("conflict", found.conflicts)):
        for number, members in enumerate(sets, 1):
            rows += [(section, found.data.ids[row], "set", number) for row in members]
    return rows + [("note", found.data.name, "text", note) for note in found.notes]


def finding_tables(found: "Inspection") -> list[Table]:
    data, total = found.data, sum(found.residues.values())
    figures = [[name, f"{value:,}"] for name, value in found.summary.items()]
    residues = [[r, f"{n:,}", f"{100 * n / total:.2f}"] for r, n in found.residues.items()]
    worst_first = list(dict.fromkeys(map(tuple, (*found.conflicts, *found.duplicates))))
    duplicates = [
        [
            some([data.ids[row] for row in rows]),
            some(list(dict.fromkeys(";".join(data.labels[row]) or "-" for row in rows))),
            "conflict" * (place < len(found.conflicts)),
        ]
        for place, rows in enumerate(worst_first[:SHOWN])
    ]
    more = [f"--format csv lists all {len(worst_first):,}."] * (len(worst_first) > SHOWN)
    return [
        Table(data.name, ["measure", "value"], figures, found.notes, frozenset({1})),
        _counts("Classes", "class", found.classes),
        _counts("Splits", "split", found.splits),
        Table("Identical sequences", ["ids", "labels", "remark"], duplicates, more),
        Table("Residues", ["residue", "count", "%"], residues, [], frozenset({1, 2})),
    ]


def _counts(title: str, item: str, findings: dict[str, dict[str, int]]) -> Table:
    measures = list(dict.fromkeys(measure for counts in findings.values() for measure in counts))
    rows = [
        [name, *(f"{counts[measure]:,}" if measure in counts else "" for measure in measures)]
        for name, counts in findings.items()
    ]
    return Table(title, [item, *measures], rows, [], frozenset(range(1, len(measures) + 1)))

"""Tables as GitHub's Markdown."""

import re

from tabulate import tabulate

from aabench.reporting.tables import Table, printable
from aabench.reporting.verdicts import MORE_POWER, Verdict, commands

# Brackets and an underscore inside a word are harmless alone, so the source stays readable.
_MARKUP = re.compile(
    r"""[\\`*<>|~&$#]
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<=\])[(\[:]
    | :(?=//|[\w+-]+:) | (?<=www)\.""",
    re.VERBOSE,
)
_STARTS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=])")


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def paragraph(text: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\\2", escape(text))


def verdicts_as_markdown(verdicts: list[Verdict]) -> str:
    parts = [f"**Verdict: {escape(v.claim)}** {escape(v.evidence)}" for v in verdicts]
    parts += [f"{MORE_POWER}\n\n    {printable(command)}" for command in commands(verdicts)]
    return "\n\n".join(parts) + "\n"


def to_markdown(table: Table) -> str:
    body = tabulate(
        [list(map(escape, row)) for row in table.rows],
        list(map(escape, table.header)),
        tablefmt="pipe",
        disable_numparse=True,
        colalign=table.alignments if table.rows else None,
    )
    return "\n\n".join([f"### {escape(table.title)}", body, *map(paragraph, table.notes)]) + "\n"

"""The formats in which results are printed."""

from typing import TYPE_CHECKING

from aabench.errors import unknown
from aabench.ranking.tidy import COLUMNS, tidy_rows
from aabench.reporting.delimited import to_csv, to_json
from aabench.reporting.latex import to_latex
from aabench.reporting.markdown import to_markdown, verdicts_as_markdown
from aabench.reporting.tables import Table, summary_tables
from aabench.reporting.terminal import to_terminal, verdicts_as_text

if TYPE_CHECKING:
    from aabench.results import Results

ROW_FORMATS = {"csv": to_csv, "json": to_json}
TABLE_FORMATS = {"table": to_terminal, "markdown": to_markdown, "latex": to_latex}
VERDICT_FORMATS = {"table": verdicts_as_text, "markdown": verdicts_as_markdown}


def render(results: "Results", format: str) -> str:
    if format in ROW_FORMATS:
        return ROW_FORMATS[format](COLUMNS, tidy_rows(results.boards))
    text = render_tables(summary_tables(results), format)
    if format in VERDICT_FORMATS and results.verdicts:
        text += "\n" + VERDICT_FORMATS[format](results.verdicts)
    return text


def render_tables(tables: list[Table], format: str) -> str:
    if format not in TABLE_FORMATS:
        raise unknown("format", format, [*TABLE_FORMATS, *ROW_FORMATS])
    return "\n".join(map(TABLE_FORMATS[format], tables))

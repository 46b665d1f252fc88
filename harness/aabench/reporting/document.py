"""A report as Markdown for GitHub, and its tables as LaTeX for a paper."""

from aabench.reporting import summaries, tables
from aabench.reporting.formats import render_tables
from aabench.reporting.markdown import escape, to_markdown, verdicts_as_markdown
from aabench.reporting.tables import Table
from aabench.results import Results

MARK = "Written by aabench, which replaces this file with its next report."
FIGURE = "leaderboard.svg"

_FILES = (
    "Download [index.html](index.html) for sortable boards, plots and confusion matrices. The"
    " numbers are in [scores.csv](scores.csv) and [comparisons.csv](comparisons.csv), and the"
    " tables in [tables.tex](tables.tex).\n"
)


def to_document(results: Results) -> str:
    parts = [f"<!-- {MARK} -->\n", f"# {escape(results.output.title)}\n", _FILES]
    if verdicts := results.verdicts:
        parts.append(verdicts_as_markdown(verdicts))
    parts += _shown(summaries.overview(results))
    parts.append(f"![The best entries on each data set, with 95% intervals]({FIGURE})\n")
    parts += _folded("Mean ranks", tables.mean_rank_table(results))
    for name, boards in results.by_dataset.items():
        parts += [f"## {escape(name)}\n", *_shown(tables.leaderboard(boards))]
        parts += _folded(
            "Per class", summaries.found_by_class(boards[-1]), *tables.class_tables(boards)
        )
        parts += _folded("Sweeps", *tables.sweep_tables(boards))
        parts += _folded("Published figures, quoted", summaries.quoted(results, name))
    if reproduction := results.reproduction:
        parts.append("## From the published figures to leak-free ones\n")
        parts += _shown(*(table for _, table in summaries.ladders(reproduction)))
        parts += _folded("Published beside measured", *summaries.reproduced_figures(reproduction))
    parts += ["## How this was made\n", *_shown(summaries.provenance(results))]
    return "\n".join(parts)


def _shown(*given: Table) -> list[str]:
    return [to_markdown(table) for table in given if table.rows]


def _folded(summary: str, *given: Table) -> list[str]:
    shown = _shown(*given)
    return [f"<details><summary>{summary}</summary>\n", *shown, "</details>\n"] if shown else []


def to_paper_tables(results: Results) -> str:
    ladders = (table for _, table in summaries.ladders(results.reproduction))
    every = [summaries.overview(results), *tables.summary_tables(results), *ladders]
    floats = render_tables([table for table in every if table.rows], "latex")
    return f"% {MARK}\n% Needs \\usepackage{{booktabs,graphicx}}.\n\n{floats}"

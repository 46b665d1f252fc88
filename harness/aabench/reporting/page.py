"""A report as one HTML page that needs no network, and results in a notebook."""

from functools import cache
from typing import Any

from aabench.ranking.boards import Board
from aabench.reporting import charts, summaries, tables, verdicts
from aabench.reporting.document import MARK
from aabench.results import Results

MOST_CLASSES = 30  # in a confusion matrix; a larger one can't be read


@cache
def _templates() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("aabench.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: tables.printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(charts=charts, summaries=summaries, tables=tables, verdicts=verdicts)
    return environment


def to_page(results: Results) -> str:
    template = _templates().get_template("page.html")
    return template.render(results=results, mark=MARK, confusions=_confusions)


def to_notebook(results: Results) -> str:
    return _templates().get_template("notebook.html").render(results=results)


def _confusions(boards: list[Board]) -> dict[str, dict[str, Any]]:
    """By entry and protocol: each class's size, and the counts of true by predicted class."""
    found = {}
    for board in reversed(boards):
        truth = board.trial.truth.T.astype(float)
        entries = (standing.entry for standing in board.standings)
        for entry in sorted(entries, key=lambda entry: entry.role == "baseline"):
            if entry.predicted is not None and len(truth) <= MOST_CLASSES:
                found[f"{entry.name}, {board.trial.protocol}"] = {
                    "sizes": truth.sum(axis=1).astype(int).tolist(),
                    "counts": (truth @ entry.predicted).astype(int).tolist(),
                }
    return found

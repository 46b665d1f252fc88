"""A report's folder: written whole, and never over a file that is someone else's."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZipFile, is_zipfile

from aabench.errors import InputError
from aabench.notices import notify
from aabench.ranking.tidy import COLUMNS, tidy_rows
from aabench.registry import Registry
from aabench.reporting import exports, saved
from aabench.reporting.delimited import to_csv
from aabench.reporting.document import FIGURE, MARK, to_document, to_paper_tables
from aabench.reporting.figure import to_figure
from aabench.reporting.page import to_page
from aabench.reproduction.published import quoted_figures
from aabench.results import Results
from aabench.storage import atomic

SCORES, COMPARISONS, FIGURES = "scores.csv", "comparisons.csv", "papers.csv"
PREDICTIONS = "predictions.csv"
HEADERS = {
    SCORES: COLUMNS,
    COMPARISONS: exports.COMPARISON_COLUMNS,
    FIGURES: exports.FIGURE_COLUMNS,
    PREDICTIONS: exports.PREDICTION_COLUMNS,
}
DRAWINGS = {
    "README.md": to_document,
    "index.html": to_page,
    "tables.tex": to_paper_tables,
    FIGURE: to_figure,
}
NAMES = (saved.FILE, *HEADERS, *DRAWINGS)


def check_folder(folder: Path, redrawn: bool = False) -> None:
    """Refuse a folder that can't take a report, leaving it as it is.

    `redrawn` says that the report comes from the results saved in this very folder.
    """
    nearest = next(p for p in (folder, *folder.absolute().parents) if p.exists() or p.is_symlink())
    if not nearest.is_dir():
        raise InputError(f"can't write a report to {folder}: {nearest} is not a folder")
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"can't write a report to {folder}: {error.strerror}") from error
    present = [name for name in NAMES if (folder / name).exists()]
    own = {name for name in present if _looks_ours(folder / name)}
    if not (redrawn or own & set(DRAWINGS)):  # the user printed or saved these
        own.clear()
    if foreign := [name for name in present if name not in own]:
        raise InputError(
            f"a report in {folder} would replace {', '.join(foreign)}, which no earlier report"
            " wrote. Choose another folder."
        )


def _looks_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.name == saved.FILE:
        if not is_zipfile(path):
            return False
        with ZipFile(path) as archive:
            return saved.CONTENTS in archive.namelist()
    with path.open("rb") as file:
        start = file.read(400)
    return (",".join(HEADERS[path.name]) if path.name in HEADERS else MARK).encode() in start


def score_files(results: Results) -> dict[str, str]:
    """The CSV files that hold every figure of a report."""
    files = {
        SCORES: to_csv(COLUMNS, tidy_rows(results.boards)),
        COMPARISONS: to_csv(HEADERS[COMPARISONS], exports.comparison_rows(results.boards)),
    }
    if results.reproduction:
        files[FIGURES] = to_csv(HEADERS[FIGURES], exports.figure_rows(results.reproduction))
    return files


def _files(results: Results) -> Iterator[tuple[str, str | bytes]]:
    yield saved.FILE, saved.to_bytes(results)
    yield from score_files(results).items()
    if results.output.predictions:
        yield PREDICTIONS, to_csv(HEADERS[PREDICTIONS], exports.prediction_rows(results.trials))
    for name, draw in DRAWINGS.items():
        yield name, draw(results)


def write_folder(results: Results, folder: Path, redrawn: bool = False) -> None:
    """No file is replaced until all are written. What an earlier report had besides, goes."""
    check_folder(folder, redrawn)
    if results.quoted is None:
        results.quoted = quoted_figures(Registry())
    stale = set(NAMES)
    with ExitStack() as stack:
        for name, content in _files(results):
            temporary = stack.enter_context(atomic(folder / name))
            temporary.write_bytes(content.encode() if isinstance(content, str) else content)
            stale.remove(name)
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    notify(f"wrote the report to {folder}; open {folder / 'index.html'}")

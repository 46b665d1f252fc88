from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import aabench
from aabench.cli import options
from aabench.errors import InputError
from aabench.notices import notify


class Part(StrEnum):
    figures = "figures"
    ladder = "ladder"
    sweeps = "sweeps"


def command(
    papers: Annotated[
        list[str] | None, Argument(help="Papers' names, or claims files. Default: all papers.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Recompute with no cache, and compare with the pins.")
    ] = False,
    update_pins: Annotated[
        bool, Option("--update-pins", help="Recompute with no cache, and rewrite the pins.")
    ] = False,
    show: Annotated[
        list[Part] | None,
        Option(case_sensitive=False, help="Repeat as needed. Default: figures and ladder."),
    ] = None,
    plugin: options.Plugins = None,
    format: options.FormatOption = options.Format.table,
    out: Annotated[Path | None, Option(metavar="DIR", help="Also write a report here.")] = None,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
) -> None:
    """Rerun papers' own procedures, and print published beside measured.

    The ladder then takes their shortcuts away one at a time. csv and json print one tidy table:
    the figures, or the part that --show names.
    """
    if check and update_pins:
        raise InputError("give --check or --update-pins, not both")
    if check or update_pins:
        if show or out:
            raise InputError("--show and --out don't go with --check or --update-pins")
        _check(papers, plugin or (), format, jobs, update_pins)
        return
    from aabench.reproduction import printing

    tidy = format in (options.Format.csv, options.Format.json)
    if tidy and len(set(show or ())) > 1:
        raise InputError(f"{format} prints one table, so give --show once")
    parts = show or [Part.figures, *[Part.ladder] * (bool(out) or not tidy)]
    if out:
        out.mkdir(parents=True, exist_ok=True)  # fails now, if it is going to
    result = aabench.reproduce(
        papers,
        plugins=plugin or (),
        jobs=jobs,
        cache=not no_cache,
        figures=Part.figures in parts,
        ladders=Part.ladder in parts,
        sweeps=Part.sweeps in parts,
    )
    for message in result.unavailable + result.failures:
        notify(message)
    measured = any(figure.measured is not None for figure in result.figures)
    if not (measured or result.rungs or result.points or result.failures):
        why = "no data set is available" if result.unavailable else "the papers declare none"
        raise InputError(f"no {' or '.join(parts)} to rerun: {why}")
    print(printing.render(result, format, parts[0]), end="", flush=True)
    if out:
        printing.write_report(result, out)
    if result.failures:
        raise Exit(1)


def _check(papers: Any, plugins: Any, format: str, jobs: int | None, update: bool) -> None:
    from aabench.registry import Registry
    from aabench.reproduction import pins, printing

    registry = Registry(plugins)
    subjects = pins.subjects_of(papers, registry)
    rows = pins.check(subjects, registry, plugins, jobs)
    unchecked = all(row.status == "not run" for row in rows)
    if update and not unchecked:
        rows = pins.repin(subjects, rows)
    print(printing.render_check(rows, format), end="", flush=True)
    for dataset, why in {row.dataset: row.note for row in rows if row.status == "not run"}.items():
        notify(f"could not check {dataset}: {why}")
    if unchecked:
        notify("failed: nothing could be checked")
        raise Exit(1)
    if wrong := [row for row in rows if row.wrong]:
        notify(f"failed: {len(wrong)} of {len(rows)} figures don't hold")
        raise Exit(1)

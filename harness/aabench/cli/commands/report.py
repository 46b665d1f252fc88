from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import aabench
from aabench.cli import options
from aabench.cli.outcome import exit_on_failures
from aabench.notices import notify


def command(
    study: Annotated[
        Path, Argument(metavar="[STUDY.toml]", help="A study, or a report's folder to redraw.")
    ] = Path("reports/study.toml"),
    check: Annotated[
        bool, Option("--check", help="Recompute, write nothing, and exit 1 if a score changed.")
    ] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write here instead.")] = None,
    metric: Annotated[
        list[str] | None, Option("-m", "--metric", help="Show these metrics instead.")
    ] = None,
    plugin: options.Plugins = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = None,
    no_cache: options.NoCache = False,
) -> None:
    """Run a study file, and write its report as HTML, Markdown, LaTeX and CSV.

    Given a report's folder or its results.npz, redraw the report without refitting anything.
    """
    from aabench.reporting.checking import Outdated
    from aabench.reporting.summaries import overview
    from aabench.reporting.terminal import to_terminal, verdicts_as_text

    try:
        results = aabench.report(
            study,
            check=check,
            out=out,
            metrics=metric,
            plugins=plugin or (),
            jobs=jobs,
            scheduler=scheduler,
            timeout=timeout,
            cache=not no_cache,
        )
    except Outdated as outdated:
        print(outdated)
        raise Exit(1) from None
    if check:
        notify("the report matches a recomputation")
    else:
        print(to_terminal(overview(results)), end="")
        if results.verdicts:
            print("\n" + verdicts_as_text(results.verdicts), end="")
    exit_on_failures(results)

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import aabench
from aabench.cli import options
from aabench.cli.outcome import exit_on_failures

Names = list[str] | None


@options.reads_data
def command(
    data: Annotated[Names, Option("-d", "--data", help="A data set's name, or a path.")] = None,
    encoder: Annotated[Names, Option("-e", "--encoder", help="NAME[:key=value,...]")] = None,
    classifier: Annotated[Names, Option("-c", "--classifier", help="NAME[:key=value,...]")] = None,
    protocol: Annotated[Names, Option("-p", "--protocol", help="What to hold out.")] = None,
    metric: Annotated[Names, Option("-m", "--metric", help="A metric to show, or all.")] = None,
    plugin: options.Plugins = None,
    format: options.FormatOption = options.Format.table,
    out: Annotated[Path | None, Option(metavar="DIR", help="Also write a report here.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    seeds: Annotated[int, Option(min=1, help="Repeat with this many seeds, for the spread.")] = 1,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Cross encoders with classifiers, and rank them on each data set.

    Repeat -d, -e, -c, -p and -m as needed; `aabench list` shows the names and the defaults. Join
    encoders with +, and sweep a parameter with key=a|b|c.
    """
    from aabench.reporting.folder import check_folder
    from aabench.reporting.formats import VERDICT_FORMATS
    from aabench.reporting.rerun import remember_arguments
    from aabench.reporting.terminal import verdicts_as_text

    if out:
        check_folder(out)
    results = aabench.run(
        data,
        encoder,
        classifier,
        protocol,
        metric,
        plugins=plugin or (),
        seed=seed,
        seeds=seeds,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        cache=not no_cache,
        **reading,
    )
    repeated = {
        "-e": encoder,
        "-c": classifier,
        "-m": metric,
        "--format": None if format == options.Format.table else format,
        "--jobs": jobs,
        "--scheduler": scheduler,
        "--timeout": timeout,
        "--seed": seed,
        "--seeds": None if seeds == 1 else seeds,
        "--no-cache": no_cache,
    }
    remember_arguments(results, plugin or (), protocol or (), repeated)
    try:
        print(results.render(format), end="", flush=True)
    finally:  # a closed pipe must not cost the report
        if out:
            results.write(out)
    if format not in VERDICT_FORMATS and results.verdicts:
        print(verdicts_as_text(results.verdicts), end="", file=sys.stderr)
    exit_on_failures(results)

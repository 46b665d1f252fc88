from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import aabench
from aabench.cli import options
from aabench.notices import notify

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
    print(results.render(format), end="", flush=True)
    failures = (f"{e.name} failed on {t.dataset}: {e.error}" for t, e in results.failures)
    for failure in dict.fromkeys(failures):
        notify(failure)
    if results.failures:
        raise Exit(1)

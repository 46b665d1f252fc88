from typing import Annotated, Any

from typer import Argument, Option

import aabench
from aabench.cli import options


@options.reads_data
def command(
    data: Annotated[str, Argument(help="A data set's name, a path, or - for standard input.")],
    aligner: Annotated[
        str | None, Option(help="opal or mmseqs2. Default: opal, if the set is small enough.")
    ] = None,
    identity: Annotated[
        float | None, Option(help="The share of identical residues that makes relatives.")
    ] = None,
    plugin: options.Plugins = None,
    format: options.FormatOption = options.Format.table,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    **reading: Any,
) -> None:
    """Show a data set's classes, lengths, duplicates, families and residues."""
    given: dict[str, Any] = {"aligner": aligner, "identity": identity}
    settings = {name: value for name, value in given.items() if value is not None}
    inspection = aabench.inspect(
        data, jobs=jobs, cache=not no_cache, plugins=plugin or (), **settings, **reading
    )
    print(inspection.render(format), end="", flush=True)

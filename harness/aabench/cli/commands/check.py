from typing import Annotated, Any

from typer import Argument, Exit, Option

import aabench
from aabench.cli import options


@options.reads_data
def command(
    encoder: Annotated[str | None, Argument(help="NAME[:key=value,...], or a .py file.")] = None,
    plugin: options.Plugins = None,
    data: Annotated[
        str | None, Option("-d", "--data", help="Check on these proteins, not on made-up ones.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Fail a check that takes longer.")
    ] = None,
    **reading: Any,
) -> None:
    """Check that an encoder keeps the contract, and hides no leak."""
    conformance = aabench.check(
        encoder, plugins=plugin or (), data=data, timeout=timeout, **reading
    )
    print(conformance)
    if not conformance.passed:
        raise Exit(1)

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import aabench
from aabench.cli import options

Data = Annotated[str, Argument(help="A data set's name, a path, or - for standard input.")]
Output = Annotated[str, Option("-o", "--output", metavar="FILE", help="Default: standard output.")]


@options.reads_data
def command(
    data: Data,
    encoder: Annotated[str | None, Option("-e", "--encoder", help="NAME[:key=value,...]")] = None,
    output: Output = "-",
    format: Annotated[
        str | None, Option(help="csv, tsv, parquet, npz or libsvm. Default: by the extension.")
    ] = None,
    model: Annotated[
        Path | None, Option(help="Use the fitted encoder of this trained model, in place of -e.")
    ] = None,
    plugin: options.Plugins = None,
    seed: options.Seed = 0,
    **reading: Any,
) -> None:
    """Write the features of any number of proteins.

    An encoder that learns is first fitted on DATA itself, unless it comes from --model.
    """
    aabench.encode(
        data,
        encoder,
        output,
        format=format,
        model=model,
        plugins=plugin or (),
        seed=seed,
        **reading,
    )

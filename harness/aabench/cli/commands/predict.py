from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import aabench
from aabench.cli import options
from aabench.cli.commands.encode import Data, Output
from aabench.using.output import check_output


@options.reads_data
def command(
    model: Annotated[Path, Argument(help="A file that `aabench train` wrote.")],
    data: Data,
    output: Output = "-",
    format: Annotated[
        str | None, Option(help="csv, tsv or parquet. Default: by the extension.")
    ] = None,
    plugin: options.Plugins = None,
    features: Annotated[
        Path | None,
        Option(metavar="FILE", help="DATA's features, if the model learnt from such a file."),
    ] = None,
    **reading: Any,
) -> None:
    """Predict labels, with a score for each class, for any number of proteins."""
    check_output(output, [model, features, *(plugin or ())])
    loaded = aabench.load_model(model, plugins=plugin or (), features=features)
    loaded.predict(data, output, format=format, **reading)

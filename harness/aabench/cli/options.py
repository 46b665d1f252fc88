"""Options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from aabench.sequences.reading.options import Reading


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print.")]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", help="Your own encoder, or other plugins, in a file."),
]
Jobs = Annotated[int | None, Option("--jobs", "-j", min=1, help="Workers. Default: every core.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The seed of every random choice.")]
NoCache = Annotated[bool, Option("--no-cache", help="Recompute everything, and store nothing.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Fail a cell if one of its steps takes longer.")
]


def reads_data(command: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a command's `**reading` into one option for each field of `Reading`."""
    signature = inspect.signature(command)
    *parameters, _ = signature.parameters.values()
    for field in fields(Reading):
        option = Annotated[str | None, Option(help=field.metadata["help"])]
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(field.name, kind, default=None, annotation=option))
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command

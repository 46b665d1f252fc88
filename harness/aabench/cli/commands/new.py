from pathlib import Path
from shlex import quote
from typing import Annotated

from typer import Argument

from aabench.authoring.scaffold import new_package
from aabench.notices import notify


def command(
    name: Annotated[Path, Argument(help="The encoder's name, and the folder to write.")],
) -> None:
    """Write an installable plugin package with an encoder, a test and a README."""
    print(*new_package(name), sep="\n")
    notify(f"next: pip install -e {quote(str(name.absolute()))} && aabench check {name.name}")

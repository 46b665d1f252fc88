"""What a user may say about how to read a file."""

from dataclasses import dataclass, field
from typing import Any


def _option(help: str) -> Any:
    return field(default=None, metadata={"help": help})


@dataclass(frozen=True)
class Reading:
    """Each field is a keyword of `aabench.load`, and an option of the commands that read data."""

    labels: str | None = _option("A table of ids and labels, for sequences that carry none.")
    id_column: str | None = _option("The column that holds the ids.")
    sequence_column: str | None = _option("The column that holds the sequences.")
    label_column: str | None = _option("The column that holds the labels.")
    group_column: str | None = _option("The column that holds your own families.")
    split_column: str | None = _option("The column that holds folds, or train and test.")

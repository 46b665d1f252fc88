"""What a user may say about how to read a file."""

from dataclasses import dataclass, field
from typing import Any

NONE = "none"  # as the value of an option, turns off what would be found by default


def _option(help: str) -> Any:
    return field(default=None, metadata={"help": help})


@dataclass(frozen=True)
class Reading:
    """Each field is a keyword of `aabench.load`, and an option of the commands that read data."""

    labels: Any = _option("A table of ids and labels, kept apart from the data.")  # noqa: RUF009
    id_column: str | None = _option("The column that holds the ids, or none.")
    sequence_column: str | None = _option("The column that holds the sequences.")
    label_column: str | None = _option("The column of labels, or 0/1 columns joined by commas.")
    group_column: str | None = _option("The column that holds your own families, or none.")
    split_column: str | None = _option("The column that holds folds or train and test, or none.")
    label_separator: str | None = _option("What joins a protein's labels, or none.")
    sheet: str | None = _option("The sheet of an Excel workbook.")

    def column(self, role: str) -> str | None:
        """The column named for id, sequence, label, group or split."""
        name = getattr(self, f"{role}_column")
        if isinstance(name, list | tuple):
            return ",".join(map(str, name))
        return None if name is None else str(name)

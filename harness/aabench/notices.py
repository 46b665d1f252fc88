"""Notices and progress bars. Both go to standard error, and results to standard output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def notify(message: str) -> None:
    print(f"aabench: {message}", file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A bar, shown only on a terminal or in a notebook. Yields the function that advances it."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns()[:3],
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (console.is_terminal or console.is_jupyter),
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)

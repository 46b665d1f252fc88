"""The command line: thin commands over the Python API, one a file in `commands`.

Commands import heavy libraries only when they run, so that help answers at once.
"""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import typer

from aabench.cli import commands
from aabench.errors import InputError, TaskFailed
from aabench.notices import notify


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Find out whether a protein encoder is really better, without leaks.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    """Exit 0 is success, 1 a failed check or cell, 2 bad input or usage, and 130 Ctrl-C."""
    # Collecting garbage among the libraries' objects would take a quarter of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):  # labels may be in any script, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        make_app()(prog_name="aabench")
    except InputError as error:
        notify(f"error: {error}")
        sys.exit(2)
    except TaskFailed as error:
        notify(f"failed: {error}")
        sys.exit(1)
    except OSError as error:
        notify(f"error: {error.filename or 'output'}: {error.strerror or error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the last flush would fail again
        sys.exit(2)

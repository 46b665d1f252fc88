"""The errors that reach users as one message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The command line prints it and exits with status 2."""


class Unavailable(InputError):
    """A data set that is neither cached nor downloadable."""


class TaskFailed(Exception):
    """Work that raised, crashed or timed out in a worker; the message is the cause."""


def unknown(what: str, name: str, valid: Iterable[str]) -> InputError:
    """An error for a wrong name that lists the right ones."""
    names = list(valid)
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, names, 1))
    return InputError(f"unknown {what} {name!r}.{guess} Valid: {', '.join(names) or 'none'}.")


def cause(error: BaseException) -> str:
    """One line that says what went wrong."""
    text = " ".join(str(error).split())
    return text if isinstance(error, InputError | TaskFailed) else f"{type(error).__name__}: {text}"

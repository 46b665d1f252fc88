"""One way to compile a hot loop."""

from collections.abc import Callable
from typing import Any

from numba import njit

from aabench.execution.origins import is_users


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile with numba, and keep the machine code between runs.

    numba notices an edit only in the kernel's own file, so a kernel calls no kernel of another,
    and users' kernels, which may hold a table read from a file, are compiled in each process.
    Sums may be reordered and fused; NaN and infinity keep their meaning.
    """
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        return njit(cache=not is_users(function.__code__.co_filename), **options)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return njit(**options)(function)

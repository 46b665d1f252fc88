"""One way to compile a hot loop."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile with numba, and keep the machine code between runs.

    numba notices an edit only in the kernel's own file, so a kernel calls no kernel of another.
    Sums may be reordered and fused; NaN and infinity keep their meaning.
    """
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return njit(**options)(function)

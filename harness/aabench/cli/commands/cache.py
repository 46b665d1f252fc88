from typing import Annotated

from typer import Option

from aabench.cache import Cache


def command(clear: Annotated[bool, Option("--clear", help="Empty it first.")] = False) -> None:
    """Show where the cache is and how large, or clear it."""
    cache = Cache()
    if clear:
        cache.clear()
    sizes = cache.sizes()
    print(cache.folder)
    for section, size in (sizes | {"total": sum(sizes.values())}).items():
        print(f"  {section:12}{size / 1e6:10,.1f} MB")

from typing import Annotated

from typer import Argument

from aabench.cli import options
from aabench.errors import unknown
from aabench.registry import KINDS, Offer, Registry


def command(
    kind: Annotated[str | None, Argument(help=f"One of {', '.join(KINDS)}.")] = None,
    plugin: options.Plugins = None,
) -> None:
    """Show the names of all plugins, or of one kind."""
    kinds = [known for known in KINDS if kind is None or kind.lower() in (known, known[:-1])]
    if not kinds:
        raise unknown("kind", str(kind), KINDS)
    registry = Registry(plugin or ())
    print("\n\n".join(_section(known, registry.offers(known)) for known in kinds))


def _section(kind: str, offers: list[Offer]) -> str:
    width = max((len(offer.name) for offer in offers), default=0)
    lines = [f"  {o.name:{width}}  {o.plugin.summary}{_remarks(o)}".rstrip() for o in offers]
    return "\n".join([kind, *lines])


def _remarks(offer: Offer) -> str:
    remarks = [tag for tag in offer.plugin.tags if tag in ("default", "baseline", "headline")]
    remarks += [f"ENCODER@{offer.name}"] * ("wrapper" in offer.plugin.tags)
    remarks += [f"also {alias}" for alias in offer.plugin.aliases]
    remarks += [f"from {offer.package}"] * (offer.package != "aabench")
    return f" [{'; '.join(remarks)}]" if remarks else ""

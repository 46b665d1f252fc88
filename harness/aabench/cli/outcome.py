"""How the commands that compute boards end."""

from typing import TYPE_CHECKING

from typer import Exit

from aabench.notices import notify

if TYPE_CHECKING:
    from aabench.results import Results


def exit_on_failures(results: "Results") -> None:
    failures = [f"{e.name} failed on {t.dataset}: {e.error}" for t, e in results.failures]
    if results.reproduction:
        failures += results.reproduction.failures + results.reproduction.unavailable
    for failure in dict.fromkeys(failures):
        notify(failure)
    if failures:
        raise Exit(1)

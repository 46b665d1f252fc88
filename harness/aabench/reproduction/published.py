"""The published figures, read without running anything."""

from collections.abc import Iterator

from aabench.registry import Registry
from aabench.reproduction.claims import Claim, ClaimsFile, Experiment, Printed, select_papers
from aabench.reproduction.outcome import Figure


def published(file: ClaimsFile, claim: Claim) -> Iterator[tuple[Figure, Printed, Experiment]]:
    """Each of a claim's figures, not yet measured, with the experiment that would measure it."""
    for step, (method, settings) in enumerate(claim.steps()):
        experiment = settings.within(file.paper)
        for table, metric, number in claim.figures(step):
            place = file.name, table, experiment.dataset or "", method, metric
            note = " ".join(filter(None, (claim.note, number.note)))
            figure = Figure(*place, number.value, number.printed, note=note)
            if claim.quoted:
                figure.status = "quoted"
            yield figure, number, experiment


def quoted_figures(registry: Registry) -> dict[str, list[Figure]]:
    """By data set, each method's published headline score, best first.

    The status is "quoted" for a method that its paper only cites, and otherwise "not run".
    """
    headlines = {offer.name for offer in registry.offers("metrics", "headline")}
    distinct = {
        (figure.paper, figure.dataset, figure.method): figure
        for file in select_papers(None, registry)
        for claim in file.paper.claims
        for figure, _, _ in published(file, claim)
        if claim.headline and figure.metric in headlines
    }
    by_dataset: dict[str, list[Figure]] = {}
    for figure in sorted(distinct.values(), key=lambda figure: -figure.published):
        by_dataset.setdefault(figure.dataset, []).append(figure)
    return by_dataset

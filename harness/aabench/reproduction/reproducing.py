"""Rerunning papers: their figures, their ladders and their sweeps."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from math import nan

from aabench.errors import TaskFailed
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.reproduction.claims import ClaimsFile, Experiment, Papers, Printed, select_papers
from aabench.reproduction.jobs import Agenda, Wanted
from aabench.reproduction.outcome import Figure, Point, Reproduction, Rung
from aabench.reproduction.published import published
from aabench.reproduction.scoring import measure, status
from aabench.reproduction.working import work


def reproduce(
    papers: Papers = None,
    *,
    plugins: PluginFiles = (),
    jobs: int | None = None,
    cache: bool = True,
    figures: bool = True,
    ladders: bool = True,
    sweeps: bool = False,
) -> Reproduction:
    """Rerun papers' own procedures, and then take their shortcuts away one at a time.

    `papers` are registered names or claims files; by default, all that are registered. A figure
    whose data set can't be had is "not run", and its rungs and points are left out.
    """
    agenda = Agenda(Registry(plugins))
    files = select_papers(papers, agenda.registry)
    claimed = [each for file in files if figures for each in _figures(file, agenda)]
    rungs = [each for file in files if ladders for each in _rungs(file, agenda)]
    points = [each for file in files if sweeps for each in _points(file, agenda)]
    work(agenda, plugins, jobs, cache)
    failures: list[str] = []
    return Reproduction(
        [_compared(*each, failures) for each in claimed],
        [replace(r, score=s) for r, w in rungs if (s := _score(r, w, failures)) is not None],
        [replace(p, score=s) for p, w in points if (s := _score(p, w, failures)) is not None],
        {file.name: file.paper.citation for file in files},
        {file.name: file.paper.notes for file in files},
        [f"{name} is not available: {why}" for name, why in agenda.unavailable.items()],
        list(dict.fromkeys(failures)),
    )


def _figures(file: ClaimsFile, agenda: Agenda) -> Iterator[tuple[Figure, Printed, Wanted | None]]:
    for claim in file.paper.claims:
        for figure, printed, experiment in published(file, claim):
            wish = file, figure.method, experiment, figure.metric, experiment.seeds or 1
            yield figure, printed, None if claim.quoted else agenda.want(*wish)


def _rungs(file: ClaimsFile, agenda: Agenda) -> Iterator[tuple[Rung, Wanted]]:
    for ladder in file.paper.ladders:
        for step in file.paper.rungs:
            settings = step.within(ladder.within(file.paper))
            encoders = {name: step.methods.get(name, e) for name, e in ladder.methods.items()}
            command = _command(settings, list(encoders.values())) if settings.protocol else ""
            for method, encoder in encoders.items():
                experiment = Experiment(encoder=encoder).within(settings)
                place = file.name, settings.dataset or "", step.label, method
                wanted = agenda.want(file, method, experiment, ladder.metric)
                yield Rung(*place, nan, ladder.metric, command), wanted


def _command(settings: Experiment, encoders: list[str]) -> str:
    options = [("-d", settings.dataset), *(("-e", encoder) for encoder in encoders)]
    options += [("-c", settings.classifier), ("-p", settings.protocol)]
    return "aabench run " + shlex.join(str(word) for option in options for word in option)


def _points(file: ClaimsFile, agenda: Agenda) -> Iterator[tuple[Point, Wanted]]:
    for curve in file.paper.curves:
        for setting, own in curve.steps():
            experiment = own.within(file.paper)
            place = file.name, curve.title, experiment.dataset or "", setting
            wanted = agenda.want(file, setting, experiment, curve.metric)
            yield Point(*place, curve.metric, nan), wanted


def _compared(
    figure: Figure, printed: Printed, wanted: Wanted | None, failures: list[str]
) -> Figure:
    if not (wanted and wanted.jobs):
        return figure
    try:
        measured = measure(wanted)
    except TaskFailed as error:
        failures.append(f"{figure.paper}: {figure.method} failed on {figure.dataset}: {error}")
        return replace(figure, status="failed", note=str(error))
    if len(measured.values) > 1:
        figure = replace(figure, low=min(measured.values), high=max(measured.values))
    return replace(figure, measured=measured.mean, status=status(printed, measured))


def _score(item: Rung | Point, wanted: Wanted, failures: list[str]) -> float | None:
    try:
        return measure(wanted).mean if wanted.jobs else None
    except TaskFailed as error:
        name = f"{item.method} at {item.label!r}" if isinstance(item, Rung) else item.setting
        failures.append(f"{item.paper}: {name} failed on {item.dataset}: {error}")
        return None

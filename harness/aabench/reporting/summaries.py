"""Tables that only a written report has."""

from dataclasses import replace

from aabench.ranking.boards import Board, Standing
from aabench.reporting.tables import Table, in_order, percent, with_interval
from aabench.reproduction.outcome import Reproduction, Rung
from aabench.results import Results


def overview(results: Results) -> Table:
    """A line for each data set: its leader, and how much that lead means."""
    protocols = list(
        dict.fromkeys(b.trial.protocol for bs in results.by_dataset.values() for b in bs)
    )
    rows = []
    for name, boards in results.by_dataset.items():
        ranking = boards[-1]
        if leader := ranking.leader:
            place = ranking.standings.index(leader)
            scores = {b.trial.protocol: in_order(b, ranking)[place].headline for b in boards}
            cells = [with_interval(scores.get(protocol)) for protocol in protocols]
            rows.append([name, leader.entry.name, *cells, *_standing_out(ranking, leader)])
    header = ["data set", "leader", *protocols, "best baseline", "tied with leader"]
    note = (
        "The share of held-out proteins predicted exactly right, in %, with 95% intervals. The last"
        " two columns follow the protocol that ranks the set; tied entries are those that can't be"
        " told from the leader."
    )
    return Table("Leaders", header, rows, [note], frozenset(range(2, len(header))))


def _standing_out(board: Board, leader: Standing) -> list[str]:
    floors = [
        f"{percent(s.headline.value)} {s.entry.encoder}"
        for s in board.standings
        if s.headline and s.entry.role == "baseline"
    ]
    others = [s for s in board.standings if s.rank and s is not leader]
    return ["".join(floors[:1]), f"{sum(s.ties_leader for s in others)} of {len(others)}"]


def quoted(results: Results, dataset: str) -> Table:
    figures = (results.quoted or {}).get(dataset, [])
    rows = [[f.method, f"{f.paper}, table {f.table}", f.metric, f.printed] for f in figures]
    note = (
        "Quoted, not measured here. They come from the papers' own procedures, and can't be"
        " compared with the board."
    )
    header = ["method", "source", "metric", "as published"]
    return Table(f"{dataset}: published figures", header, rows, [note], frozenset({3}))


def ladders(reproduction: Reproduction | None) -> list[tuple[list[Rung], Table]]:
    """Each ladder's rungs, with their table."""
    if reproduction is None:
        return []
    groups: dict[tuple[str, str, str], list[Rung]] = {}
    for rung in reproduction.rungs:
        groups.setdefault((rung.paper, rung.dataset, rung.metric), []).append(rung)
    return [
        (rungs, Reproduction(rungs=rungs, citations=reproduction.citations).tables()[0])
        for rungs in groups.values()
    ]


def reproduced_figures(reproduction: Reproduction | None) -> list[Table]:
    return replace(reproduction, rungs=[]).tables() if reproduction else []


def provenance(results: Results) -> Table:
    rows = []
    for name, boards in results.by_dataset.items():
        trial = boards[-1].trial
        seeds = dict.fromkeys(str(t.seed) for t in results.trials if t.dataset == name)
        sizes = f"{len(trial.ids):,}", str(len(trial.classes))
        rows.append([name, trial.data_hash[:16], *sizes, ", ".join(seeds)])
    header = ["data set", "data hash", "held out", "classes", "seeds"]
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    return Table(
        "Data and versions", header, rows, [f"Computed with {versions}."], frozenset({2, 3, 4})
    )


def found_by_class(board: Board) -> Table:
    trial = board.trial
    sizes = trial.truth.sum(axis=0)
    rows = []
    for entry in (standing.entry for standing in board.standings):
        if entry.predicted is not None:
            hits = (entry.predicted & trial.truth).sum(axis=0)
            shares = [percent(hit / size) if size else "n/a" for hit, size in zip(hits, sizes)]
            rows.append([entry.encoder, entry.classifier, *shares])
    header = ["encoder", "classifier", *(f"{c} ({n:,})" for c, n in zip(trial.classes, sizes))]
    title = f"{trial.dataset}: share of each class's proteins found in %, {trial.protocol}"
    note = "In brackets: the class's held-out proteins."
    return Table(title, header, rows, [note], frozenset(range(2, len(header))))

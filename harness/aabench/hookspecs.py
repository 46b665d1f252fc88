"""What a plugin may offer. Each hook returns a dict from names to offers.

An offer is the object itself, or a `Plugin` that says where to import it from.
"""

from dataclasses import dataclass
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("aabench")
hookimpl = pluggy.HookimplMarker("aabench")


@dataclass(frozen=True)
class Plugin:
    """An offer with a description, imported only when it is used.

    Tags:
        default    used when a run names nothing of this kind
        reference  the encoder that the others are compared with
        wrapper    an encoder that feeds another, written `inner@wrapper`
        recipe     an encoder whose `target` is a spec such as "one+other"
        file       the encoder that `-e PATH` stands for
        baseline   a classifier that stands on every board, without an encoder
        headline   the metric that ranks a board
        fallback   the data set for a bare run with no network
        larger     the data set to suggest when a verdict is undecided
    """

    target: Any  # the object, or "package.module:attribute"
    summary: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Hooks:
    @hookspec
    def aabench_encoders(self) -> Any:
        """Encoders: scikit-learn transformers of sequences, or functions of one sequence.

        A function is stateless. A transformer is fitted inside the folds unless it sets
        `learns = False`. It may declare a `grid` to tune, take `groups` in `fit`, and set
        `needs_ids = True` to be called as `transform(sequences, ids=ids)`. One with a cache of
        its own has a parameter `cache`, which `--no-cache` sets to False.
        """

    @hookspec
    def aabench_classifiers(self) -> Any:
        """Classifiers: scikit-learn estimators.

        One may declare a `grid` to tune and take `groups` in `fit`. With `takes = "sequences"`
        or `"alignments"` it gets those in place of features.
        """

    @hookspec
    def aabench_metrics(self) -> Any:
        """Metrics: `Metric`s, or functions of (truth, predicted, scores) matrices."""

    @hookspec
    def aabench_datasets(self) -> Any:
        """Data sets: paths, or functions that return a `Dataset`, a DataFrame or a path."""

    @hookspec
    def aabench_protocols(self) -> Any:
        """Protocols: `Protocol` subclasses, which say what is held out."""

    @hookspec
    def aabench_papers(self) -> Any:
        """Papers to reproduce: paths of claims files."""

    @hookspec
    def aabench_procedures(self) -> Any:
        """Procedures that claims files name: how a paper got its figures.

        Each is a function of (data, encoder, classifier, seed, **parameters). It returns a dict of
        matrices of scored rows by classes: `truth`, `predicted`, and optionally `scores` and
        `strata`.
        """

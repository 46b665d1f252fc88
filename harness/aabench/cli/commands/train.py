from typing import Annotated, Any

from typer import Argument, Option

import aabench
from aabench.cli import options
from aabench.notices import notify

Name = str | None


@options.reads_data
def command(
    data: Annotated[str, Argument(help="Labelled proteins: a data set's name, or a path.")],
    output: Annotated[str, Option("-o", "--output", metavar="MODEL", help="The file to write.")],
    encoder: Annotated[Name, Option("-e", "--encoder", help="NAME[:key=value,...]")] = None,
    classifier: Annotated[Name, Option("-c", "--classifier", help="NAME[:key=value,...]")] = None,
    plugin: options.Plugins = None,
    seed: options.Seed = 0,
    with_test: Annotated[
        bool, Option("--with-test", help="Also train on the proteins that DATA marks as test.")
    ] = False,
    **reading: Any,
) -> None:
    """Fit an encoder and a classifier, and save them for `aabench predict`.

    Grids and sweeps (key=a|b|c) are settled on inner folds, as in `aabench run`.
    """
    model = aabench.train(
        data,
        encoder,
        classifier,
        output,
        plugins=plugin or (),
        seed=seed,
        with_test=with_test,
        **reading,
    )
    chosen = ", ".join(f"{name}={value}" for name, value in model.chosen.items())
    notify(
        f"wrote {output}: {model.name}{f' ({chosen})' if chosen else ''}, trained on"
        f" {model.trained_on['proteins']:,} proteins in {len(model.classes)} classes"
    )
    if getattr(model.encoder, "needs_ids", False):
        notify("to predict, pass the new proteins' features as --features FILE")

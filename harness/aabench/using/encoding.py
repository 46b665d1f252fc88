"""Features for any number of proteins, streamed to a file."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from aabench.building import Method, seeded
from aabench.contracts.encoder import learns, names_of
from aabench.contracts.joined import Joined
from aabench.errors import InputError
from aabench.notices import notify
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.sequences.dataset import Dataset
from aabench.sequences.loading import stream
from aabench.sequences.reading.options import Reading
from aabench.using.choosing import choose_encoder, files_read
from aabench.using.fitting import encoded, fit_encoder, running
from aabench.using.output import check_output, choose_format
from aabench.using.spilling import Spilled
from aabench.using.writers import WRITERS, Rows, deliver

if TYPE_CHECKING:
    from aabench.using.model import Model


def encode(
    data: Any,
    encoder: Any = None,
    output: str | Path | None = None,
    *,
    format: str | None = None,
    model: "Model | str | Path | None" = None,
    plugins: PluginFiles = (),
    seed: int = 0,
    **reading: Any,
) -> Any:
    """The features of every protein: a pandas table, or streamed to `output` ("-" is stdout).

    The format follows the file's extension unless it is given. An encoder that learns is first
    fitted on `data` itself; give a trained `model` in place of `encoder` to use that one's fit.
    Other keywords are those of `aabench.load`.
    """
    if model is not None and encoder is not None:
        raise InputError("give an encoder or a model, not both: the model holds its own encoder")
    registry = Registry(plugins)
    method = choose_encoder(encoder, registry, tune=False) if model is None else None
    if output is not None:
        format = choose_format(output, format, WRITERS)
        check_output(output, [data, model, reading.get("labels"), *files_read(method, plugins)])
    name, encoder = _fresh(method, seed) if method else _trained(model, registry)
    unfitted = method is not None and learns(encoder)
    with ExitStack() as stack:
        if unfitted or format == "libsvm":  # they need labels
            scratch = stack.enter_context(TemporaryFile())
            spilled = Spilled(data, registry, Reading(**reading), scratch)
            if unfitted:
                _fit(encoder, name, spilled.sample(seed), seed)
            batches = spilled.batches()
        else:
            batches = stream(data, registry, Reading(**reading))
        return deliver(_rows(encoder, name, batches), output, format)


def _fresh(method: Method, seed: int) -> tuple[str, Any]:
    if len(method.points) > 1:
        raise InputError(f"{method.label} is a sweep; give each parameter one value here")
    encoder = seeded(method.points[0].estimator, seed)
    if isinstance(encoder, Joined):  # scaling would make a protein's row depend on the others
        encoder.scale = False
    return method.label, encoder


def _trained(model: Any, registry: Registry) -> tuple[str, Any]:
    from aabench.using.model_file import read_model

    if isinstance(model, str | Path):
        model = read_model(Path(model), registry)
    if model.encoder is None:
        raise InputError(f"{model.classifier_name} takes sequences, so it has no features to write")
    return model.encoder_name, model.encoder


def _fit(encoder: Any, name: str, sample: Dataset, seed: int) -> None:
    with running(name, seed):
        fit_encoder(encoder, sample, _groups(sample))
    notify(
        f"{name} learns from data, and was fitted on {len(sample):,} of these proteins"
        f"{' and their labels' if sample.classes else ''}. Cross-validating on these features would"
        " leak: score it with `aabench run`. For features that match across files, train a model"
        " and pass it as --model."
    )


def _groups(data: Dataset) -> Any:
    from aabench.sequences.families import Relatives

    return data.twins if data.groups is None else Relatives(data).families()


def _rows(encoder: Any, label: str, batches: Iterable[Dataset]) -> Iterator[Rows]:
    names = None
    for part, matrix in encoded(encoder, label, batches):
        if names is None:
            with running(label):
                names = names_of(encoder, matrix.shape[1])
        yield Rows({"id": part.ids}, names, matrix, part.labels)

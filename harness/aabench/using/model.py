"""A trained model: a fitted encoder and a fitted classifier."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from aabench.evaluation.predicting import predict_matrices
from aabench.sequences.dataset import Dataset
from aabench.sequences.loading import stream
from aabench.sequences.reading.options import Reading
from aabench.using.code import Code
from aabench.using.fitting import encoded, running
from aabench.using.output import check_output, choose_format
from aabench.using.probe import Probe
from aabench.using.writers import Rows, deliver

FORMATS = ("csv", "tsv", "parquet")


@dataclass(eq=False, repr=False)
class Model:
    """What `aabench.train` and `aabench.load_model` return."""

    encoder: Any  # None where the classifier takes sequences
    classifier: Any
    encoder_name: str
    classifier_name: str
    classes: list[str]
    chosen: dict[str, Any]  # the classifier's settings that inner folds chose
    trained_on: dict[str, Any]  # for the record
    probe: Probe
    code: Code

    @property
    def name(self) -> str:
        return f"{self.encoder_name} / {self.classifier_name}"

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.classes)} classes>"

    def predict(
        self,
        data: Any,
        output: str | Path | None = None,
        *,
        format: str | None = None,
        **reading: Any,
    ) -> Any:
        """Each protein's `labels`, joined by ";", and a `score_CLASS` for each class.

        The result is a pandas table indexed by id, or is streamed to `output` ("-" is stdout).
        `data` may also be a list of sequences. Other keywords are those of `aabench.load`.
        """
        if output is not None:
            format = choose_format(output, format, FORMATS)
            check_output(output, [data, reading.get("labels")])
        batches = stream(data, self.code.registry, Reading(**reading))
        return deliver(self._rows(batches), output, format)

    def save(self, path: str | Path) -> None:
        """Write the model as one file, after making sure that it will open and predict the same."""
        from aabench.using.model_file import write_model

        write_model(self, path)

    def classify(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Predictions and scores, as matrices of rows by classes."""
        with running(self.classifier_name):
            return predict_matrices(self.classifier, X, len(self.classes))

    def _rows(self, batches: Iterable[Dataset]) -> Iterator[Rows]:
        names = [f"score_{name}" for name in self.classes]
        for part, X in self._inputs(batches):
            predicted, scores = self.classify(X)
            labels = [";".join(compress(self.classes, row)) for row in predicted.tolist()]
            yield Rows({"id": part.ids, "labels": labels}, names, scores)

    def _inputs(self, batches: Iterable[Dataset]) -> Iterator[tuple[Dataset, np.ndarray]]:
        if self.encoder is None:
            yield from ((batch, np.array(batch.sequences, object)) for batch in batches)
            return
        for part, X in encoded(self.encoder, self.encoder_name, batches):
            self.probe.check_columns(self.encoder, X.shape[1])
            yield part, X

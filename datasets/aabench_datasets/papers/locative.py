"""The procedure of Wang et al. 2017, as far as its numbers reveal it. It leaks."""

from typing import Any

import numpy as np

from aabench import Block, Dataset
from aabench.toolkit import Labelled, features_of, predict_folds


def locative_jackknife(data: Dataset, encoder: Any, classifier: Any, seed: int) -> dict[str, Any]:
    """A protein stands once for each of its labels, with all of them. One row is left out."""
    if "parts" in encoder.get_params():  # the paper joins features as they are
        encoder.set_params(scale=False)
    features = features_of(encoder.fit(data.sequences, data.y), data.sequences, data.ids)
    locations, proteins = np.nonzero(data.truth.T)
    truth, rows = data.truth[proteins], np.arange(len(proteins))
    labelled = Labelled(features[proteins], truth, data.multilabel, rows)
    predicted, scores = predict_folds(classifier, labelled, Block(rows[:0], list(rows[:, None])))
    strata = locations[:, None] == np.arange(len(data.classes))
    return {"truth": truth, "predicted": predicted, "scores": scores, "strata": strata}

def guess(data, encoder, classifier, seed, wrong=0):
    """Right about all but the first rows, and about one fewer with each seed."""
    predicted = data.truth.copy()
    predicted[: wrong + seed] ^= True
    return {"truth": data.truth, "predicted": predicted}


def aabench_procedures():
    return {"guess": guess, "shapeless": lambda data, *rest, wrong: [1]}

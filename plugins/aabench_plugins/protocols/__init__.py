"""The protocols, by name. A data set with no default of its own gets the first that suits it."""

from aabench import Plugin, hookimpl


def _offer(target: str, summary: str, *tags: str) -> Plugin:
    return Plugin(f"{__name__}.{target}", summary, tags)


@hookimpl
def aabench_protocols() -> dict[str, Plugin]:
    return {
        "split": _offer("split:Split", "The data set's own folds or test rows", "default"),
        "family": _offer("family:Family", "Hold out whole families of relatives", "default"),
        "jackknife": _offer("jackknife:Jackknife", "Hold out one protein at a time"),
        "kfold": _offer("kfold:KFold", "Stratified folds"),
    }

"""From a study file to its report."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from aabench.errors import InputError
from aabench.plugin_files import PluginFiles
from aabench.reporting.checking import Outdated, differences
from aabench.reporting.folder import check_folder, write_folder
from aabench.reporting.saved import FILE, load_results
from aabench.reporting.study_file import default_out, read_study
from aabench.results import Results


def report(
    study: str | Path = "reports/study.toml",
    *,
    check: bool = False,
    out: str | Path | None = None,
    metrics: Any = None,
    plugins: PluginFiles = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    cache: bool = True,
) -> Results:
    """Run a study file and write its report, or redraw a report from its saved results.

    With `check`, recompute without the cache, write nothing, and raise `Outdated` if the report
    no longer matches. `out` and `metrics` replace the study's own, and `plugins` add to its own.
    """
    path = Path(study)
    if path.is_dir() or is_zipfile(path) or path.suffix == ".npz":
        if check:
            raise InputError(f"a check needs the study file to recompute from, not {path}")
        results = load_results(path, metrics, plugins=plugins)
        file = path / FILE if path.is_dir() else path
        home = Path(out or (file.parent if file.name == FILE else default_out(file)))
        write_folder(results, home, redrawn=(home / FILE).resolve() == file.resolve())
        return results
    from aabench.reporting.study_runs import compute  # a redraw is spared scikit-learn

    plan = read_study(path, plugins)
    plan = replace(plan, out=Path(out or plan.out), metrics=metrics or plan.metrics)
    workers = {"jobs": jobs, "scheduler": scheduler, "timeout": timeout}
    if check:
        before = load_results(plan.out)
        results = compute(plan, workers | {"cache": False})
        if found := differences(plan.out, before, results):
            raise Outdated(found)
    else:
        check_folder(plan.out)
        results = compute(plan, workers | {"cache": cache})
        results.write(plan.out)
    return results

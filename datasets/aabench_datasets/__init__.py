"""The data sets, by name. The project holds only their manifests, and the embedded sample."""

import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from aabench import Plugin, hookimpl

HERE = Path(__file__).parent


def _read(manifest: Path) -> Any:
    from aabench_datasets.manifest import read_dataset

    return read_dataset(manifest)


@hookimpl
def aabench_datasets() -> dict[str, Plugin]:
    paths = (HERE / "manifests").glob("*.toml")
    manifests = {path: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}
    return {
        path.stem: Plugin(
            partial(_read, path),
            manifest["summary"],
            tuple(manifest.get("tags", ())),
            tuple(manifest.get("aliases", ())),
        )
        for path, manifest in sorted(manifests.items(), key=lambda item: item[1]["order"])
    }

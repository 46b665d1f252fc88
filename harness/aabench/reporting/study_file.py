"""Reading a study: a TOML file that says what to run, and where the report goes."""

import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from aabench.errors import InputError, unknown
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.reporting.arrays import MAX_LEVELS
from aabench.results import Output
from aabench.sequences.reading.options import Reading

Items = str | Annotated[list[str], Meta(min_length=1)] | dict[str, str]
READING_KEYS = [option.name for option in fields(Reading)]
RUN_KEYS: dict[str, Any] = {
    "datasets": Items,
    "encoders": Items,
    "classifiers": Items,
    "protocols": Items,
    "seed": Annotated[int, Meta(ge=0, lt=2**32)],
    "seeds": Annotated[int, Meta(ge=1)],
    "baselines": bool,
} | dict.fromkeys(READING_KEYS, str)
STUDY_KEYS: dict[str, Any] = RUN_KEYS | {
    "title": str,
    "out": str,
    "plugins": str | list[str],
    "metrics": Items,
    "reproduce": bool,
    "predictions": bool,
    "score_levels": Annotated[int, Meta(ge=4, le=MAX_LEVELS)],
    "run": Annotated[list[dict[str, Any]], Meta(min_length=1)],
}


@dataclass
class Study:
    out: Path
    output: Output
    plugins: list[Path]
    registry: Registry
    metrics: Any
    reproduce: bool
    runs: list[dict[str, Any]]  # keywords of `aabench.run`


def read_study(path: Path, more_plugins: PluginFiles = ()) -> Study:
    """Each [[run]] table starts from the keys at the top. With none, those are the one run."""
    try:
        top = _checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), STUDY_KEYS)
        runs = [_checked(run, RUN_KEYS) for run in top.get("run", [{}])]
    except OSError as error:
        raise InputError(f"can't read the study {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: a study is a TOML file, saved as UTF-8") from error
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from error
    home = path.parent
    plugins = [_under(home, file) for file in _labelled(top.get("plugins", []))]
    plugins += map(Path, [more_plugins] if isinstance(more_plugins, str | Path) else more_plugins)
    registry = Registry(plugins)
    shared = {key: value for key, value in top.items() if key in RUN_KEYS}
    return Study(
        _under(home, top["out"]) if "out" in top else default_out(path),
        Output(**{key.name: top[key.name] for key in fields(Output) if key.name in top}),
        plugins,
        registry,
        top.get("metrics"),
        top.get("reproduce", False),
        [_located(shared | run, home, registry) for run in runs],
    )


def default_out(source: Path) -> Path:
    return source.with_name(f"{source.stem}-report")


def _checked(table: dict[str, Any], types: dict[str, Any]) -> dict[str, Any]:
    for key, value in table.items():
        if key not in types:
            hint = " It belongs above the first [[run]]." if key in STUDY_KEYS else ""
            raise InputError(f"{unknown('key', key, types)}{hint}")
        try:
            msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            raise InputError(f"{key}: {error}") from error
    return table


def _under(home: Path, path: str) -> Path:
    return home / Path(path).expanduser()


def _located(run: dict[str, Any], home: Path, registry: Registry) -> dict[str, Any]:
    """Paths start at the study's folder. Labels don't change with where the command is run."""

    def dataset(item: str) -> str:
        if registry.has("datasets", item):
            return item
        if not (path := _under(home, item).absolute()).exists():
            names = (offer.name for offer in registry.offers("datasets"))
            raise InputError(f"{unknown('data set', item, names)} Nor is there a file {path}.")
        return str(path)

    def if_file(text: str) -> str:
        path = _under(home, text) if re.search(r"[./]", text) and len(text) < 250 else None
        return str(path) if path and path.exists() else text

    def value(match: re.Match[str]) -> str:
        found = if_file(text := match[0].strip('"'))
        return match[0] if found == text else f'"{found}"'

    def encoder(item: str) -> str:
        return re.sub(r'(?<==)("[^"]*"|[^,|+@]+)', value, item) if "=" in item else if_file(item)

    if "labels" in run:
        run["labels"] = str(_under(home, run["labels"]))
    if datasets := run.get("datasets"):
        located = {label: dataset(item) for label, item in _labelled(datasets).items()}
        run["datasets"] = located if isinstance(datasets, dict) else list(located.values())
    typed = _labelled(run.get("encoders", {}))
    if (located := {label: encoder(item) for label, item in typed.items()}) != typed:
        run["encoders"] = located
    return run


def _labelled(items: str | list[str] | dict[str, str]) -> dict[str, str]:
    if isinstance(items, dict):
        return items
    return {item: item for item in ([items] if isinstance(items, str) else items)}

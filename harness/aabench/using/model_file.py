"""The model file: a zip of `model.json` and numbered .npy arrays. It holds no code."""

import json
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import numpy as np

from aabench.building import configure
from aabench.contracts.joined import parts_of
from aabench.errors import InputError, cause
from aabench.notices import notify
from aabench.registry import Registry
from aabench.selection import named
from aabench.storage import atomic
from aabench.using.code import Code, Unsaveable
from aabench.using.fitting import running
from aabench.using.model import Model
from aabench.using.probe import Probe
from aabench.using.state import Packer, Unpacker

FORMAT, VERSION = "aabench model", 1
HEADER = "model.json"
LIBRARIES = ("aabench", "numpy", "scikit-learn")
_DESCRIPTION = ("encoder_name", "classifier_name", "classes", "trained_on")
_STATE = ("encoder", "classifier", "chosen")


class _Differs(InputError):
    """A model runs, but its probe comes out otherwise."""


def load_model(path: str | Path, *, plugins: Any = (), features: str | Path | None = None) -> Model:
    """Open a saved model, and check that it still gives the features and scores that it did.

    `plugins` are the plugin files that it needs, or the functions and classes that it was trained
    with. `features` replaces the file of a model that was trained on features from a file.
    """
    items = [item for _, item in named(plugins)]
    files = [item for item in items if isinstance(item, str | Path)]
    given = [item for item in items if not isinstance(item, str | Path)]
    return read_model(Path(path), Registry(files), given, features)


def read_model(
    path: Path, registry: Registry, given: Any = (), features: str | Path | None = None
) -> Model:
    if not is_zipfile(path):
        problem = "is no aabench model, or is cut short" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}; `aabench train` writes a model")
    try:
        with ZipFile(path) as archive:
            model, changed = _read(archive, Code(registry, [], list(given)))
    except InputError as error:
        raise InputError(f"can't use {path}: {error}") from error
    except Exception as error:  # any of the ways in which a zip, JSON or an array can be wrong
        raise InputError(f"{path} is damaged: {cause(error)}") from error
    if changed:
        notify(
            f"the code of {' and '.join(changed)} has changed since {path} was trained; its"
            f" {len(model.probe.sequences)} check proteins still get the same features and scores"
        )
    if features is not None:
        _read_features_from(features, model)
    return model


def write_model(model: Model, path: str | Path) -> None:
    try:
        with atomic(path) as temporary, temporary.open("wb") as file:
            _write(model, file)
    except (Unsaveable, RecursionError) as error:
        what = error if isinstance(error, Unsaveable) else "an object that refers to itself"
        raise InputError(
            f"can't save {model.name}: it holds {what}. A model file takes only numbers, text,"
            " arrays, containers, estimators made of those, and functions that a plugin file"
            " defines at its top level. Keep what is learnt in those, or use a built-in instead."
        ) from error


def _write(model: Model, file: IO[bytes]) -> None:
    code = replace(model.code, offers=list(model.code.offers), helpers={})
    packer = Packer(code)
    state = {name: packer.pack(getattr(model, name)) for name in _STATE}
    probe = {name: packer.pack(value) for name, value in vars(model.probe).items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(model, name) for name in _DESCRIPTION},
        "versions": {name: version(name) for name in LIBRARIES},
        "plugins": code.records(),
        "probe": probe,
        **state,
    }
    try:
        _check(_unpack(header, Unpacker(code, packer.arrays.__getitem__)))
    except Exception as error:
        raise InputError(
            f"can't save {model.name}: rebuilt from its attributes, {cause(error)}. It must be"
            " deterministic, and keep all that it learns in attributes of its own."
        ) from error
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(HEADER, "w") as member:
            member.write(json.dumps(header).encode())
        for number, array in enumerate(packer.arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _header(archive: ZipFile) -> dict[str, Any]:
    header = json.loads(archive.read(HEADER)) if HEADER in archive.namelist() else {}
    if header.get("format") != FORMAT:
        raise InputError("it is no aabench model; `aabench train` writes one")
    if header["version"] > VERSION:
        raise InputError(
            f"it has version {header['version']} of the model format, and this aabench reads up"
            f" to version {VERSION}. Upgrade aabench."
        )
    return dict(header)


def _read(archive: ZipFile, code: Code) -> tuple[Model, list[str]]:
    """The model, and the plugins whose code has changed."""

    @cache
    def array(number: int) -> np.ndarray:
        with archive.open(f"{number}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    header = _header(archive)
    changed = code.require(header["plugins"])
    try:
        model = _unpack(header, Unpacker(code, array))
        _check(model)
    except Exception as error:
        news = [f"the code of {name} has changed" for name in changed] + [
            f"{name} has gone from {then} to {version(name)}"
            for name in LIBRARIES
            if (then := header["versions"][name]) != version(name)
        ]
        if not (news or isinstance(error, _Differs)):
            raise
        since = (
            f" Since then, {' and '.join(news)}." if news else " Has a file that it reads changed?"
        )
        raise InputError(
            f"it no longer works as it did in training: {cause(error).rstrip('.')}.{since}"
            " Train it again, or go back to what it was trained with."
        ) from error
    return model, changed


def _unpack(header: dict[str, Any], unpacker: Unpacker) -> Model:
    return Model(
        **{name: header[name] for name in _DESCRIPTION},
        **{name: unpacker.unpack(header[name]) for name in _STATE},
        probe=Probe(**{name: unpacker.unpack(item) for name, item in header["probe"].items()}),
        code=unpacker.code,
    )


def _check(model: Model) -> None:
    with running(model.encoder_name):
        if not model.probe.same_features(model.encoder):
            raise _Differs(f"{model.encoder_name} gives other features")
    if not model.probe.same_answers(model.classify):
        raise _Differs(f"{model.classifier_name} gives other scores")


def _read_features_from(path: str | Path, model: Model) -> None:
    encoder = model.encoder
    parts = getattr(encoder, "fitted_", None) or parts_of(encoder)
    readers = [part for part in parts if getattr(part, "needs_ids", False)]
    if len(readers) != 1:
        raise InputError(f"--features needs a model that reads one file of features: {model.name}")
    configure(readers[0], {"path": str(path)}, str(path))

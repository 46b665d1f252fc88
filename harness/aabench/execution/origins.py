"""Whose code a file is: aabench's, an installed library's, or the user's own."""

import os
import re
import sysconfig
import traceback
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from importlib.util import find_spec
from pathlib import Path

_LIBRARY_FOLDER = re.compile(r"[/\\](site|dist)-packages\b")


@cache
def installed() -> EntryPoints:
    return entry_points(group="aabench")


def plugin_packages() -> set[str]:
    return {point.module.partition(".")[0] for point in installed()}


@cache
def builtin_packages() -> dict[str, Path]:
    """The plugin packages that come with aabench, and their folders."""
    points = (point for point in installed() if point.dist and point.dist.name == "aabench")
    specs = map(find_spec, sorted({point.module.partition(".")[0] for point in points}))
    return {spec.name: Path(spec.origin).parent for spec in specs if spec and spec.origin}


def in_library(path: str) -> bool:
    return bool(_LIBRARY_FOLDER.search(path)) or path.startswith((_standard_library(), "<frozen "))


def is_users(path: str) -> bool:
    """Whether a file is part of neither aabench nor a library, and so may be edited any time."""
    return not (in_library(path) or path.startswith(_aabench_folders()))


def users_line(error: BaseException) -> str:
    """Where in users' code an error arose, to append to its message."""
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
    own = [frame for frame in frames if is_users(frame.filename)]
    return "".join(f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in own[-1:])


@cache
def _standard_library() -> str:
    return sysconfig.get_path("stdlib") + os.sep


@cache
def _aabench_folders() -> tuple[str, ...]:
    return tuple(f"{f}{os.sep}" for f in (Path(__file__).parents[1], *builtin_packages().values()))

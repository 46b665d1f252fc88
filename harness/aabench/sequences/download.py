"""Fetching a public file once, checked against its hash."""

import hashlib
import os
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from aabench.cache import Cache
from aabench.errors import Unavailable

TIMEOUT_SECONDS = 5  # of silence, not for the whole file


def fetch(base_url: str, path: str, sha256: str) -> bytes:
    """The file at `path` under the mirror if one is set, or else under `base_url`."""
    cache = Cache()
    try:
        content = cache.path("data", sha256).read_bytes()
    except OSError:
        content = b""
    if hashlib.sha256(content).hexdigest() == sha256:
        return content
    source = os.environ.get("AABENCH_MIRROR") or base_url
    try:
        content = _read(source, path)
        if hashlib.sha256(content).hexdigest() != sha256:
            raise OSError("the file is truncated or changed: its SHA-256 is not the expected one")
    except (OSError, HTTPException, ValueError) as error:
        raise Unavailable(
            f"can't get {source.rstrip('/')}/{path}: {getattr(error, 'reason', error)}."
            f" To supply it, set AABENCH_MIRROR to a folder or base URL laid out like {base_url}"
        ) from error
    cache.store("data", sha256, lambda file: file.write_bytes(content))
    return content


def _read(source: str, path: str) -> bytes:
    if "://" not in source:
        return (Path(source).expanduser() / path).read_bytes()
    if offline() and not source.startswith("file:"):
        raise OSError("AABENCH_OFFLINE forbids downloads")
    with urlopen(f"{source.rstrip('/')}/{quote(path)}", timeout=TIMEOUT_SECONDS) as response:
        return bytes(response.read())


def offline() -> bool:
    return os.environ.get("AABENCH_OFFLINE", "").lower() not in ("", "0", "false", "no")

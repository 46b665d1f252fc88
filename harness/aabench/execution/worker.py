"""The worker process: it runs the calls that arrive on standard input, one at a time."""

import gc
import os
import pickle
import signal
import sys
import traceback
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from aabench.errors import cause


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    size = int.from_bytes(stream.read(8))
    message = stream.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


class SnapshotFinder:
    """Imports users' modules from the very text that the cache keys were made from."""

    def __init__(self, sources: dict[str, Any]) -> None:
        self.sources = sources

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        source = self.sources.get(name)
        if source is None or (source.path and not source.path.endswith(".py")):
            return None

        text = source.text

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> Any:
                return compile(text, self.path, "exec")

        folders = None if source.package_folders is None else list(source.package_folders)
        return spec_from_file_location(
            name, source.path, loader=Loader(name, source.path), submodule_search_locations=folders
        )


def _listen(requests: IO[bytes], inbox: "SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent dies, however it does, and then so does this process."""
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def _answer(request: bytes, own_files: set[str], watch: Any) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps((True, function(*arguments), watch.report()), pickle.HIGHEST_PROTOCOL)
    except BaseException as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in own_files]
        where = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in frames[-1:])
        return pickle.dumps((False, cause(error) + where, watch.report()))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a plugin prints is a notice, not a result
    inbox: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    sources = pickle.loads(inbox.get())
    sys.meta_path.insert(0, SnapshotFinder(sources))
    gc.disable()  # the libraries' objects are no garbage, and are slow to search
    import_module("aabench.evaluation.fitting")  # start-up doesn't count against a timeout
    own_files = {source.path for source in sources.values()}
    watch = import_module("aabench.execution.watching").Watch(own_files)
    gc.freeze()
    gc.enable()
    try:
        send(replies, b"ready")
        while True:
            reply = _answer(inbox.get(), own_files, watch)
            sys.stdout.flush()
            send(replies, reply)
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    main()

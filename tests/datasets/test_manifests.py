import hashlib
import socket
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest

import aabench
from aabench import InputError
from aabench.errors import Unavailable
from aabench_datasets.manifest import read_dataset

FASTA = ">sp|P1|ONE text\nMKT\nAYI\n>P2\nGGS\n>sp|P1|ONE text\nMKTAYI\n>\n"
MANIFEST = """
summary = "Two proteins"
credit = "A test"
order = 1
layout = "blocks"
base_url = "{url}"
folder = "owner"
proteins = {proteins}
classes = {{inside = 2, outside = 1}}
files = [{{path = "two proteins", sha256 = "{sha256}"}}]
"""


@pytest.fixture
def served(tmp_path, monkeypatch, empty_cache):
    """Returns a function that reads the manifest, and the file that the server holds."""
    monkeypatch.delenv("AABENCH_MIRROR", raising=False)
    monkeypatch.delenv("AABENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "owner").mkdir()
    (tmp_path / "owner/two proteins").write_text(FASTA)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def read(proteins=2, port=server.server_port):
            sha256, url = hashlib.sha256(FASTA.encode()).hexdigest(), f"http://127.0.0.1:{port}/"
            path = tmp_path / "two.toml"
            path.write_text(MANIFEST.format(url=url, proteins=proteins, sha256=sha256))
            return read_dataset(path)

        yield read, tmp_path / "owner/two proteins"
        server.shutdown()


def test_downloads_once_and_merges_blocks(served):
    read, file = served
    data = read()
    assert (data.ids, data.sequences) == (["P1", "P2"], ["MKTAYI", "GGS"])
    assert data.labels == [("inside", "outside"), ("inside",)]
    file.unlink()
    assert read().digest == data.digest


def test_a_truncated_download_is_refused_and_not_kept(served):
    read, file = served
    file.write_text(FASTA[:-9])
    with pytest.raises(Unavailable, match="truncated"):
        read()
    file.write_text(FASTA)
    assert len(read()) == 2


def test_a_truncated_copy_in_the_cache_is_fetched_again(served, empty_cache):
    read, _ = served
    read()
    (copy,) = (empty_cache / "aabench-data").iterdir()
    copy.write_text(FASTA[:9])
    assert len(read()) == 2 and copy.read_text() == FASTA


def test_wrong_counts_are_refused(served):
    with pytest.raises(InputError, match="should hold 3 proteins"):
        served[0](proteins=3)


def test_offline_forbids_downloads_but_not_a_mirror_folder(served, monkeypatch, tmp_path):
    monkeypatch.setenv("AABENCH_OFFLINE", "1")
    with pytest.raises(Unavailable, match=r"AABENCH_OFFLINE.*AABENCH_MIRROR"):
        served[0]()
    monkeypatch.setenv("AABENCH_MIRROR", str(tmp_path))
    assert len(served[0]()) == 2


def test_a_silent_server_is_given_up_on(served, monkeypatch):
    monkeypatch.setattr("aabench.sequences.download.TIMEOUT_SECONDS", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(Unavailable, match="timed"),
    ):
        served[0](port=silent.getsockname()[1])


@pytest.mark.parametrize(
    ("name", "rows", "distinct", "labels"),
    [
        ("zd98", 98, 98, 98),
        ("CL317", 317, 312, 317),
        ("zw225", 225, 219, 225),
        ("virus-mploc", 207, 206, 252),
        ("gpos-mploc", 519, None, 523),
        ("gneg-mploc", 1392, None, 1456),
    ],
)
def test_published_sets(published, name, rows, distinct, labels):
    data = published(name)
    assert (len(data), data.truth.sum()) == (rows, labels)
    assert distinct in (None, len(set(data.sequences)))
    assert len(set(zip(data.ids, data.sequences))) == len(set(data.ids))


def test_deeploc_splits(published):
    assert sorted(set(published("deeploc2").splits)) == list("01234")
    data = published("deeploc2-hpa")
    tested = np.array(data.splits) == "test"
    assert ((~tested).sum(), tested.sum(), data.truth[tested].any(axis=0).sum()) == (28303, 1717, 8)


def test_the_sample_needs_no_network(monkeypatch, empty_cache):
    monkeypatch.delenv("AABENCH_MIRROR", raising=False)
    data = aabench.load("sample")
    assert (len(data), len(data.classes), data.multilabel) == (300, 5, True)

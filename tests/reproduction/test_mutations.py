"""A real fault in a copy of the plugins must fail `--check`, with no published data at hand."""

import json
import os
import shutil
from pathlib import Path

import pytest

import aabench_plugins

OWN_NEIGHBOUR = """
from aabench_plugins.kernels import neighbours

def _with_itself(rows, count, queries=None, search=neighbours.nearest):
    return search(rows, count, rows if queries is None else queries)

neighbours.nearest = _with_itself
"""


@pytest.fixture
def plugins(tmp_path):
    home = Path(aabench_plugins.__file__).parent
    return Path(shutil.copytree(home, tmp_path / home.name))


def drifted(cli, plugins):
    """The metrics that drift on the sample, by method."""
    path = os.pathsep.join(filter(None, [str(plugins.parent), os.environ.get("PYTHONPATH")]))
    env = {"PYTHONPATH": path, "AABENCH_MIRROR": "", "AABENCH_CACHE": str(plugins.parent / "cache")}
    done = cli("reproduce", "wang2017", "--check", "-j1", "--format", "json", status=1, env=env)
    assert "could not check virus-mploc" in done.stderr
    rows = [row for row in json.loads(done.stdout) if row["dataset"] == "sample"]
    assert {row["status"] for row in rows} == {"holds", "drifted"}
    return {(row["method"], row["metric"]) for row in rows if row["status"] == "drifted"}


def test_one_changed_hydrophobicity_value(cli, plugins):
    table = plugins / "properties/wang2017.tsv"
    assert "\nA\t0.62\t" in table.read_text()
    table.write_text(table.read_text().replace("\nA\t0.62\t", "\nA\t0.63\t"))
    found = drifted(cli, plugins)
    assert {method for method, _ in found} == {"PseAAC", "I-PseAAC", "PseAAC2"}
    assert ("PseAAC", "features") in found


def test_a_row_as_its_own_neighbour(cli, plugins):
    with (plugins / "kernels/__init__.py").open("a") as file:
        file.write(OWN_NEIGHBOUR)
    found = drifted(cli, plugins)
    assert {("AAC", "absolute_true"), ("PseAAC", "absolute_true")} <= found
    assert all(metric != "features" for _, metric in found)

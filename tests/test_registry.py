import importlib
import subprocess
import sys

import pytest

import aabench
from aabench import InputError
from aabench.execution.origins import installed
from aabench.registry import KINDS, Registry
from own_files import folder, write  # noqa: F401

# ruff: noqa: F811
HEAVY = {"numpy", "scipy", "sklearn", "pandas", "numba", "torch", "matplotlib", "Bio", "pyarrow"}


@pytest.fixture
def install(folder):
    """Lays out a distribution as an installer would."""

    def lay_out(name, text):
        write(folder / f"{name}_hooks.py", text)
        info = folder / f"{name}_dist-1.0.dist-info"
        write(info / "METADATA", f"Metadata-Version: 2.1\nName: {name}-dist\nVersion: 1.0\n")
        write(info / "entry_points.txt", f"[aabench]\nmain = {name}_hooks\n")
        importlib.invalidate_caches()
        installed.cache_clear()

    sys.path.append(str(folder))
    yield lay_out
    installed.cache_clear()


def test_every_builtin_loads_and_is_described(capsys):
    registry = Registry()
    offers = [o for kind in KINDS for o in registry.offers(kind) if o.package == "aabench"]
    assert {offer.kind for offer in offers} >= set(KINDS[:5])
    for offer in offers:
        assert offer.load() is not None and offer.plugin.summary, offer.name
    assert capsys.readouterr().err == ""


def test_names_match_in_any_case_and_a_wrong_one_lists_the_right_ones():
    assert Registry().find("encoders", "PseAAC").name == "pseaac"
    with pytest.raises(InputError, match=r"Did you mean dipeptide\? Valid: aac, "):
        Registry().find("encoders", "dipeptid")


def test_an_outsider_registers_as_the_builtins_do(install):
    text = """
        from aabench import Plugin
        def size(sequence):
            '''Its length.

            More.'''
            return [len(sequence)]
        def aabench_encoders():
            return {"size": size, "lazy": Plugin("lab_hooks:size", aliases=("idle", "LAZY"))}
    """
    install("lab", text)
    offer = Registry().find("encoders", "size")
    assert (offer.package, offer.plugin.summary) == ("lab-dist", "Its length.")
    assert aabench.encoder("IDLE").transform(["ACD"]).tolist() == [[3]]


@pytest.mark.parametrize(
    "text",
    [
        "import not_installed",
        "raise SystemExit",
        "def aabench_encoders(): raise KeyError",
        "def aabench_encoders(extra): return {}",
        "def aabench_encodrs(): return {}",
        "def aabench_encoders(): return {'fine': len, 'not fine': len}",
    ],
)
def test_a_broken_package_is_named_and_costs_only_itself(install, capsys, text):
    install("lab", text)
    registry = Registry()
    assert "of package lab-dist failed to load" in capsys.readouterr().err
    assert registry.has("encoders", "aac") and not registry.has("encoders", "fine")


def test_a_broken_target_is_named_when_it_is_used(install):
    install("lab", "def aabench_encoders(): return {'gone': 'lab_hooks:Gone'}")
    with pytest.raises(InputError, match="gone, from lab-dist, failed to load: AttributeError"):
        aabench.encoder("gone")


def test_a_name_registered_twice_serves_neither(install, capsys):
    install("lab", "def aabench_encoders(): return {'Dipeptide': len}")
    registry = Registry()
    assert "registered twice, by aabench and lab-dist" in capsys.readouterr().err
    with pytest.raises(InputError, match="registered twice, by aabench and lab-dist"):
        registry.find("encoders", "dipeptide")
    assert registry.find("encoders", "aac").package == "aabench"


def test_listing_imports_no_heavy_library(tmp_path):
    plugin = write(tmp_path / "mine.py", "def encode(s):\n 'My idea.'\n import numpy")
    command = [sys.executable, "-X", "importtime", "-m", "aabench", "list", "--plugin", plugin]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pluggy" in imported and not imported & HEAVY
    assert f"My idea. [from {plugin}]" in done.stdout

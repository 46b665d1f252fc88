import importlib
import sys

import pytest

import aabench
from aabench import InputError
from aabench.registry import Registry
from own_files import edit, folder, write  # noqa: F401

# ruff: noqa: F811
CLASS = """
from sklearn.base import BaseEstimator

class {}({}):
    def __init__(self, size={}):
        self.size = size
    def transform(self, X):
        return [[self.size] for _ in X]
"""
SEVEN, ONE = CLASS.format("Mine", "BaseEstimator", 7), CLASS.format("Base", "BaseEstimator", 1)


def value(path, spec=None):
    return aabench.encoder(spec or path.stem, plugins=path).transform(["ACDEFGH"])[0][0]


@pytest.mark.parametrize(
    "text",
    [
        "def anything(sequence): return [len(sequence)]",
        "encode = lambda sequence: len(sequence)",
        "from os.path import join\ndef size(s): return [len(s)]\ndef _private(s): return [0]",
        "def size(s): return len(s)\ndef features(s): return [size(s)]",
        "def other(s): return [0]\ndef encode(s): return [len(s)]",
        "def size(s): return [len(s)]\ndef main(): print(size('A'))",
        "encoder = {'A': 7}\ndef encode(s): return [encoder[s[0]]]",
        "def encode(s): return [0]\nencoder = lambda s: [encode(s)[0] + 7]",
        "import functools\n@functools.cache\ndef size(s): return (len(s),)",
        "def aabench_encoders(): return {'mine': lambda s: [7], 'other': lambda s: [0]}",
        "def size(s): return [len(s)]\nif __name__ == '__main__': raise SystemExit(1)",
        "\ufeffdef size(s):\r\n    return [len(s)]\r\n",
        SEVEN,
        ONE + CLASS.format("Mine", "Base", 7),
        ONE + "tuned = Base(size=7)",
        "from sklearn.preprocessing import FunctionTransformer\n"
        "def sizes(X): return [[len(s)] for s in X]\nmodel = FunctionTransformer(sizes)",
    ],
)
def test_the_encoder_is_found(folder, text):
    assert value(write(folder / "mine.py", text)) == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "can't find the encoder"),
        ("def one(s): ...\ndef two(s): ...", "which of one, two is the encoder"),
        (SEVEN + "def encode(s): ...", "which of Mine, encode"),
        ("def encode(s)\n", r"SyntaxError.*mine.py, line 1"),
        ("\nimport not_installed", r"not_installed.*\(mine.py, line 2\)"),
        ("import broken", r"ZeroDivisionError.*\(broken.py, line 2\)"),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        ("def aabench_encoder(): return {}", "Did you mean aabench_encoders"),
        ("def aabench_encoders(): return [len]", "must return a dict"),
        ("def aabench_encoders(): return {'a+b': len}", "no valid name"),
        ("def aabench_encoders(): return {'AAC': len}", "registered twice, by aabench and .*mine"),
        ("import json\ndef encode(s): ...", r"that name is taken by .*Rename .*json\.py"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(folder, text, message):
    write(folder / "broken.py", "\n1 / 0")
    write(folder / "json.py", "")
    with pytest.raises(InputError, match=f"plugin .*mine.py failed to load: .*{message}"):
        Registry(write(folder / "mine.py", text))


def test_what_is_no_python_file_is_refused(folder):
    for path, message in [
        (folder / "absent.py", "no such file"),
        (folder, "it is a folder"),
        (write(folder / "mine.ipynb", "{}"), "ends in .py"),
    ]:
        with pytest.raises(InputError, match=message):
            Registry(path)


def test_names_parameters_and_prints(folder, capsys):
    path = write(folder / "my first.py", "print('hello')\ndef encode(s, k=1): return [k * len(s)]")
    assert value(path, "My_First:k=3") == 21
    assert capsys.readouterr() == ("", "hello\n")
    offers = Registry([path, folder / "." / path.name]).offers("encoders")
    assert [offer.name for offer in offers if offer.from_file] == ["my_first"]


def test_a_file_may_bear_the_name_of_a_library_that_it_imports(folder):
    assert value(write(folder / "math.py", "import math\nencode = lambda s: math.sqrt(49)")) == 7


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("from helper import K\nencode = lambda s: K", "helper.py"),
        ("def encode(s):\n import helper\n return helper.K", "helper.py"),
        ("from lab.inner.helper import K\nencode = lambda s: K", "lab/inner/helper.py"),
        ("import lab\nencode = lambda s: lab.K", "lab/__init__.py"),
        (
            "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\n"
            "from helper import K\nencode = lambda s: K",
            "lib/helper.py",
        ),
    ],
)
def test_an_edited_import_is_read_again(folder, text, home):
    path, helper = write(folder / "mine.py", text), write(folder / home, "K = 1")
    assert value(path) == 1
    for number in (2, 3):
        edit(helper, str(number - 1), str(number))
        assert value(path) == number


def test_the_callers_own_import_is_neither_used_nor_disturbed(folder):
    path = write(folder / "mine.py", "from helper import K\nencode = lambda s: K")
    write(folder / "helper.py", "K = 1")
    sys.path.insert(0, str(folder))
    helper = importlib.import_module("helper")
    edit(folder / "helper.py", "1", "2")
    assert value(path) == 2
    assert sys.modules["helper"] is helper


def test_namesakes_in_other_folders_never_stand_in(folder):
    for number in (1, 2):
        write(folder / f"v{number}/helper.py", f"K = {number}")
        write(folder / f"v{number}/mine.py", "import helper\nencode = lambda s: helper.K")
    assert [value(folder / f"v{number}/mine.py") for number in (1, 2, 1)] == [1, 2, 1]
    other = (folder / "v2/mine.py").rename(folder / "v2/other.py")
    with pytest.raises(InputError, match=r"imports helper, but that name is taken by .*v1"):
        Registry([folder / "v1/mine.py", other])

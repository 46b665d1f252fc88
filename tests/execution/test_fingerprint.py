import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import aabench
import aabench_plugins
import synthetic
from aabench import InputError
from aabench.cache import Cache
from aabench.contracts.encoder import FunctionEncoder
from aabench.evaluation.features import Services
from aabench.execution import fingerprint
from aabench.execution.executor import Executor
from aabench.execution.fingerprint import Fingerprints
from aabench.registry import Registry
from own_files import edit, folder, write  # noqa: F401

# ruff: noqa: F811
DATA = synthetic.dataset(24)
BUILTINS = Path(aabench_plugins.__file__).parent


def key(estimator):
    return Fingerprints().key(estimator)


def file_key(path):
    return key(aabench.encoder(path.stem, plugins=path))


def cell(text, name="<cell>"):
    """What a notebook's cell defines."""
    main = ModuleType("__main__")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", main)
        exec(compile(dedent(text), name, "exec"), vars(main))
    return vars(main)


def features(encoder):
    """The first protein's, through the cache and a worker as in a run."""
    fingerprints = Fingerprints()
    with Executor(fingerprints, jobs=1) as executor:
        source = Services(Cache(), fingerprints, executor).features(encoder, DATA, 0)
        return source.for_block(None, None)["features"][0].tolist()


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("K = 1", "mine.py"),
        ("import helper", "helper.py"),
        ("def _later():\n from helper import K", "helper.py"),
        ("import importlib\ndef _later(): importlib.import_module('helper')", "helper.py"),
        ("import lab.first", "lab/second.py"),
        ("import lab.first", "lab/__init__.py"),
        ("def _later():\n import bare.inner.helper", "bare/inner/helper.py"),
        ("TABLE = 'table.txt'", "table.txt"),
        ("TABLE = 'table'", "table"),
        (
            "from pathlib import Path\nT = Path(__file__).parent / 'tables' / 'k.txt'",
            "tables/k.txt",
        ),
        ("def _read(name='kd'): return open(f'tables/{name}.txt')", "tables/kd.txt"),
        ("import lab.first", "lab/scale.tsv"),
    ],
)
def test_an_edit_changes_the_key(folder, text, home):
    write(folder / "lab/first.py", "from . import second\nSCALE = 'scale.tsv'")
    for name in ("lab/__init__.py", "lab/second.py", "unrelated.py", home):
        write(folder / name, "K = 1")
    path = write(folder / "mine.py", text + "\ndef encode(s): return [len(s)]")
    before = file_key(path)
    edit(folder / "unrelated.py", "1", "2")
    assert file_key(path) == before
    edit(folder / home, "1", "2")
    assert file_key(path) != before
    edit(folder / home, "2", "1")
    assert file_key(path) == before


@pytest.mark.parametrize("hashed", [100, 0])
def test_a_file_that_a_parameter_names_is_in_the_key(folder, monkeypatch, hashed):
    monkeypatch.setattr(fingerprint, "HASHED_BYTES", hashed)
    table = write(folder / "table", "1")
    encoder = FunctionEncoder(len, {"table": str(table)})
    before = key(encoder)
    time.sleep(0.02)  # a tick of the file system's clock
    edit(table, "1", "2")
    assert key(encoder) != before


def test_a_variable_that_the_code_names_is_in_the_key(folder, monkeypatch):
    path = write(folder / "mine.py", "import os\nencode = lambda s: os.getenv('WINDOW', 1)")
    before = file_key(path)
    monkeypatch.setenv("UNRELATED", "2")
    assert file_key(path) == before
    monkeypatch.setenv("WINDOW", "2")
    assert file_key(path) != before


CELLS = [
    "f = lambda s: [len(s) * 1]",
    "K = 1\ndef g(s): return K\ndef f(s): return [g(s)]",
    "def make(k): return lambda s: [k]\nf = make(1)",
    "def f(s, k=1): return [k]",
    "from functools import partial\nf = partial(lambda s, k: [k], k=1)",
    "from functools import cache\n@cache\ndef g(n): return n and g(0) + 1\nf = lambda s: [g(2)]",
    "SET = set('AILV1')\nf = lambda s: [r in SET or r in {'K', 'R', 'H'} for r in s[:2]]",
    "import numpy as np\nT = np.zeros(5000)\nT[2500] = 1\nf = lambda s: T[2500]",
    "import pandas as pd\nT = pd.DataFrame({'A': [1]}, index=['x'])\nf = lambda s: T.A.x",
    "import re\nP = re.compile('A{1}')\nf = lambda s: len(P.findall(s))",
    "class C:\n k = 1\n def __call__(self, s): return [self.k]\nf = C()",
    "import numba\nK = 1\n@numba.njit\ndef g(n): return n * K\nf = lambda s: [g(len(s))]",
    "import aabench\nclass E(aabench.StatelessEncoder):\n k: int = 3\n"
    " def transform(self, X): return [[self.k + 1]] * len(X)\nf = E()",
]


@pytest.mark.parametrize("text", CELLS)
def test_a_cells_key_follows_its_meaning_and_not_its_place(text):
    before = key(cell(text)["f"])
    assert key(cell("# moved\n" + text, "<other cell>")["f"]) == before
    assert key(cell(text.replace("1", "2"))["f"]) != before


def test_what_a_frozen_or_captured_model_has_learnt_is_in_the_key():
    models = [CountVectorizer(analyzer="char").fit([text]) for text in ("AC", "AD")]
    assert len({key(FrozenEstimator(model)) for model in models}) == 2
    assert len({key(model.transform) for model in models}) == 2


def test_what_cannot_travel_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"can't be sent to a worker.*lock"):
        key(lambda sequence: lock)


def test_keys_are_the_same_in_another_process(folder):
    path = write(folder / "mine.py", "SET = set('AILV')\nencode = lambda s: len(SET & set(s))")
    script = f"""
        import aabench
        from aabench.execution.fingerprint import Fingerprints
        def made(text):
            exec(text, names := {{"__name__": "__main__"}})
            return names["f"]
        things = [*map(made, {CELLS!r}), aabench.classifier("svm")]
        things += [aabench.encoder(e, plugins={str(path)!r}) for e in ("mine", "pseaac+r-aac")]
        keys = [Fingerprints().key(thing) for thing in things]
    """
    done = subprocess.run(
        [sys.executable, "-P", "-c", dedent(script) + "import json; print(json.dumps(keys))"],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout) == cell(script)["keys"]


@pytest.fixture(scope="module")
def builtins():
    offers = [offer for offer in Registry().offers("encoders") if offer.package == "aabench"]
    return {o.name: o.load() for o in offers if "recipe" not in o.plugin.tags}


def changed_by(file, builtins, monkeypatch):
    """The built-ins whose keys an edit would change. The file itself is left alone."""

    def keys():
        fingerprints = Fingerprints()
        return {name: fingerprints.key(target) for name, target in builtins.items()}

    before, content, read = keys(), fingerprint._content, Path.read_bytes
    with monkeypatch.context() as patch:
        patch.setattr(fingerprint, "_content", lambda p: "edited" if p == file else content(p))
        patch.setattr(Path, "read_bytes", lambda p: read(p) + b"\n# edited" * (p == file))
        return {name for name, after in keys().items() if after != before[name]}


@pytest.mark.parametrize(
    ("file", "users", "others"),
    [
        ("properties/wang2017.tsv", {"pseaac", "i-pseaac"}, {"aac", "dipeptide", "sparse-aac"}),
        ("properties/grantham.tsv", {"qso"}, {"aac", "pseaac"}),
        ("kernels/omp.py", {"sparse-aac"}, {"aac", "pseaac", "r-aac"}),
        ("encoders/aac.py", {"aac", "r-aac"}, {"dipeptide", "pseaac"}),
    ],
)
def test_an_edit_to_a_builtin_changes_only_its_users(builtins, monkeypatch, file, users, others):
    chosen = {name: builtins[name] for name in users | others}
    assert changed_by(BUILTINS / file, chosen, monkeypatch) == users


def test_every_shipped_table_is_in_some_key(builtins, monkeypatch):
    hashed = set()
    monkeypatch.setattr(fingerprint, "_content", hashed.add)
    for target in builtins.values():
        key(target)
    assert set((BUILTINS / "properties").glob("*.tsv")) <= hashed


def test_a_builtin_that_a_user_calls_by_name_is_in_the_key(monkeypatch):
    text = "import aabench\nf = lambda s: aabench.encoder('aac').transform([s])[0]"
    assert changed_by(BUILTINS / "encoders/aac.py", {"f": cell(text)["f"]}, monkeypatch) == {"f"}


def test_a_code_hash_follows_the_source_and_not_the_folder(folder):
    def code_hash(place, text):
        target = Registry(write(folder / place / "mine.py", text)).find("encoders", "mine").load()
        return Fingerprints().code_hash(target)

    text = "def encode(s):\n    return [1]\n"
    assert code_hash("a", text) == code_hash("b", text.replace("\n", "\r\n"))
    assert code_hash("a", text) != code_hash("a", text.replace("1", "2"))
    assert len({Fingerprints().code_hash(cell(f"f = lambda s: {k}")["f"]) for k in (1, 2)}) == 2


COMPUTED = """
    import contextlib, importlib, tempfile
    from pathlib import Path
    import numba

    HERE = Path(__file__).parent
    FROZEN = float((HERE / "FROZEN.TXT".lower()).read_text())

    @numba.njit(cache=True)
    def frozen():
        return FROZEN

    def encode(sequence):
        with open(HERE / "calls.log", "a") as log:
            log.write("x")
        with tempfile.NamedTemporaryFile() as scratch, contextlib.suppress(OSError):
            Path(scratch.name).read_text()
            (HERE / "OPTIONAL".lower()).read_text()
        parts = sum(float(path.read_text()) for path in (HERE / "parts").iterdir())
        return [frozen(), parts, importlib.import_module("HELPER".lower()).K]
"""


def test_workers_see_every_edit_and_an_unchanged_plugin_is_cached(folder):
    path = write(folder / "mine.py", COMPUTED)
    files = [write(folder / name, "1") for name in ("frozen.txt", "parts/a")]
    files += [write(folder / "helper.py", "K = 1")]

    def found():
        return features(aabench.encoder("mine", plugins=path))

    assert found() == [1, 1, 1]
    assert aabench.encoder("mine", plugins=path).transform(["A"]).sum() == 3  # leaves bytecode
    assert found() == [1, 1, 1]
    calls, keys = (folder / "calls.log").read_text(), {file_key(path)}
    assert found() == [1, 1, 1] and (folder / "calls.log").read_text() == calls
    for count, file in enumerate(files, 2):
        edit(file, "1", "2")
        keys.add(file_key(path))
        assert len(keys) == count
    for name in ("parts/b", "optional"):
        write(folder / name, "5")
        assert file_key(path) not in keys
        keys.add(file_key(path))
    assert found() == [2, 7, 2]


def test_a_new_process_knows_the_files_that_an_earlier_one_saw(folder, cli, monkeypatch):
    monkeypatch.chdir(folder)
    write(folder / "letters.txt", "AGM")
    text = "L = open('LETTERS.TXT'.lower()).read()\nencode = lambda s: [*map(s.count, L)]"
    write(folder / "mine.py", text)
    data = synthetic.write_table(DATA, folder / "data.tsv")
    first = aabench.run(
        data, "mine", "mlknn", "kfold", "accuracy", plugins="mine.py", baselines=False, jobs=1
    )
    assert first.table.value[0] > 0.9  # each class favours one of these letters
    edit(folder / "letters.txt", "AGM", "WWW")
    options = ["-c", "mlknn", "-p", "kfold", "-m", "accuracy", "--format", "csv", "-j1"]
    done = cli("run", "-d", data, "-e", "mine", "--plugin", "mine.py", *options)
    assert float(re.search(r"mine,.*,accuracy,([\d.]+)", done.stdout)[1]) < 0.6


def test_a_notebooks_kernel_is_compiled_again_when_its_table_changes():
    names = cell("import aabench\nK = 1\n@aabench.compiled\ndef g(): return K\nf = lambda s: g()")
    assert features(FunctionEncoder(names["f"])) == [1]
    names["K"] = 2
    assert features(FunctionEncoder(names["f"])) == [2]


def test_objects_of_every_kind_run_on_several_workers(folder):
    write(folder / "lab/counting.py", "def counts(s): return [s.count(r) for r in 'AGM']")
    path = write(
        folder / "mine.py", "from lab.counting import counts\nencode = lambda s: counts(s)"
    )
    names = cell("""
        from __future__ import annotations
        from functools import cache
        import aabench, numpy as np
        from aabench.toolkit import Count

        @cache
        def letters():
            return "AGM"
        @aabench.compiled
        def count(codes, code):
            return (codes == code).sum()
        def kernel(s):
            return [count(np.frombuffer(s.encode(), np.uint8), ord(r)) for r in letters()]
        class Learner(aabench.Encoder):
            keep: Count = 3
            def fit(self, X, y):
                self.validate()
                self.letters_ = letters()[: self.keep]
                return self
            def transform(self, X):
                return [[*map(s.count, self.letters_)] for s in X]
    """)
    letters = "AGM"
    alike = {
        "closure": lambda sequence: [sequence.count(letter) for letter in letters],
        "kernel": names["kernel"],
        "learner": names["Learner"](),
        "vectoriser": CountVectorizer(analyzer="char", vocabulary=list("agm")),
        "mine": "mine",
    }
    others = {"pipeline": make_pipeline(CountVectorizer(analyzer="char"), Normalizer())}
    results = aabench.run(
        DATA, alike | others, "mlknn", "kfold:folds=2", plugins=path, baselines=False, jobs=2
    )
    assert not results.failures
    entries = {entry.encoder: entry for entry in results.trials[0].entries}
    for name in alike:
        np.testing.assert_array_equal(entries[name].scores, entries["closure"].scores)
    assert (entries["pipeline"].predicted == DATA.truth).all(axis=1).mean() > 0.8

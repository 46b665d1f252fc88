"""A leak-free benchmark harness for protein feature extractors.

Names load on first use, so that listing plugins imports no heavy library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aabench.errors import InputError as InputError
from aabench.hookspecs import Plugin as Plugin
from aabench.hookspecs import hookimpl as hookimpl

if TYPE_CHECKING:
    from aabench.authoring.conformance import check as check
    from aabench.building import classifier as classifier
    from aabench.building import encoder as encoder
    from aabench.compiling import compiled as compiled
    from aabench.contracts.classifier import Classifier as Classifier
    from aabench.contracts.encoder import Encoder as Encoder
    from aabench.contracts.encoder import StatelessEncoder as StatelessEncoder
    from aabench.contracts.metric import Metric as Metric
    from aabench.contracts.protocol import Block as Block
    from aabench.contracts.protocol import Plan as Plan
    from aabench.contracts.protocol import Protocol as Protocol
    from aabench.inspection import inspect as inspect
    from aabench.reporting.saved import load_results as load_results
    from aabench.reporting.study import report as report
    from aabench.reproduction.reproducing import reproduce as reproduce
    from aabench.reproduction.testing import claim_tests as claim_tests
    from aabench.results import Results as Results
    from aabench.runner import run as run
    from aabench.sequences.alphabet import RESIDUES as RESIDUES
    from aabench.sequences.dataset import Dataset as Dataset
    from aabench.sequences.loading import load as load
    from aabench.sequences.packing import Batch as Batch
    from aabench.using.encoding import encode as encode
    from aabench.using.model_file import load_model as load_model
    from aabench.using.training import train as train

_HOMES = {
    "classifier": "building",
    "encoder": "building",
    "compiled": "compiling",
    "Classifier": "contracts.classifier",
    "Encoder": "contracts.encoder",
    "StatelessEncoder": "contracts.encoder",
    "Metric": "contracts.metric",
    "Block": "contracts.protocol",
    "Plan": "contracts.protocol",
    "Protocol": "contracts.protocol",
    "Results": "results",
    "run": "runner",
    "RESIDUES": "sequences.alphabet",
    "Dataset": "sequences.dataset",
    "load": "sequences.loading",
    "Batch": "sequences.packing",
    "claim_tests": "reproduction.testing",
    "encode": "using.encoding",
    "train": "using.training",
    "load_model": "using.model_file",
    "reproduce": "reproduction.reproducing",
    "report": "reporting.study",
    "load_results": "reporting.saved",
    "inspect": "inspection",
    "check": "authoring.conformance",
}
__all__ = ["InputError", "Plugin", "hookimpl"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aabench' has no attribute {name!r}")
    return getattr(import_module(f"aabench.{_HOMES[name]}"), name)

"""The one encoder or classifier that a command is to use."""

from typing import Any

from aabench.building import Method, build, build_encoder
from aabench.contracts.joined import parts_of
from aabench.errors import InputError
from aabench.plugin_files import PluginFiles, as_paths
from aabench.registry import Registry


def choose_encoder(given: Any, registry: Registry, tune: bool) -> Method:
    """By default, the only encoder that the plugin files offer."""
    if given is None:
        own = [offer.name for offer in registry.offers("encoders") if offer.from_file]
        if len(own) != 1:
            raise InputError("name an encoder with -e; `aabench list encoders` shows them")
        given = own[0]
    return build_encoder(given, registry, tune)


def choose_classifier(given: Any, registry: Registry) -> Method:
    """By default, the first of a run's default classifiers."""
    if given is None:
        given = registry.offers("classifiers", "default")[0].name
    return build("classifiers", given, registry)


def files_read(encoder: Method | None, plugins: PluginFiles) -> list[Any]:
    """Plugin files, and the encoder's parameters, since any of those may name a file."""
    parts = [part for p in (encoder.points if encoder else ()) for part in parts_of(p.estimator)]
    values = [value for part in parts for value in part.get_params().values()]
    return [*values, *as_paths(plugins)]

"""ESM-2: Lin et al., Science 379:1123, 2023, doi:10.1126/science.ade2574."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from aabench import RESIDUES, Batch, InputError, StatelessEncoder
from aabench.toolkit import Cache, Count, digest, offline

LAYERS_BY_SIZE = {"8M": 6, "35M": 12, "150M": 30, "650M": 33, "3B": 36, "15B": 48}
CONTEXT = 1022  # the most residues that the models saw at once in training
POOLS = ("mean", "nterm", "cterm", "cls")  # in the order that the cache holds them
CACHE_VERSION = 1  # raise it when the same settings come to give other numbers

Pools = Annotated[tuple[Literal["mean", "nterm", "cterm", "cls"], ...], Meta(min_length=1)]
Layers = Annotated[tuple[Count, ...], Meta(min_length=1)]
_LETTERS = np.frombuffer(f"{RESIDUES}X".encode(), np.uint8)


class ESM2(StatelessEncoder):
    """Pooled states of a protein language model.

    `model` is a size such as 35M, a name on the Hugging Face hub, or a folder. The `layers` are
    by default those half and two thirds of the way up. The `pools` are the mean over the protein,
    the means over its first and last `ends` residues, and the start token. A protein of more than
    1,022 residues is read as its first 511 and its last 511.
    """

    model: str = "150M"
    layers: Layers | None = None
    pools: Pools = POOLS  # type: ignore[assignment]
    ends: Annotated[int, Meta(ge=1, le=CONTEXT // 2)] = 30
    precision: Literal["auto", "float32"] = "auto"
    cache: bool = True
    stamp: str = ""  # of a folder's files; `prepare` sets it, so that new weights give new results

    batch_residues = 20_000

    def validate(self) -> None:
        super().validate()
        for name in ("layers", "pools"):
            values = getattr(self, name) or ()
            if len(set(values)) < len(values):
                raise InputError(f"{name}={values!r} names one twice")

    def prepare(self) -> None:
        super().prepare()
        if not all(map(find_spec, ("torch", "transformers"))):
            raise InputError(
                "needs PyTorch and transformers. In the aabench folder, run: pip install '.[esm]'"
            )
        source = self._source()
        if not Path(source).is_dir():
            _check_hub_name(source)
        elif not Path(source, "config.json").is_file():
            raise InputError(f"{source} holds no config.json, so it is no saved model")
        self.stamp = _stamp(source)

    def encode(self, batch: Batch) -> np.ndarray:
        text = _LETTERS[batch.codes].tobytes().decode()
        proteins = [_fitted(text[a:b]) for a, b in pairwise(batch.offsets)]
        if not proteins:
            return np.empty((0, len(self.feature_names())), np.float32)
        pooled, chosen = self._pooled(proteins), [POOLS.index(pool) for pool in self.pools]
        return np.array([pooled[protein][:, chosen].ravel() for protein in proteins])

    def feature_names(self) -> Sequence[str]:
        network = self._network()
        return [
            f"layer{layer}.{pool}.{unit + 1}"
            for layer in network.layers
            for pool in self.pools
            for unit in range(network.width)
        ]

    def _pooled(self, proteins: list[str]) -> dict[str, np.ndarray]:
        """[layer, pool, unit] for each protein. Each is cached at once, so a run can resume."""
        cache, settings = Cache(self.cache), (CACHE_VERSION, self._loading(), int(self.ends))
        keys = {protein: digest(settings, protein) for protein in proteins}
        stored = {protein: cache.get("embeddings", key) for protein, key in keys.items()}
        pooled = {protein: arrays["pooled"] for protein, arrays in stored.items() if arrays}
        if missing := [protein for protein in keys if protein not in pooled]:
            for protein, states in self._network().states(missing):
                residues = states[:, 1:-1]
                parts = residues, residues[:, : self.ends], residues[:, -self.ends :], states[:, :1]
                pooled[protein] = np.stack([part.mean(axis=1) for part in parts], axis=1)
                cache.put("embeddings", keys[protein], {"pooled": pooled[protein]})
        return pooled

    def _source(self) -> str:
        size = self.model.upper()
        if size in LAYERS_BY_SIZE:
            return f"facebook/esm2_t{LAYERS_BY_SIZE[size]}_{size}_UR50D"
        folder = Path(self.model).expanduser()
        if folder.is_dir():
            return str(folder.resolve())
        return f"facebook/{self.model}" if self.model.startswith("esm2_") else self.model

    def _loading(self) -> tuple[str, str, tuple[int, ...] | None, str]:
        """All that makes one loaded network differ from another."""
        layers = tuple(map(int, self.layers)) if self.layers else None
        return self._source(), _stamp(self._source()), layers, self.precision

    def _network(self) -> Any:
        from aabench_plugins.kernels.language_model import load

        return load(*self._loading())


def _fitted(protein: str) -> str:
    half = CONTEXT // 2
    return protein if len(protein) <= CONTEXT else protein[:half] + protein[-half:]


def _stamp(source: str) -> str:
    if not Path(source).is_dir():
        return ""
    files = sorted(path for path in Path(source).iterdir() if path.is_file())
    return digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _check_hub_name(name: str) -> None:
    from huggingface_hub import try_to_load_from_cache

    if not re.fullmatch(r"\w+(?:[.-]\w+)*/\w+(?:[.-]\w+)*", name):
        raise InputError(
            f"model={name} is no size ({', '.join(LAYERS_BY_SIZE)}), no folder,"
            " and no name on the hub of the form owner/model"
        )
    if offline() and not isinstance(try_to_load_from_cache(name, "config.json"), str):
        raise InputError(
            f"{name} is not downloaded yet, and AABENCH_OFFLINE forbids downloads."
            " Unset it, or give a folder: esm2:model=FOLDER"
        )

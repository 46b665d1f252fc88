"""Running an ESM model through transformers. Importing this module imports PyTorch."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
import transformers

from aabench import RESIDUES, InputError
from aabench.toolkit import offline

GPU_TOKENS = 8192  # in one batch, padding included

# oneDNN keeps compiled kernels for a thousand shapes by default: gigabytes, as lengths vary.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "16")


@dataclass
class Network:
    model: Any
    tokenizer: Any
    layers: Sequence[int]
    batch_tokens: int  # 0 takes one protein at a time, so that none can affect another's rounding

    @property
    def width(self) -> int:
        return int(self.model.config.hidden_size)

    def states(self, proteins: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        """Each protein with its states by [layer, token, unit], start and end tokens included."""
        for batch in batches(proteins, self.batch_tokens):
            tokens = self.tokenizer(batch, padding=True, return_tensors="pt").to(self.model.device)
            with torch.inference_mode():
                hidden = self.model(**tokens, output_hidden_states=True).hidden_states
                stack = torch.stack([hidden[layer] for layer in self.layers], dim=1).float().cpu()
            for protein, states in zip(batch, stack.numpy()):
                yield protein, states[:, : len(protein) + 2]


def batches(proteins: list[str], tokens: int) -> Iterator[list[str]]:
    """Longest first, so that padding is slight and a lack of memory shows at once."""
    ordered, start = sorted(proteins, key=len, reverse=True), 0
    while start < len(ordered):
        count = max(1, tokens // (len(ordered[start]) + 2))
        yield ordered[start : start + count]
        start += count


@lru_cache(maxsize=1)
def load(source: str, stamp: str, layers: tuple[int, ...] | None, precision: str) -> Network:
    """On a GPU if there is one. A CPU uses bfloat16 only if it has instructions for it."""
    on_gpu = torch.cuda.is_available()
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    halved = precision == "auto" and has_bfloat16 and not on_gpu
    transformers.logging.set_verbosity_error()  # the unused language-model head is no news
    transformers.logging.disable_progress_bar()
    config = _pretrained(transformers.AutoConfig, source)
    if config.model_type != "esm":
        raise InputError(f"{source} is a {config.model_type} model, not an ESM model")
    last = config.num_hidden_layers
    layers = layers or (last // 2, 2 * last // 3)
    if max(layers) > last:
        raise InputError(f"{source} has no layer {max(layers)}; its last is {last}")
    transformers.AttentionInterface.register("by_head", _attend_by_head)
    model = _pretrained(
        transformers.EsmModel,
        source,
        add_pooling_layer=False,
        dtype=torch.bfloat16 if halved else torch.float32,
        attn_implementation="by_head" if halved else None,
    )
    if max(layers) < last:  # nothing above is needed
        model.encoder.layer = model.encoder.layer[: max(layers)]
        model.encoder.emb_layer_norm_after = None
    for layer in model.encoder.layer:
        layer.intermediate.forward = partial(_expand, layer.intermediate.dense)
    tokenizer = _pretrained(transformers.EsmTokenizer, source)
    if not set(RESIDUES) <= tokenizer.get_vocab().keys():
        raise InputError(f"{source} holds no vocabulary of amino acids")
    if on_gpu:
        return Network(model.eval().cuda(), tokenizer, layers, GPU_TOKENS)
    return Network(model.eval(), tokenizer, layers, 0)


def _pretrained(kind: Any, source: str, **options: Any) -> Any:
    """From the disk if it is there, so that only the first use needs a network."""
    for local in (True, offline()):
        try:
            return kind.from_pretrained(source, local_files_only=local, **options)
        except (OSError, TypeError, ValueError) as error:
            failure = error
    raise InputError(f"can't load the model {source}: {failure}") from failure


def _attend_by_head(module: Any, query: Any, key: Any, value: Any, *_: Any, **__: Any) -> Any:
    """For one unpadded protein, with queries already scaled. In bfloat16 on a CPU, this takes
    half the time of PyTorch's own attention, as each head's scores stay in the CPU's cache."""
    pairs = zip(*(states[0].split(2) for states in (query, key, value)))
    heads = [torch.softmax(queries @ keys.mT, dim=-1) @ values for queries, keys, values in pairs]
    return torch.cat(heads).transpose(0, 1)[None], None


def _expand(dense: Any, states: Any) -> Any:
    """The model's own GELU, in one pass over the states where it takes five."""
    return torch.nn.functional.gelu(dense(states))

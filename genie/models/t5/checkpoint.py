"""Read a published T5, flan-T5 or mT5 checkpoint. transformers takes seconds to import, and is
needed only to convert a tokenizer that comes as SentencePiece alone."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from torch import Tensor

from genie.errors import GenieError, ModelError
from genie.models.t5.network import T5Config
from genie.models.t5.session import T5Network
from genie.nn.hub import find
from genie.nn.pretrained import load_tokenizer
from genie.text.vocabulary import Vocabulary

_NAMES = [
    (r"^(shared|\w+\.embed_tokens)\.", "embedding."),
    (r"^lm_head\.", "head."),
    (r"^(\w+)\.block\.0\.layer\.0\.SelfAttention\.relative_attention_bias", r"\1_bias"),
    (r"^(\w+)\.final_layer_norm", r"\1_norm"),
    (r"\.block\.(\d+)\.layer\.0(\.SelfAttention)?", r".\1.own"),
    (r"^decoder\.block\.(\d+)\.layer\.1(\.EncDecAttention)?", r"decoder.\1.cross"),
    (r"\.block\.(\d+)\.layer\.\d(\.DenseReluDense)?", r".\1.feed"),
    (r"\.layer_norm\.", ".norm."),
    (r"\.wi_0\.", ".gate."),
    (r"\.wi(_1)?\.", ".up."),
    (r"\.wo\.", ".down."),
]
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")

# Each weight is read only when it is called for, so that a large model is never held twice.
Weights = Mapping[str, Callable[[], Tensor]]


class Base(NamedTuple):
    """A checkpoint's folder or Hub id, and the commit that is meant."""

    name: str
    revision: str | None = None

    def find(self, *files: str) -> Path:
        return find(self.name, *files, revision=self.revision)


def load_t5(name: str, revision: str | None = None) -> tuple[T5Network, Vocabulary]:
    base = Base(name, revision)
    with explained(base):
        return filled(*read_weights(base)), Vocabulary(read_tokenizer(base))


def filled(config: T5Config, weights: Weights) -> T5Network:
    network = T5Network.blank(config)
    network.load_state_dict({key: weights[key]() for key in network.state_dict()}, assign=True)
    return network


@contextmanager
def explained(base: Base) -> Iterator[None]:
    try:
        yield
    except (GenieError, torch.OutOfMemoryError):
        raise
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError, UnpicklingError) as error:
        reason = f"It lacks {error}." if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise ModelError(f"{base.name}: this checkpoint cannot be loaded. {reason}") from error


def read_tokenizer(base: Base) -> Tokenizer:
    pieces = base.find("tokenizer.json", "spiece.model")
    if pieces.suffix == ".json":
        return Tokenizer.from_str(pieces.read_text(encoding="utf-8"))
    return load_tokenizer(base.name, base.revision).backend_tokenizer


def read_weights(base: Base) -> tuple[T5Config, Weights]:
    config = json.loads(base.find("config.json").read_bytes())
    if (kind := config.get("model_type")) not in ("t5", "mt5"):
        raise ModelError(f'"{base.name}" is a {kind} model. Name a T5, flan-T5 or mT5 checkpoint.')
    files = [base.find(*_WEIGHTS)]
    if files[0].suffix == ".bin":
        # This reads tensors alone, and refuses a file that holds any other object.
        loaded = torch.load(files[0], map_location="cpu", weights_only=True)
        return renamed(config, {key: partial(loaded.get, key) for key in loaded})
    if files[0].suffix == ".json":
        shards = json.loads(files[0].read_bytes())["weight_map"].values()
        files = [base.find(Path(shard).name) for shard in sorted(set(shards))]
    return renamed(config, {key: read for file in files for key, read in tensors_in(file).items()})


def tensors_in(file: Path) -> Weights:
    def read(key: str) -> Tensor:
        with safe_open(file, "pt") as stored:
            # A view would keep every page that was ever read of the file in memory.
            return stored.get_tensor(key).clone()

    with safe_open(file, "pt") as stored:
        return {key: partial(read, key) for key in stored.offset_keys()}


def renamed(config: Mapping[str, Any], stored: Weights) -> tuple[T5Config, Weights]:
    """transformers' settings and weights as those of Genie's network."""
    is_first = config["model_type"] == "t5"
    layers = config.get("feed_forward_proj", "relu" if is_first else "gated-gelu")
    if layers not in ("relu", "gated-gelu"):
        raise ModelError(f'T5 with "{layers}" layers is not supported.')
    weights: dict[str, Callable[[], Tensor]] = {}
    for key, read in stored.items():
        for pattern, replacement in _NAMES:
            key = re.sub(pattern, replacement, key)
        weights[key] = partial(lambda read: read().float(), read)
    # Newer configs say "tied" whatever the checkpoint holds, so the weights decide.
    scaled = is_first and config.get(
        "scale_decoder_outputs", config.get("tie_word_embeddings", True)
    )
    head = weights.get("head.weight", weights["embedding.weight"])
    shape = T5Config(
        vocabulary=config["vocab_size"],
        width=config["d_model"],
        heads=config["num_heads"],
        head_width=config["d_kv"],
        feed_forward=config["d_ff"],
        encoder_layers=config["num_layers"],
        decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
        gated=layers != "relu",
        tied=scaled and torch.equal(head(), weights["embedding.weight"]()),
        buckets=config.get("relative_attention_num_buckets", T5Config.buckets),
        max_distance=config.get("relative_attention_max_distance", T5Config.max_distance),
        epsilon=config.get("layer_norm_epsilon", T5Config.epsilon),
    )
    weights["head.weight"] = lambda: head() * (shape.width**-0.5 if scaled else 1)
    return shape, weights

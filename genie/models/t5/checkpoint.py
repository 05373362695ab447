"""Read a published T5, flan-T5 or mT5 checkpoint. transformers takes seconds to import, and is
needed only to convert a tokenizer that comes as SentencePiece alone."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from genie.errors import ModelError
from genie.models.t5.network import T5Config
from genie.models.t5.session import T5Network
from genie.nn.pretrained import fetch, load_tokenizer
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


def load_t5(name: str) -> tuple[T5Network, Vocabulary]:
    def load(local_only: bool) -> tuple[T5Network, Vocabulary]:
        def find(*files: str) -> Path:
            for file in files:
                try:
                    return _file(name, file, local_only)
                except (FileNotFoundError, EntryNotFoundError):
                    continue
            raise FileNotFoundError(f"It has no {files[0]}.")

        config = json.loads(find("config.json").read_bytes())
        if (kind := config.get("model_type")) not in ("t5", "mt5"):
            raise ModelError(f'"{name}" is a {kind} model. Name a T5, flan-T5 or mT5 checkpoint.')
        files = [find("model.safetensors", "model.safetensors.index.json")]
        if files[0].suffix == ".json":
            shards = json.loads(files[0].read_bytes())["weight_map"].values()
            files = [find(Path(shard).name) for shard in sorted(set(shards))]
        stored = {key: tensor for file in files for key, tensor in load_file(file).items()}
        pieces = find("tokenizer.json", "spiece.model")
        is_ready = pieces.suffix == ".json"
        tokenizer = (
            Tokenizer.from_str(pieces.read_text(encoding="utf-8"))
            if is_ready
            else load_tokenizer(name, local_only).backend_tokenizer
        )
        return network_from(config, stored), Vocabulary(tokenizer)

    return fetch(name, load)


def _file(name: str, file: str, local_only: bool) -> Path:
    if Path(name).is_dir():
        (Path(name) / file).stat()
        return Path(name) / file
    return Path(hf_hub_download(name, file, local_files_only=local_only))


def network_from(config: Mapping[str, Any], stored: Mapping[str, Tensor]) -> T5Network:
    is_first = config["model_type"] == "t5"
    layers = config.get("feed_forward_proj", "relu" if is_first else "gated-gelu")
    if layers not in ("relu", "gated-gelu"):
        raise ModelError(f'T5 with "{layers}" layers is not supported.')
    weights = {}
    for key, tensor in stored.items():
        for pattern, replacement in _NAMES:
            key = re.sub(pattern, replacement, key)
        # The first T5 was published with a cross-attention bias that it never uses.
        if "relative_attention_bias" not in key:
            weights[key] = tensor.float()
    # Newer configs say "tied" whatever the checkpoint holds, so the weights decide.
    scaled = is_first and config.get(
        "scale_decoder_outputs", config.get("tie_word_embeddings", True)
    )
    try:
        head = weights.pop("head.weight", weights["embedding.weight"])
        shape = T5Config(
            vocabulary=config["vocab_size"],
            width=config["d_model"],
            heads=config["num_heads"],
            head_width=config["d_kv"],
            feed_forward=config["d_ff"],
            encoder_layers=config["num_layers"],
            decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
            gated=layers != "relu",
            tied=scaled and torch.equal(head, weights["embedding.weight"]),
            buckets=config.get("relative_attention_num_buckets", T5Config.buckets),
            max_distance=config.get("relative_attention_max_distance", T5Config.max_distance),
            epsilon=config.get("layer_norm_epsilon", T5Config.epsilon),
        )
        if not shape.tied:
            weights["head.weight"] = head * (shape.width**-0.5 if scaled else 1)
        network = T5Network.blank(shape)
        network.load_state_dict({key: weights[key] for key in network.state_dict()}, assign=True)
    except KeyError as error:
        raise ValueError(f"It lacks weights or settings such as {error}.") from error
    return network

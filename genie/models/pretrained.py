"""Published checkpoints, from the Hugging Face Hub or a folder. Only safetensors are read."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from genie.errors import ModelError
from genie.models.t5 import T5Shape
from genie.models.t5_session import T5Network
from genie.text.vocabulary import Vocabulary

Loaded = TypeVar("Loaded")

_T5_NAMES = [
    (r"^shared\.", "embedding."),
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


def fetch(name: str, load: Callable[[bool], Loaded]) -> Loaded:
    """Call `load(local_only)`, so that a cached model needs no network, and explain a failure."""
    try:
        try:
            return load(True)
        except OSError:
            if Path(name).is_dir():
                raise
            return load(False)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        if Path(name).is_dir():
            reason = str(error).splitlines()[0]
            raise ModelError(f"{name}: this checkpoint cannot be loaded. {reason}") from error
        raise ModelError(
            f'cannot get the model "{name}": it is not a folder, it is not in the cache, and '
            "huggingface.co is out of reach or does not offer it as safetensors. Check the name "
            "and connect once, or copy the model here and give its folder."
        ) from error


def load_transformer(name: str, auto_class: str) -> tuple[Any, Any]:
    """A transformers model and its fast tokenizer."""
    import transformers

    def load(local_only: bool) -> tuple[Any, Any]:
        options = {"local_files_only": local_only, "trust_remote_code": False}
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        # Where its files are missing, transformers makes up an empty tokenizer.
        if len(tokenizer) - len(tokenizer.all_special_ids) < 10:
            raise OSError("It has no tokenizer files.")
        model, report = getattr(transformers, auto_class).from_pretrained(
            name, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **options
        )
        if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
            raise ModelError(f'{name}: the checkpoint lacks weights such as "{missing[0]}".')
        return model, tokenizer

    with _quiet_transformers():
        return fetch(name, load)


def load_encoder(name: str) -> tuple[Any, Tokenizer]:
    """A BERT-like encoder and its tokenizer."""
    model, tokenizer = load_transformer(name, "AutoModel")
    if model.config.is_encoder_decoder or tokenizer.cls_token is None:
        raise ModelError(
            f'"{name}" is a {model.config.model_type} model. A tagger needs a BERT-like encoder.'
        )
    tokenizer.backend_tokenizer.no_padding()
    return model, tokenizer.backend_tokenizer


def blank_encoder(config: dict[str, Any]) -> Any:
    """An encoder of one of the kinds that transformers itself has, with no weights yet."""
    from transformers import AutoConfig, AutoModel

    # An "implementation" may name a kernel on the Hub, which is code.
    plain = {key: value for key, value in config.items() if "implementation" not in key}
    return AutoModel.from_config(AutoConfig.for_model(**plain), trust_remote_code=False)


def load_t5(name: str) -> tuple[T5Network, Vocabulary]:
    model, tokenizer = load_transformer(name, "AutoModelForSeq2SeqLM")
    if model.config.model_type not in ("t5", "mt5"):
        raise ModelError(
            f'"{name}" is a {model.config.model_type} model. Name a T5, flan-T5 or mT5 checkpoint.'
        )
    return from_transformers(model), Vocabulary(tokenizer.backend_tokenizer)


def from_transformers(model: Any) -> T5Network:
    config = model.config
    if config.dense_act_fn != ("gelu_new" if config.is_gated_act else "relu"):
        raise ModelError(f'T5 with "{config.feed_forward_proj}" layers is not supported.')
    # The config says "tied" whatever the checkpoint holds, so the weights decide.
    scaled = getattr(config, "scale_decoder_outputs", False)
    tied = scaled and torch.equal(model.lm_head.weight, model.shared.weight)
    shape = T5Shape(
        vocabulary=config.vocab_size,
        width=config.d_model,
        heads=config.num_heads,
        head_width=config.d_kv,
        feed_forward=config.d_ff,
        encoder_layers=config.num_layers,
        decoder_layers=config.num_decoder_layers,
        gated=config.is_gated_act,
        tied=tied,
        buckets=config.relative_attention_num_buckets,
        max_distance=config.relative_attention_max_distance,
        epsilon=config.layer_norm_epsilon,
    )
    weights = {}
    for key, tensor in model.state_dict().items():
        for pattern, replacement in _T5_NAMES:
            key = re.sub(pattern, replacement, key)
        if "embed_tokens" not in key:
            weights[key] = tensor
    if tied:
        del weights["head.weight"]
    else:
        weights["head.weight"] = weights["head.weight"] * (config.d_model**-0.5 if scaled else 1)
    with torch.device("meta"):
        network = T5Network(shape)
    network.load_state_dict(weights, assign=True)
    return network


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Loading flan-T5 logs advice on tied weights that does not apply here."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)

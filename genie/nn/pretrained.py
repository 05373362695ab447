"""Published checkpoints that transformers runs. It is given a local folder, never a Hub id."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from genie.errors import ModelError
from genie.nn.hub import find, find_any

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
_VOCABULARIES = ("tokenizer.json", "spiece.model", "sentencepiece.bpe.model", "vocab.txt")


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    from transformers import AutoTokenizer

    find_any(name, "tokenizer_config.json", revision=revision)
    return AutoTokenizer.from_pretrained(
        find(name, *_VOCABULARIES, revision=revision).parent, **_LOCAL
    )


def load_transformer(name: str, auto_class: str) -> tuple[Any, Any]:
    """A transformers model and its fast tokenizer. Only safetensors are read."""
    import transformers

    folder = find(name, "config.json").parent
    find(name, "model.safetensors")
    try:
        with _quiet_transformers():
            tokenizer = load_tokenizer(name)
            model, report = getattr(transformers, auto_class).from_pretrained(
                folder,
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
                **_LOCAL,
            )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).split("\n")[0]
        raise ModelError(f"{name}: this checkpoint cannot be loaded. {reason}") from error
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise ModelError(f'{name}: the checkpoint lacks weights such as "{missing[0]}".')
    return model, tokenizer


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

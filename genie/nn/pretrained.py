"""Published checkpoints, from the Hugging Face Hub or a folder. Only safetensors are read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from genie.errors import ModelError

Loaded = TypeVar("Loaded")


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


def load_tokenizer(name: str, local_only: bool) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(
        name, local_files_only=local_only, trust_remote_code=False
    )
    # Where its files are missing, transformers makes up an empty tokenizer.
    if len(tokenizer) - len(tokenizer.all_special_ids) < 10:
        raise OSError("It has no tokenizer files.")
    return tokenizer


def load_transformer(name: str, auto_class: str) -> tuple[Any, Any]:
    """A transformers model and its fast tokenizer."""
    import transformers

    def load(local_only: bool) -> tuple[Any, Any]:
        options = {"local_files_only": local_only, "trust_remote_code": False}
        tokenizer = load_tokenizer(name, local_only)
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

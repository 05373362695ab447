"""Build each architecture from the settings in a manifest, ready to take its weights."""

from collections.abc import Sequence
from typing import Any, Literal

import torch
from pydantic import PositiveInt, TypeAdapter
from tokenizers import Tokenizer

from genie.models.prompts import Layout
from genie.models.protocol import Model
from genie.models.t5 import T5Shape
from genie.models.t5_session import T5Network
from genie.models.translator import Translator
from genie.schema import FieldSpec
from genie.text.vocabulary import Vocabulary

Architecture = Literal["t5", "lstm", "tagger"]


def build(
    architecture: Architecture,
    settings: dict[str, Any],
    tokenizer: Tokenizer,
    specs: Sequence[FieldSpec],
) -> Model:
    window = TypeAdapter(PositiveInt).validate_python(settings["window"])
    layout = TypeAdapter[Layout](Layout).validate_python(settings["layout"])
    with torch.device("meta"):
        network = T5Network(T5Shape(**settings["shape"]))
    return Translator(network, Vocabulary(tokenizer), layout, window)

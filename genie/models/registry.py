"""Build each architecture from the settings in a manifest, ready to take its weights."""

from collections.abc import Sequence
from typing import Any, Literal

import torch
from pydantic import PositiveInt, TypeAdapter
from tokenizers import Tokenizer

from genie.models.lstm import LstmNetwork, LstmShape
from genie.models.pretrained import blank_encoder
from genie.models.prompts import Layout
from genie.models.protocol import Model
from genie.models.t5 import T5Shape
from genie.models.t5_session import T5Network
from genie.models.tagger import bilstm_tagger, pretrained_tagger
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
    if architecture == "tagger":
        names = [spec.field.name for spec in specs]
        if settings["encoder"] is None:
            return bilstm_tagger(Vocabulary(tokenizer), names, window, settings["width"])
        return pretrained_tagger(blank_encoder(settings["encoder"]), tokenizer, names, window)
    layout = TypeAdapter[Layout](Layout).validate_python(settings["layout"])
    if architecture == "lstm":
        lstm = LstmNetwork(LstmShape(**settings["shape"]))
        return Translator(lstm, Vocabulary(tokenizer), layout, window)
    with torch.device("meta"):
        t5 = T5Network(T5Shape(**settings["shape"]))
    return Translator(t5, Vocabulary(tokenizer), layout, window)

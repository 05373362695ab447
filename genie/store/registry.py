"""Build each architecture from the settings in a manifest, ready to take its weights."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from pydantic import PositiveInt, TypeAdapter
from tokenizers import Tokenizer

from genie.architectures import Architecture, Layout
from genie.models.lstm import LstmNetwork, LstmShape
from genie.models.pretrained import blank_encoder
from genie.models.protocol import Model
from genie.models.t5 import T5Shape
from genie.models.t5_session import T5Network
from genie.models.tagger import bilstm_tagger, pretrained_tagger
from genie.models.translator import Translator
from genie.schema import FieldSpec
from genie.selection.bertsumext import BertSumExt
from genie.selection.neural import NeuralRanker
from genie.selection.protocol import Ranker
from genie.selection.summarunner import SummaRunner
from genie.selection.tfidf import TfidfRanker
from genie.text.vocabulary import Vocabulary
from genie.verification.model import NliModel
from genie.verification.nli import NliNetwork, Shape


def build_model(
    architecture: Architecture,
    settings: dict[str, Any],
    specs: Sequence[FieldSpec],
    read_tokenizer: Callable[[], Tokenizer],
) -> Model:
    tokenizer = read_tokenizer()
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
    t5 = T5Network.blank(T5Shape(**settings["shape"]))
    return Translator(t5, Vocabulary(tokenizer), layout, window)


def build_ranker(
    kind: str, settings: dict[str, Any], read_tokenizer: Callable[[], Tokenizer]
) -> Ranker:
    if kind == "tfidf":
        return TfidfRanker(**settings)
    if kind == "summarunner":
        return NeuralRanker(SummaRunner(**settings), read_tokenizer())
    network = BertSumExt(**settings | {"encoder": blank_encoder(settings["encoder"])})
    return NeuralRanker(network, read_tokenizer())


def build_nli(settings: dict[str, Any], read_tokenizer: Callable[[], Tokenizer]) -> NliModel:
    shape = TypeAdapter(Shape).validate_python(settings["shape"])
    with torch.device("meta"):
        network = NliNetwork(shape)
    return NliModel(network, read_tokenizer(), settings["unknown"], settings["remove_shared"])

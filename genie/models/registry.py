"""Build each architecture from the settings in a manifest, ready to take its weights."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import PositiveInt, TypeAdapter
from tokenizers import Tokenizer

from genie.architectures import Architecture, Layout
from genie.models.lstm import LstmConfig, LstmNetwork
from genie.models.protocol import Model
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.network import T5Config
from genie.models.t5.session import T5Network
from genie.models.tagger import bilstm_tagger, pretrained_tagger, tag_names
from genie.nn.pretrained import blank_encoder
from genie.schema import FieldSpec
from genie.selection.bertsumext import BertSumExt
from genie.selection.neural import NeuralRanker
from genie.selection.protocol import Ranker
from genie.selection.summarunner import SummaRunner
from genie.selection.tfidf import TfidfRanker
from genie.text.vocabulary import Vocabulary


def build_model(
    architecture: Architecture,
    settings: dict[str, Any],
    specs: Sequence[FieldSpec],
    read_tokenizer: Callable[[], Tokenizer],
) -> Model:
    tokenizer = read_tokenizer()
    window = TypeAdapter(PositiveInt).validate_python(settings["window"])
    vocabulary = Vocabulary(tokenizer, cells=bool(settings.get("cells")))
    if architecture == "tagger":
        names = tag_names(specs)
        if settings["encoder"] is None:
            return bilstm_tagger(Vocabulary(tokenizer), names, window, settings["width"])
        return pretrained_tagger(blank_encoder(settings["encoder"]), tokenizer, names, window)
    layout = TypeAdapter[Layout](Layout).validate_python(settings["layout"])
    bias = float(settings.get("null_bias", 0))
    if architecture == "lstm":
        lstm = LstmNetwork(LstmConfig(**settings["shape"]))
        return Seq2SeqExtractor(lstm, vocabulary, layout, window, null_bias=bias)
    t5 = T5Network.blank(T5Config(**settings["shape"]))
    return Seq2SeqExtractor(t5, vocabulary, layout, window, null_bias=bias)


def build_ranker(
    kind: str, settings: dict[str, Any], read_tokenizer: Callable[[], Tokenizer]
) -> Ranker:
    if kind == "tfidf":
        return TfidfRanker(**settings)
    if kind == "summarunner":
        return NeuralRanker(SummaRunner(**settings), read_tokenizer())
    network = BertSumExt(**settings | {"encoder": blank_encoder(settings["encoder"])})
    return NeuralRanker(network, read_tokenizer())

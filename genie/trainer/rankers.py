"""How the neural rankers start, and their examples: the same for selecting and for summarising."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import nn

from genie.errors import OptionError
from genie.nn.pretrained import load_encoder
from genie.selection.bertsumext import BertSumExt
from genie.selection.neural import MarkedRun, NeuralRanker
from genie.selection.protocol import Marked
from genie.selection.summarunner import SummaRunner
from genie.text.sentences import encodable
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import ENCODER_BASE, Recipe, encoder_rate, encoder_window, even_rates
from genie.trainer.stream import Stream

VOCABULARY, WIDTH = 12_000, 128
# For weights that start from nothing, and for the few that have far to go.
RATE, POSITION_RATE = 2e-3, 1e-2
RUN_TOKENS, STEPS = 320, 300
# The chance that a run with no wanted sentence is an example. It then counts for the others too.
IDLE_RUNS = 0.3


class MarkedStream(Stream[int]):
    """marked: gives the document with an index below `count`, which is labelled only if it is
    reached."""

    def __init__(
        self, ranker: NeuralRanker, marked: Callable[[int], Marked], count: int, seed: str
    ) -> None:
        super().__init__(seed)
        self.ranker, self.marked, self.count = ranker, marked, count

    def epoch(self) -> Sequence[int]:
        return range(self.count)

    def examples(self, item: int) -> list[MarkedRun]:
        examples = []
        for example in self.ranker.examples(self.marked(item)):
            if example.labels.any():
                examples.append(example)
            elif self.random.random() < IDLE_RUNS:
                examples.append(example._replace(weights=example.weights / IDLE_RUNS))
        return examples


def prepare_ranker(
    kind: str, texts: Iterable[str], outputs: int, options: TrainOptions
) -> Recipe[NeuralRanker]:
    if kind == "summarunner":
        return _summarunner(texts, outputs, options)
    return _bertsumext(outputs, options)


def _summarunner(texts: Iterable[str], outputs: int, options: TrainOptions) -> Recipe[NeuralRanker]:
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, min_frequency=3, special_tokens=["[UNK]"], show_progress=False
    )
    tokenizer.train_from_iterator(map(encodable, texts), trainer)
    network = SummaRunner(outputs, tokenizer.get_vocab_size(), WIDTH)
    rate = options.learning_rate or RATE
    rates = even_rates(network, rate) | {"position.weight": POSITION_RATE}
    return Recipe(NeuralRanker(network, tokenizer), None, rates, 12_000, epochs=2, steps=STEPS)


def _bertsumext(outputs: int, options: TrainOptions) -> Recipe[NeuralRanker]:
    base = options.base or ENCODER_BASE
    encoder, tokenizer = load_encoder(base)
    if options.segments and getattr(encoder.config, "type_vocab_size", 0) < 2:
        raise OptionError(f'"{base}" has no segment embeddings. Leave out --segments.')
    _lighten(encoder, options.segments)
    network = BertSumExt(
        encoder,
        outputs,
        min(RUN_TOKENS, encoder_window(encoder)),
        tokenizer.encode("").ids,
        options.segments,
        options.sentence_layers,
    )
    rate = options.learning_rate or encoder_rate(encoder) / 2
    rates = even_rates(network, rate) | {"position.weight": POSITION_RATE}
    rates |= {name: RATE for name in rates if name.startswith("score.")}
    return Recipe(NeuralRanker(network, tokenizer), base, rates, 2000, epochs=2, steps=STEPS)


def _lighten(encoder: Any, segments: bool) -> None:
    """A CPU has time for only a part of the rows, and so sees about twice as many."""
    encoder.get_input_embeddings().requires_grad_(False)
    # Segment embeddings must be learnt, through every layer.
    for name, weight in () if segments else encoder.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        if "embeddings" in name or (
            layer and int(layer[1]) < encoder.config.num_hidden_layers // 2
        ):
            weight.requires_grad_(False)
    # Dropout on the attention weights would rule out the fused kernel.
    for name, module in encoder.named_modules():
        if isinstance(module, nn.Dropout) and re.search(r"attention\.(self\.)?dropout", name):
            module.p = 0.0

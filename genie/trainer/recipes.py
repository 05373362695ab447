"""How each architecture starts, and the settings at which it learns best."""

import math
import string
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Generic, Self, TypeVar

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from torch import nn

from genie.confidence.nli import BATCH
from genie.errors import OptionError
from genie.models.folder import Trained
from genie.models.loading import load_to_train, locate
from genie.models.lstm import LstmConfig, LstmNetwork
from genie.models.manifest import MANIFEST, Networked
from genie.models.protocol import Model
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.sequences import Pairs
from genie.models.t5.checkpoint import load_t5
from genie.models.t5.lora import add_adapter
from genie.models.t5.session import T5Network
from genie.models.tagger import bilstm_tagger, pretrained_tagger, tag_names
from genie.nn.hardware import has_bf16
from genie.nn.pretrained import load_encoder
from genie.rows import Row, label_text
from genie.schema import FieldSpec, label
from genie.text.vocabulary import (
    CELL_BORDER,
    END,
    LINE_BREAK,
    SPACE,
    START,
    UNKNOWN,
    Vocabulary,
    shown_words,
)
from genie.trainer.options import SCRATCH, TrainOptions

ENCODER_BASE = "sentence-transformers/all-MiniLM-L6-v2"
WINDOW = 512
LORA_RANK = 16
BILSTM_WIDTH = 256
# One NLI pair is right or wrong, so its accuracy varies by about this much.
ACCURACY_SPREAD = 45.0
# The same for one row's F1, and half as much again, since training seldom does harm.
F1_SPREAD = 25.0
SUBWORDS, ALPHABET = 4000, 2000
# Rarer words stay in pieces, so that training meets what an unseen word looks like.
FEWEST_USES = 4
# On a CPU, more tokens in one pass gain nothing, and cost their padding.
CPU_PASS_TOKENS = 500

Learner = TypeVar("Learner", bound=Networked, covariant=True)
Trainee = TypeVar("Trainee", bound=Networked)
Groups = list[dict[str, Any]]


def adamw(groups: Groups) -> torch.optim.Optimizer:
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)


def rmsprop(groups: Groups) -> torch.optim.Optimizer:
    return torch.optim.RMSprop(groups, alpha=0.9)


@dataclass(frozen=True)
class Recipe(Generic[Learner]):
    """rates: each trained weight's peak learning rate.
    epochs, steps: training ends when both are done, unless the time runs out first.
    spread: how much one row's score varies by chance. An earlier checkpoint is kept only if it
        beats a later one by more than that explains.
    pass_tokens: a larger batch is taken in several passes. weight: an example's share of the loss.
    start: the Genie model that it starts as, which is scored before it is changed.
    """

    model: Learner
    base: str | None
    rates: dict[str, float]
    batch_tokens: int
    epochs: float
    steps: int
    line_dropout: float = 0.0
    bf16: bool = False
    spread: float = 0.0
    optimizer: Callable[[Groups], torch.optim.Optimizer] = adamw
    pass_tokens: float = math.inf
    weight: Callable[[Any], int] = attrgetter("size")
    lora: bool = False
    start: Trained | None = None

    def with_epochs(self, epochs: float | None) -> Self:
        """A caller's own number of epochs also lifts the least number of steps."""
        return replace(self, epochs=epochs, steps=1) if epochs else self


def prepare(
    options: TrainOptions, rows: Sequence[Row], specs: Sequence[FieldSpec], device: torch.device
) -> Recipe[Model]:
    if options.arch == "t5":
        return _t5(options, device)
    if options.arch == "lstm":
        return _lstm(options, rows, specs)
    return _tagger(options, rows, specs)


def _t5(options: TrainOptions, device: torch.device) -> Recipe[Model]:
    base, bf16 = str(options.base), has_bf16(device)
    frozen = torch.bfloat16 if bf16 else torch.float32
    start = load_to_train(base, frozen) if (locate(base) / MANIFEST).exists() else None
    model = _started(start, options) if start else _plain(options)
    network, is_adapter = model.network, bool(start and start.base)
    assert isinstance(network, T5Network)
    if options.lora and not is_adapter:
        add_adapter(network, {"encoder|decoder": LORA_RANK}, torch.float32)
    if options.lora or is_adapter:
        # Wider models need smaller steps.
        rates = even_rates(network, options.learning_rate or min(0.65 / network.shape.width, 1e-3))
    else:
        rates = _relative_rates(network, options.learning_rate or 5e-3)
    recipe = Recipe[Model](model, base, rates, 1000, epochs=10, steps=120, line_dropout=0.9)
    recipe = replace(recipe, bf16=bf16, weight=_written, lora=options.lora or is_adapter)
    if not start:
        return recipe
    # It needs less teaching, and a user who gives no time has not planned to wait.
    epochs, steps = (10, 150) if options.minutes else (4, 60)
    recipe = replace(recipe, epochs=epochs, steps=steps, line_dropout=0.6, spread=F1_SPREAD)
    pass_tokens = CPU_PASS_TOKENS if device.type == "cpu" else math.inf
    return replace(recipe, start=start, pass_tokens=pass_tokens)


def _plain(options: TrainOptions) -> Seq2SeqExtractor:
    network, vocabulary = load_t5(str(options.base))
    vocabulary = Vocabulary(vocabulary.tokenizer, cells=True)
    return Seq2SeqExtractor(network, vocabulary, options.layout or "read-once", WINDOW)


def _started(start: Trained, options: TrainOptions) -> Seq2SeqExtractor:
    """With no null bias: the rows say how often a field is absent."""
    model = start.model
    if start.architecture != "t5" or not isinstance(model, Seq2SeqExtractor):
        raise OptionError(
            f'"{options.base}" is a {start.architecture} model. Name a T5 as the base.'
        )
    layout = options.layout or model.frames.layout
    return Seq2SeqExtractor(model.network, model.vocabulary, layout, model.window)


def _relative_rates(network: nn.Module, rate: float) -> dict[str, float]:
    """T5's weights differ thirtyfold in scale, so each moves in proportion to its own, as it did
    under Adafactor in pretraining."""
    # The tables hold half of a small T5's weights, and a few hundred rows would only spoil them.
    for module in network.requires_grad_(True).modules():
        if isinstance(module, nn.Embedding):
            module.requires_grad_(False)
    return {
        name: rate * max(weight.detach().square().mean().sqrt().item(), 1e-3)
        for name, weight in network.named_parameters()
        if weight.requires_grad
    }


def _written(example: Pairs) -> int:
    return sum(len(pair.target) for pair in example.pairs)


def _lstm(options: TrainOptions, rows: Sequence[Row], specs: Sequence[FieldSpec]) -> Recipe[Model]:
    vocabulary = learn_vocabulary(rows, specs, cells=True)
    attention = options.attention or "dot"
    network = LstmNetwork(LstmConfig(vocabulary.tokenizer.get_vocab_size(), attention))
    model = Seq2SeqExtractor(network, vocabulary, options.layout or "read-once", WINDOW)
    rates = even_rates(network, options.learning_rate or 5e-3)
    return Recipe(model, None, rates, batch_tokens=1500, epochs=10, steps=1500, line_dropout=0.9)


def _tagger(
    options: TrainOptions, rows: Sequence[Row], specs: Sequence[FieldSpec]
) -> Recipe[Model]:
    names = tag_names(specs)
    if options.base == SCRATCH:
        model = bilstm_tagger(learn_vocabulary(rows, specs), names, WINDOW, BILSTM_WIDTH)
        rates = even_rates(model.network, options.learning_rate or 5e-3)
        return Recipe(model, None, rates, batch_tokens=500, epochs=10, steps=1000)
    base = options.base or ENCODER_BASE
    encoder, tokenizer = load_encoder(base)
    encoder.get_input_embeddings().requires_grad_(False)
    # Two positions go to [CLS] and [SEP].
    model = pretrained_tagger(encoder, tokenizer, names, encoder_window(encoder) - 2)
    rate = options.learning_rate or encoder_rate(encoder)
    rates = even_rates(model.network, rate)
    rates |= {name: 10 * rate for name in rates if name.startswith("tags.")}
    rates["crf.transitions"] = 100 * rate
    return Recipe(model, base, rates, batch_tokens=500, epochs=6, steps=400)


def nli_recipe(model: Trainee, base: str | None, rate: float | None = None) -> Recipe[Trainee]:
    """The paper's settings, for any model whose `network` is an `NliNetwork`."""
    rates = even_rates(model.network, rate or 3e-3)
    return Recipe(
        model, base, rates, BATCH, epochs=5, steps=200, spread=ACCURACY_SPREAD, optimizer=rmsprop
    )


def encoder_window(encoder: Any) -> int:
    """RoBERTa counts two positions more than it can use."""
    return min(WINDOW, encoder.config.max_position_embeddings - 2)


def encoder_rate(encoder: Any) -> float:
    """Wider encoders need smaller steps."""
    return 3e-4 * (384 / max(encoder.config.hidden_size, 384)) ** 2


def even_rates(network: nn.Module, rate: float) -> dict[str, float]:
    return {name: rate for name, weight in network.named_parameters() if weight.requires_grad}


def learn_vocabulary(
    rows: Sequence[Row], specs: Sequence[FieldSpec], cells: bool = False
) -> Vocabulary:
    """Byte-pair pieces. All of ASCII is always there, so any other character can be spelt."""
    texts = [row.text for row in rows]
    texts += [label_text(one) for row in rows for labels in row.fields.values() for one in labels]
    names = [label(one.field.name) for spec in specs for one in (spec, *spec.columns)]
    texts += [*names, *[CELL_BORDER] * cells] * len(rows)
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(
        vocab_size=SUBWORDS,
        min_frequency=FEWEST_USES,
        special_tokens=[START, END, UNKNOWN],
        initial_alphabet=[SPACE, *string.ascii_letters, *string.digits, *string.punctuation],
        limit_alphabet=ALPHABET,
        show_progress=False,
    )
    tokenizer.train_from_iterator((_as_seen(text, cells) for text in texts), trainer)
    return Vocabulary(tokenizer, cells)


def _as_seen(text: str, cells: bool) -> str:
    shown = shown_words(text, cells)
    words = (SPACE * spaced + (word or LINE_BREAK) for _, _, word, spaced, _ in shown)
    return unicodedata.normalize("NFKC", " ".join(words)).encode(errors="replace").decode()

import random
import re
import string
import sys
from pathlib import Path

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import genie
from genie.models.folder import Trained
from genie.models.protocol import Answer, record
from genie.models.t5.checkpoint import filled, renamed
from genie.normalize import Conventions
from genie.text.vocabulary import Vocabulary

# For training/ and eval/, which are not installed. Last, so that an installed Genie comes first.
sys.path.append(str(Path(__file__).parent.parent))

WORDS = "the is to from pay due total city name by order for and sent paid Anna Ben Cara Dev March"
NAMES = ("Anna", "Ben", "Cara", "Dev")


def unigram(extra=""):
    characters = string.ascii_letters + string.digits + "!\"#$%&'()*+,-./:;=?@[]_|▁" + extra
    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0)]
    pieces += [(f"▁{word}", -2.0) for word in WORDS.split()]
    pieces += [(character, -5.0) for character in characters]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def tiny_transformer(kind, vocabulary_size, **changes):
    """A random model of the real architecture. Only the first T5 ties its tables."""
    torch.manual_seed(0)
    sizes = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_heads": 4, "num_layers": 2}
    sizes |= {"vocab_size": vocabulary_size, "num_decoder_layers": 2, **changes}
    if kind == "t5":
        return transformers.T5ForConditionalGeneration(transformers.T5Config(**sizes)).eval()
    if kind == "mt5":
        model = transformers.MT5ForConditionalGeneration(transformers.MT5Config(**sizes))
    else:
        config = transformers.T5Config(
            feed_forward_proj="gated-gelu", tie_word_embeddings=False, **sizes
        )
        model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(0.3 * torch.randn_like(model.shared.weight))
    return model.eval()


def from_transformers(model):
    return filled(
        *renamed(model.config.to_dict(), {k: w.clone for k, w in model.state_dict().items()})
    )


def save_checkpoint(folder, kind, extra=""):
    tokenizer = unigram(extra)
    tiny_transformer(kind, tokenizer.get_vocab_size()).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder


def payments(count, seed=0):
    """Rows that a tiny network can learn in seconds."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        name, total = chance.choice([*NAMES, None]), chance.randrange(1, 10)
        parts = [f"total {total}", f"order {chance.choice('wxyz')}", f"from {name or 'the city'}"]
        chance.shuffle(parts)
        fields = {"name": name, "total": str(total)}
        rows.append({"id": str(number), "text": " and ".join(parts), "fields": fields})
    return rows


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary(unigram("óéа"))


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return save_checkpoint(tmp_path_factory.mktemp("tiny-t5"), "flan")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-bert")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS.lower().split(), *letters]
    pieces += [*string.punctuation, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.enable_padding(length=16)  # as some published ones have it
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="[CLS]")
    fast.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=48,
        max_position_embeddings=64,
        initializer_range=0.15,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_base):
    """A tiny T5 that has learnt `payments`."""
    out = tmp_path_factory.mktemp("trained") / "model"
    return genie.train(
        payments(150), out, base=tiny_base, epochs=40, learning_rate=0.04, quiet=True
    )


@pytest.fixture(scope="session")
def flan():
    return genie.Extractor.load("google/flan-t5-small")


class PatternModel:
    """Sees only its passage, as a network does. A field's description is the pattern."""

    shares_encoding = False

    def __init__(self, vocabulary, window):
        self.vocabulary, self.window = vocabulary, window

    def check(self, specs):
        pass

    def answer(self, requests, attention):
        return [[self.quotes(one.passage, spec) for spec in one.specs] for one in requests]

    def quotes(self, passage, spec):
        """A record's pattern has a named group for each of its fields."""
        start, end = passage.span(0, len(passage.words))
        matches = re.compile(spec.field.description).finditer(passage.text, start, end)
        if spec.columns:
            filled = ({n: m.span(n) for n, cell in m.groupdict().items() if cell} for m in matches)
            return [record({n: Answer(at, None, 0.9) for n, at in own.items()}) for own in filled]
        return [Answer(m.span(), None, 0.9 if m[0].endswith("!") else 0.5) for m in matches]


@pytest.fixture
def reader(vocabulary):
    return genie.Extractor(Trained("t5", PatternModel(vocabulary, 64)), "patterns", Conventions())

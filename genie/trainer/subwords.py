"""Learn a subword vocabulary from the rows, for the models that start from nothing."""

import string
import unicodedata
from collections.abc import Sequence

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from genie.rows import Row, label_text
from genie.schema import FieldSpec, label
from genie.text.vocabulary import END, LINE_BREAK, SPACE, START, UNKNOWN, Vocabulary, shown_words

SIZE, ALPHABET = 4000, 2000
# Rarer words stay in pieces, so that training meets what an unseen word looks like.
FEWEST_USES = 4


def learn_vocabulary(rows: Sequence[Row], specs: Sequence[FieldSpec]) -> Vocabulary:
    """Byte-pair pieces. All of ASCII is always there, so any other character can be spelt."""
    texts = [row.text for row in rows]
    texts += [label_text(one) for row in rows for labels in row.fields.values() for one in labels]
    texts += [label(spec.field.name) for spec in specs] * len(rows)
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(
        vocab_size=SIZE,
        min_frequency=FEWEST_USES,
        special_tokens=[START, END, UNKNOWN],
        initial_alphabet=[SPACE, *string.ascii_letters, *string.digits, *string.punctuation],
        limit_alphabet=ALPHABET,
        show_progress=False,
    )
    tokenizer.train_from_iterator(map(_as_seen, texts), trainer)
    return Vocabulary(tokenizer)


def _as_seen(text: str) -> str:
    words = (SPACE * spaced + (word or LINE_BREAK) for _, _, word, spaced, _ in shown_words(text))
    return unicodedata.normalize("NFKC", " ".join(words)).encode(errors="replace").decode()

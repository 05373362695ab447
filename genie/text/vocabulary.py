"""How a model sees a text: token ids for each word, with the word's place in the original.

The view may lose detail (capitals, letters that the vocabulary lacks), because values are
cut from the original by offsets and never decoded from these tokens.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from tokenizers import Tokenizer

from genie.text.words import LINE_BREAKS, cell_borders, in_capitals, word_spans

Ids = tuple[int, ...]

START, END, UNKNOWN = "<pad>", "</s>", "<unk>"
SPACE = "▁"
LINE_BREAK, CELL_BORDER = "|", "•"
# The decoder's grammar uses these three signs, so the view of a text never holds them. They are
# ordinary pieces, not sentinels, so a frozen output layer can already tell them apart.
NEXT, REWRITE, RESPELL = ";", "=", "!"
_STAND_INS = str.maketrans({NEXT: ",", REWRITE: ":", RESPELL: ".", SPACE: "_"})


class Word(NamedTuple):
    """A word of a document.

    ids: its tokens where it stands.
    lead: its tokens as the first word of a quote; none for a line break or a cell border.
    lowered: it is shown in small letters, because its whole line or cell is in capitals.
    gap: it stands for text that is left out, which no quote may cross. It has no lead.
    """

    start: int
    end: int
    ids: Ids
    lead: Ids
    lowered: bool
    gap: bool = False


class Vocabulary:
    """A SentencePiece-style vocabulary, applied word by word so that no token spans two words.

    cells: the model sees the borders between a line's cells.
    """

    def __init__(self, tokenizer: Tokenizer, cells: bool = False) -> None:
        self.tokenizer, self.cells = tokenizer, cells
        self._model = tokenizer.model
        self._word_ids = lru_cache(maxsize=1 << 15)(self._look_up)

    def words(self, text: str, keep_case: bool = False) -> list[Word]:
        ids = self._word_ids
        words: list[Word] = []
        for start, end, word, spaced, lowered in shown_words(text, self.cells, keep_case):
            if word is None:
                words.append(Word(start, end, ids(LINE_BREAK, True), (), False))
                continue
            if self.cells and spaced and words and words[-1].lead:
                before = words[-1].end
                if borders := cell_borders(text[before:start]):
                    words.append(Word(before, start, ids(CELL_BORDER, True) * borders, (), False))
            words.append(Word(start, end, ids(word, spaced), ids(word, True), lowered))
        return words

    def encode(self, text: str, keep_case: bool = False) -> Ids:
        """The tokens of a label, a choice or a prompt, as they would be seen in a document."""
        return flatten(self.words(text, keep_case))

    def encode_exactly(self, spelling: str) -> Ids:
        """The tokens of a string of known characters, such that `decode` gives it back."""
        return tuple(
            token
            for chunk in spelling.split()
            for start, end in word_spans(chunk)
            for token in self.pieces(chunk[start:end], spaced=start == 0)
        )

    def decode(self, ids: Iterable[int]) -> str:
        pieces = (self.tokenizer.id_to_token(token) or "" for token in ids)
        pieces = (piece for piece in pieces if piece not in (START, UNKNOWN))
        return " ".join("".join(pieces).replace(SPACE, " ").split())

    def id(self, piece: str) -> int | None:
        return self._model.token_to_id(piece)

    def knows(self, character: str) -> bool:
        return not _is_surrogate(character) and self.id(character) is not None

    def pieces(self, view: str, spaced: bool) -> Ids:
        return tuple(token.id for token in self._model.tokenize(SPACE * spaced + view))

    def show(self, word: str) -> list[str]:
        """What the model sees for each character of a word."""
        if len(word) > 3 and not word[0].isalnum() and word == word[0] * len(word):
            return self.show(word[:3]) + [""] * (len(word) - 3)
        views = [unicodedata.normalize("NFKC", character) for character in word]
        if not all(map(self.knows, "".join(views))):
            views = ["".join(map(self._nearest, anyascii(character))) for character in word]
        return [view.translate(_STAND_INS).replace(" ", "") for view in views]

    def _nearest(self, character: str) -> str:
        if self.knows(character):
            return character
        return {"{": "[", "}": "]", "<": "[", "\\": "/", "`": "'"}.get(character, "*")

    def _look_up(self, word: str, spaced: bool) -> Ids:
        return self.pieces("".join(self.show(word)) or "*", spaced) or self.pieces("*", spaced)


class EncoderVocabulary(Vocabulary):
    """The vocabulary of a BERT-like encoder, which has its own ways with spaces and rare signs."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        super().__init__(tokenizer)
        self._unknown = set(self.pieces("\N{LINEAR B SYLLABLE B008 A}", spaced=False)[-1:])

    def knows(self, character: str) -> bool:
        ids = () if _is_surrogate(character) else self.pieces(character, spaced=False)
        return bool(ids) and self._unknown.isdisjoint(ids)

    def pieces(self, view: str, spaced: bool) -> Ids:
        return tuple(self.tokenizer.encode(" " * spaced + view, add_special_tokens=False).ids)


def shown_words(
    text: str, cells: bool = False, keep_case: bool = False
) -> Iterator[tuple[int, int, str | None, bool, bool]]:
    """Each word's start and end, the word (None for a line break), whether a space comes before
    it, and whether it was lowered. Capitals cost many tokens and hide familiar words."""
    capitals = in_capitals("" if keep_case else text, cells)
    line = next(capitals, None)
    previous_end = None
    for start, end in word_spans(text):
        if text[start] in LINE_BREAKS:
            if previous_end is not None and end < len(text):
                yield start, end, None, True, False
            previous_end = None
            continue
        while line and line[1] <= start:
            line = next(capitals, None)
        lowered = line is not None and line[0] <= start
        word = text[start:end].lower() if lowered else text[start:end]
        yield start, end, word, start != previous_end, lowered
        previous_end = end


def flatten(words: Sequence[Word]) -> Ids:
    return tuple(token for word in words for token in word.ids)


def quote_ids(words: Sequence[Word]) -> Ids:
    """The tokens with which a decoder quotes these words."""
    return words[0].lead + flatten(words[1:])


def _is_surrogate(character: str) -> bool:
    return "\ud800" <= character <= "\udfff"

"""The words of some parts of a text, with a mark where something is left out."""

import re
from collections.abc import Iterable

from genie.text.vocabulary import LINE_BREAK, Vocabulary, Word
from genie.text.words import Span

# A few words on each side mend a sentence that was cut in a name, as after "J." or "Inc.".
MARGIN = 24
_SPACE = re.compile(r"\s")


def excerpt(vocabulary: Vocabulary, text: str, spans: Iterable[Span]) -> list[Word]:
    """spans: in order. Only they are tokenised, so the cost does not grow with the text."""
    parts: list[Span] = []
    for start, end in spans:
        before = _SPACE.search(text, max(start - MARGIN, 0), start)
        after = [found.start() for found in _SPACE.finditer(text, end, end + MARGIN)]
        start = 0 if start <= MARGIN else before.end() if before else start
        end = len(text) if len(text) - end <= MARGIN else max(after, default=end)
        if parts and start <= parts[-1][1] + MARGIN:
            start = parts.pop()[0]
        parts.append((start, end))

    mark = vocabulary.pieces(LINE_BREAK, spaced=True) * 2
    words: list[Word] = []
    for start, end in parts:
        own = vocabulary.words(text[start:end])
        if words and own:
            words.append(Word(words[-1].end, start + own[0].start, mark, (), False, gap=True))
        words += [word._replace(start=word.start + start, end=word.end + start) for word in own]
    return words

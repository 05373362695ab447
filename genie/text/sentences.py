"""Cut a text into sentences, each short enough to be kept or skipped as a whole."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from genie.text.words import Span

LONGEST = 600
# The splitter gets a block at a time, which keeps its time linear whatever the text.
_BLOCK = 50_000
# Where to cut text that has no full stops, the best place first.
_CUTS = [re.compile(cut) for cut in (r"[.;:]\s*\n|;\s", r"\n", r",\s", r"\s")]
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"\w+")


def sentence_spans(text: str) -> list[Span]:
    """The sentences in order. Together they hold every character but the space between them.

    A single line break ends no sentence, since OCR and PDF text has them anywhere.
    """
    spans: list[Span] = []
    for offset, stop in _pieces(text, 0, len(text), _BLOCK):
        block = encodable(text[offset:stop])
        starts = {offset + one["start_index"] for one in get_sentence_boundaries("en", block)}
        borders = sorted({offset, stop} | {start for start in starts if start < stop})
        for sentence in pairwise(borders):
            for start, end in _pieces(text, *sentence, LONGEST):
                piece = text[start:end]
                if bare := piece.strip():
                    start += len(piece) - len(piece.lstrip())
                    spans.append((start, start + len(bare)))
    return spans


def terms(text: str) -> list[str]:
    """A text's words in small letters, for comparing one text with another."""
    return _WORD.findall(text.casefold())


def encodable(text: str) -> str:
    """The text, at the same length, without the lone surrogates that libraries refuse."""
    return _SURROGATE.sub("?", text)


def _pieces(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while end - start > longest:
        latest = start + min(longest, (end - start) * 2 // 3)
        earliest = (start + latest) // 2
        places = ([found.end() for found in cut.finditer(text, earliest, latest)] for cut in _CUTS)
        stop = next((found[-1] for found in places if found), latest)
        yield start, stop
        start = stop
    yield start, end

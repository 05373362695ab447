"""A lossless spelling for rewrites, in any vocabulary and any script.

A *rewrite* is written against its quote: what it keeps of the quote is written as the model saw
it, and is read back as the original letters. So `Łodzi`, seen as `Lodzi`, becomes `Łódź` through
`Lód#378#`. A *respelling* stands on its own. In both, a character that the vocabulary lacks is
its code point between two `#`.
"""

import re
import sys
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel

from genie.text.vocabulary import NEXT, RESPELL, REWRITE, SPACE, Vocabulary, Word

# A quote, piece by piece: as it stands in the document, and as the model saw it.
Seen = Sequence[tuple[str, str]]

_ESCAPE = re.compile(r"#([0-9]{1,7})#")
_RESERVED = {"#", NEXT, REWRITE, RESPELL, SPACE}


def seen(vocabulary: Vocabulary, text: str, words: Sequence[Word]) -> Seen:
    pairs: list[tuple[str, str]] = []
    previous_end = words[0].start if words else 0
    for word in words:
        if not word.lead:
            continue
        if word.start > previous_end:
            pairs.append((" ", " "))
        original = text[word.start : word.end]
        shown = original.lower() if word.lowered else original
        views = vocabulary.show(shown)
        if len(shown) == len(original):
            pairs.extend(zip(original, views, strict=True))
        else:
            pairs.append((original, "".join(views)))
        previous_end = word.end
    return pairs


def spell(vocabulary: Vocabulary, value: str, quote: Seen) -> tuple[str, str]:
    """The marker and the spelling from which `read` gives the value back."""
    value = " ".join(value.split())
    letters = [
        character
        if character == " " or (vocabulary.knows(character) and character not in _RESERVED)
        else f"#{ord(character)}#"
        for character in value
    ]
    kept = letters.copy()
    for block in Indel.opcodes([original for original, _ in quote], list(value)):
        if block.tag == "equal":
            views = [view for _, view in quote[block.src_start : block.src_end]]
            kept[block.dest_start : block.dest_end] = views
    rewrite = "".join(kept)
    if quote and read(REWRITE, rewrite, quote) == value:
        return REWRITE, rewrite
    return RESPELL, "".join(letters)


def read(marker: str, spelling: str, quote: Seen) -> str:
    """The value that a spelling stands for."""
    letters = list(_ESCAPE.sub(_character, spelling))
    if marker == RESPELL:
        return "".join(letters)
    view = "".join(view for _, view in quote)
    ends = list(accumulate(len(view) for _, view in quote))
    blocks = Indel.opcodes(view, "".join(letters))
    place = {
        block.src_start + step: block.dest_start + step
        for block in blocks
        if block.tag == "equal"
        for step in range(block.src_end - block.src_start)
    }
    for (original, shown), end in zip(quote, ends, strict=True):
        first, last = place.get(end - max(len(shown), 1)), place.get(end - 1)
        if first is None or last is None:
            continue
        if not shown:
            letters[last] += original
        elif last - first == len(shown) - 1:
            letters[first : last + 1] = [original] + [""] * (last - first)
    return "".join(letters)


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1])
    is_character = 0 < code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF
    return chr(code) if is_character else "\N{REPLACEMENT CHARACTER}"

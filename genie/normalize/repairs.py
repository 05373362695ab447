"""A text with its words put together again, and the way back to the offsets of the original.

Mail quoting, a hyphen at a line's end, a loose accent or an invisible mark can fall in a value.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import replace

import regex

from genie.normalize import cldr, vocabulary
from genie.normalize.masking import Mention
from genie.normalize.phrases import fold

_QUOTING = r"[ \t]{0,8}>(?:[ ]?>){0,30}[ ]?"
_BREAK = regex.compile(
    rf"""(?m) ^{_QUOTING} | \xad (?:\r?\n)? | [\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\u061c]
    | (?<=\p{{L}}) (?P<accents>[\u0300-\u036f]{{1,4}})
    | (?P<inside> [-‐‑] [ ]? \r?\n (?:{_QUOTING})? [ \t]{{0,40}} | [´`¨ˆ˜¸ˇ˘˙˛˝˚^~] [ ]? )
      (?=(?P<tail>[\p{{L}}\p{{M}}]{{1,24}}))""",
    regex.VERBOSE,
)
_HEAD = regex.compile(r"(?r)[\p{L}\p{M}]{1,24}")


class Repaired:
    """`text` is the original without its breaks."""

    def __init__(self, original: str) -> None:
        self._original = original
        # Where each cut starts in the original and in the text, and how much is cut by then.
        self._old: list[int] = []
        self._new: list[int] = []
        self._cut = [0]
        pieces, done, at = [], 0, 0
        while match := _BREAK.search(original, at):
            start, at = match.span()
            if match["inside"] and not _is_one_word(original, match):
                at = start + 1
                continue
            piece = original[done:start]
            if piece and match["accents"]:
                piece = piece[:-1] + unicodedata.normalize("NFC", piece[-1] + match[0])[0]
            pieces.append(piece)
            self._old.append(start)
            self._new.append(start - self._cut[-1])
            self._cut.append(self._cut[-1] + at - start)
            done = at
        self.text = "".join(pieces) + original[done:]

    def offset(self, original: int) -> int:
        """Where an offset of the original is in the text."""
        cuts = bisect_right(self._old, original)
        return max(original - self._cut[cuts], self._new[cuts - 1] if cuts else 0)

    def restored(self, mention: Mention) -> Mention:
        """A mention of the text, at its offsets in the original."""
        start = mention.start + self._cut[bisect_right(self._new, mention.start)]
        end = mention.end + self._cut[bisect_left(self._new, mention.end)]
        end += "\u0300" <= self._original[end : end + 1] <= "\u036f"
        return replace(mention, start=start, end=end)


def _is_one_word(text: str, match: regex.Match[str]) -> bool:
    """Whether the halves make a word for a value: "mil-lion" does, and "two-year" does not."""
    head = _HEAD.match(text, 0, match.start())
    word = fold(regex.sub(r"[\u0300-\u036f]", "", (head[0] if head else "") + match["tail"]))
    is_known = word in vocabulary.value_words() or cldr.is_word(word)
    return is_known and bool(head or match[0] in "´`¨ˆ")

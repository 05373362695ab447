"""Finding known phrases in text, without moving any offset.

Text is folded to lower case, so capitals are free to stand for the roles of known phrases:
"3 March" is masked as "3 M____". One small pattern over the mask then serves every language.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

Entry = tuple[str, str, Any]
"""A phrase, the letter of its role, and its meaning."""

Mark = tuple[int, int, str, Any]
"""Where a phrase starts and ends in a text, its role, and its meaning."""

_TOKEN = re.compile(r"[가-힣一-鿿]|[^\W\d_가-힣一-鿿]+|\d+|[^\w\s-]")
_MAX_GAP = 24


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char.isdecimal():
            folded = str(unicodedata.decimal(char))
        elif unicodedata.category(char) == "Pd":
            folded = "-"
        elif is_hangul(char) or unicodedata.category(char) in ("No", "So"):
            folded = char
        else:
            folded = unicodedata.normalize("NFKD", char)[0].lower()[0]
        self[code] = folded
        return folded


# Typographic spaces stay apart from plain ones: between digits they can only be grouping.
_FOLDS = _Folds()
_FOLDS.update(
    {
        ord(char): folded
        for chars, folded in {
            "\xa0\u2007\u2009\u202f": "\xa0",
            "’‘ʼ´`٬": "'",
            "−⁻˗➖": "-",
            "،": ",",
            "٫": ".",
            "łŁ": "l",
            "_＿…": " ",
            "₨": "₨",
        }.items()
        for char in chars
    }
)


def is_hangul(char: str) -> bool:
    return "가" <= char <= "힣"


def fold(text: str) -> str:
    """Lower case, no accents, ASCII digits and marks: one character out for each one in."""
    return text.translate(_FOLDS)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A verbose pattern in which "~" is optional white space, bounded to keep searches linear."""
    return re.compile(source.replace("~", rf"\s{{0,{_MAX_GAP}}}+"), re.VERBOSE)


def _keys(tokens: Iterable[re.Match[str]]) -> Iterator[tuple[str, int]]:
    """The key and end of each longer run of tokens. Hyphens and Korean spacing do not count."""
    key, end = "", 0
    for token in tokens:
        if key and token.start() - end > _MAX_GAP:
            return
        spaced = key and token.start() > end and not is_hangul(token[0])
        key, end = f"{key} {token[0]}" if spaced else key + token[0], token.end()
        yield key, end


class Phrases:
    """A table of phrases. Of two entries for one phrase, the first is kept."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._meanings: dict[str, tuple[str, Any]] = {}
        self._prefixes: set[str] = set()
        self._openings: set[tuple[str, ...]] = set()
        for phrase, role, meaning in entries:
            tokens = list(_TOKEN.finditer(fold(phrase)))
            if keys := [key for key, _ in _keys(tokens)]:
                self._openings.add(tuple(token[0] for token in tokens[:2]))
                self._prefixes.update(keys)
                self._meanings.setdefault(keys[-1], (role, meaning))

    def find(self, folded: str) -> Iterator[Mark]:
        """The start, end, role and meaning of each longest phrase, from left to right."""
        tokens = list(_TOKEN.finditer(folded))
        done = 0
        for index, token in enumerate(tokens):
            if token[0] not in self._prefixes or token.start() < done:
                continue
            # "The" and "in" open phrases, but seldom this one: the next token tells at once.
            following = tokens[index + 1][0] if index + 1 < len(tokens) else ""
            if token[0] not in self._meanings and (token[0], following) not in self._openings:
                continue
            found = None
            for key, end in _keys(tokens[i] for i in range(index, len(tokens))):
                if key not in self._prefixes:
                    break
                if key in self._meanings:
                    found, done = self._meanings[key], end
            if found:
                yield token.start(), done, *found

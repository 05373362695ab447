"""Months, parts of the day, scale words and units of time in every language of Unicode CLDR.

Among four hundred languages almost any short word is something, so a word counts only beside a
figure, and the likelier it is to be an ordinary one, the more its surroundings must show.
Loading them all through Babel is slow: build_cldr.py writes them to one table.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from genie.normalize.languages import SUPPORTED, function_words
from genie.normalize.phrases import Mark, fold

DOUBTFUL = "Z"
"""The role of a word that may change the figure beside it, in a way that is not certain."""

TABLE = Path(__file__).with_suffix(".json")
LONGEST = 30
# Where languages disagree on a word, the text's own come first, and then these.
_WIDESPREAD = (*SUPPORTED, "ms", "fil", "sw", "af", "sk", "sl", "ca", "lt", "lv", "et")
_UNSPACED = r"[\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Hangul}]"
_EDGE = regex.compile(
    rf"(?<![\p{{L}}\p{{M}}])(?!(?<=\d)\d)|(?![\p{{L}}\p{{M}}])(?!(?<=\d)\d)|(?={_UNSPACED})(?!\p{{M}})"
)
_AFTER_FIGURE = re.compile(
    r"\d(?:[.,°]|o(?= ))?[\s/-]{0,3}(?:(?P<of>de |d'|di |ta' |ב(?=\w))(?=\D))?(?=[^\W\d])"
)
_BEFORE_FIGURE = regex.compile(r"[\p{L}\p{M}](?=[.,]?[\s/-]{0,3}\d)")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)")
_DAY_BEFORE = re.compile(r"(?<![\d.,])[0-3]?\d[.°o]?[\s/-]?(?:d[ei] |d')?\Z")
_RECENT = re.compile(r"\.?[\s,/-]{0,2}(?:del? )?20[0-4]\d(?![.,]?\d)|-\d\d\b")
_RECENT_BEFORE = re.compile(r"\b20[0-4]\d(?:\.| m\.)? \Z")
_DAY_AND_RECENT = re.compile(r"\.? [0-3]?\d, 20[0-4]\d(?![.,]?\d)")
_MILLIONS = re.compile(r"(?:m|b|tr)ill?[hijy]+[aeouw]\w|mi?l?rd$|mld$|mjd$|mljrd|tsd$|trln")
_CURRENCY_AFTER = re.compile(r"\.? ?(?:d[ei] )?C")
_CURRENCY_BEFORE = re.compile(r"C_*\.? ?[\d., ]+\Z")
# Scale words elsewhere that are another scale in English, and those that follow a price in it.
_OTHER_IN_ENGLISH = ("bil", "bill", "mill", "tril", "bio")
_ENGLISH = ("bin", "min", "mile", "mi", "mm", "mr", "tri", "td")
_CLOCK = re.compile(r"\d[:.]\d\d")


class _Sense(NamedTuple):
    role: str
    meaning: Any
    language: str
    written: str


def find(
    text: str, folded: str, mask: str, languages: tuple[str, ...], roles: str
) -> Iterator[Mark]:
    """The words with these roles that stand beside a figure. mask: the phrases already known."""
    if not set(roles) & set("MPSD"):
        return
    table, common = _senses(), function_words((*languages, "en"))
    roles += DOUBTFUL * ("S" in roles)
    for start, end in dict.fromkeys(_beside_figures(folded)):
        senses = [s for s in table[folded[start:end]] if s.role in roles]
        is_known = mask[start].isupper() and not mask[start:end].strip("_")[1:]
        if is_known or folded[start:end] in common:
            continue
        for role in dict.fromkeys(sense.role for sense in senses):
            word = _Word(text, mask, start, end, [s for s in senses if s.role == role], languages)
            if mark := word.mark():
                yield mark


def _beside_figures(folded: str) -> Iterator[tuple[int, int]]:
    """The longest phrase of the table after each figure, and before it."""
    for figure in _AFTER_FIGURE.finditer(folded):
        for start in {figure.end(), figure.start("of")} - {-1}:
            if size := _opening(folded[start : start + LONGEST]):
                yield start, start + size
    for letter in _BEFORE_FIGURE.finditer(folded):
        end = letter.end()
        if size := _closing(folded[max(0, end - LONGEST) : end]):
            yield end - size, end


# Each quote is read with the text around it, so the same stretches come again and again.
@lru_cache(maxsize=2048)
def _opening(text: str) -> int:
    edges = (edge.start() for edge in _EDGE.finditer(text))
    return max((at for at in edges if at < LONGEST and is_word(text[:at])), default=0)


@lru_cache(maxsize=2048)
def _closing(text: str) -> int:
    sizes = (len(text) - edge.start() for edge in _EDGE.finditer(text))
    return next((size for size in sizes if 0 < size < LONGEST and is_word(text[-size:])), 0)


class _Word(NamedTuple):
    """A word of the table where it stands in a text, with its senses in one role."""

    text: str
    mask: str
    start: int
    end: int
    senses: list[_Sense]
    languages: tuple[str, ...]

    def mark(self) -> Mark | None:
        own = [sense for sense in self.senses if sense.language in self.languages]
        senses = own or [s for s in self.senses if s.language in _WIDESPREAD] or self.senses
        role, meaning, language, _ = senses[0]
        test = {"M": self._is_month, "P": self._is_period, "D": self._is_unit}
        is_meant = test.get(role, self._is_scale)(bool(own))
        is_agreed = len({_half(sense.meaning) for sense in senses}) == 1
        end = self.end + (role == "P" and self.text[self.end : self.end + 1] == ".")
        if is_meant and is_agreed:
            return self.start, end, role, (meaning, language) if role == "D" else meaning
        is_stuck = bool(re.search(r"\d(?<![.,]\d\d)\Z", self._before(3)))
        is_doubtful = (role == "S" and (is_meant or is_stuck)) or (
            role == "P" and self._is_exact and self.end > self.start + 1
        )
        return (self.start, self.end, DOUBTFUL, None) if is_doubtful else None

    @property
    def _is_latin(self) -> bool:
        return self.text[self.start] < "\u0370" or "\u1e00" <= self.text[self.start] < "\u1f00"

    @property
    def _is_exact(self) -> bool:
        return any(self.text.startswith(sense.written, self.start) for sense in self.senses)

    def _before(self, size: int) -> str:
        return self.mask[max(0, self.start - size) : self.start]

    def _is_month(self, is_own: bool) -> bool:
        size, has_day = self.end - self.start, bool(_DAY_BEFORE.search(self._before(8)))
        is_next = re.match(r"\.? [0-3]?\d(?![.,]?\d)", self.mask[self.end : self.end + 6])
        is_dated = _DAY_AND_RECENT.match(self.mask, self.end) or (
            _RECENT.match(self.mask, self.end)
            if has_day
            else is_next and _RECENT_BEFORE.search(self._before(9))
        )
        if size < 3:
            return not self._is_latin and bool(is_dated)
        if is_own or not self._is_latin:
            return True
        if size < 5:  # "2 set 15"
            return bool(is_dated)
        return has_day or bool(_YEAR.search(self.mask, max(0, self.start - 16), self.end + 12))

    def _is_period(self, is_own: bool) -> bool:
        size = self.end - self.start
        is_clock = _CLOCK.search(self.mask, max(0, self.start - 6), self.end + 6)
        if not self._is_latin:
            return size > 1 or bool(is_clock)
        is_familiar = any(sense.language in _WIDESPREAD for sense in self.senses)
        if is_own:
            return size > 2 or bool(size > 1 and is_clock)
        return bool(is_clock) and (size > 5 or (size > 1 and is_familiar and self._is_exact))

    def _is_unit(self, is_own: bool) -> bool:
        size = self.end - self.start
        is_plain = is_own or not self._is_latin or size > 4 + ("en" in self.languages)
        return is_plain and bool(re.search(r"\d\s?\Z", self._before(2)))

    def _is_scale(self, is_own: bool) -> bool:
        size = self.end - self.start
        if self.senses[0].role == DOUBTFUL:  # it stands before its count, as in Hausa
            return (
                size > 2 + self._is_latin and self.mask[self.end : self.end + 2].strip().isdecimal()
            )
        if not re.search(r"\d\s{0,3}\Z", self._before(4)):
            return False
        word = fold(self.text[self.start : self.end])
        if word in _OTHER_IN_ENGLISH and not is_own:
            return False
        if _MILLIONS.match(word):
            return True
        if size > 2 and (is_own or not self._is_latin):
            return True
        is_familiar = any(sense.language in _WIDESPREAD for sense in self.senses)
        if _CURRENCY_AFTER.match(self.mask, self.end):
            return is_familiar or size > 2 or not self._is_latin
        is_name = self.text[self.start : self.end].istitle()
        is_ordinary = not is_own and (is_name or word in _ENGLISH or not (is_familiar or size > 3))
        return bool(_CURRENCY_BEFORE.search(self._before(24))) and not is_ordinary


def _half(meaning: Any) -> Any:
    return {"morning": "am", "afternoon": "pm", "evening": "pm"}.get(meaning, meaning)


@cache
def _senses() -> dict[str, list[_Sense]]:
    senses: dict[str, list[_Sense]] = {}
    for language, groups in json.loads(TABLE.read_bytes())["languages"].items():
        for role, meaning, words in groups:
            for key, word in zip(fold(words).split("|"), words.split("|"), strict=True):
                senses.setdefault(key.rstrip("."), []).append(_Sense(role, meaning, language, word))
    return senses


def is_word(folded: str) -> bool:
    return folded in _senses()

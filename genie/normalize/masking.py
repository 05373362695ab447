"""A stretch of a document, with its known phrases and spelt numbers marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from genie.normalize import cldr
from genie.normalize.phrases import Mark, fold, is_hangul, pattern
from genie.normalize.vocabulary import phrases

_JOINER = pattern(r"~ (?: - ~ | (?:and|und|et|y) \s ~ )?")
_GERMAN_PARTS = re.compile("(hundert|tausend)(?:und)?")
_GERMAN_COMPOUND = re.compile(r"\b[a-zß]{0,60}?(?:hundert|tausend)[a-zß]{0,60}\b")
_KOREAN_END = re.compile(r"(?:입니다|이다|이에요|[은는을를의])?(?![가-힣])")
_MAX_PARTS = 40


@dataclass(frozen=True)
class Mention:
    """A value at `document[start:end]`.

    readings: its canonical form, or each one that it could have if it is ambiguous.
    unit: the currency or unit beside a number, as written; it lies outside the span.
    """

    start: int
    end: int
    readings: tuple[str, ...]
    unit: str | None = None


class View:
    """Text, its folded form, and its mask for the given roles; all three share their offsets."""

    def __init__(self, text: str, languages: tuple[str, ...], roles: str) -> None:
        self.text, self.folded = text, fold(text)
        self._table = phrases(languages, roles)
        marks = list(self._table.find(self.folded))
        if "de" in languages:
            marks += self._german_compounds()
        self.meanings: dict[int, Any] = {}
        self.mask = self._masked(marks)
        if foreign := list(cldr.find(text, self.folded, self.mask, languages, roles)):
            self.mask = self._masked(marks + foreign)

    def _masked(self, marks: list[Mark]) -> str:
        self.meanings.clear()
        pieces, done = [], 0
        for start, end, role, meaning in self._joined(sorted(marks, key=lambda m: (m[0], -m[1]))):
            if start >= done:
                pieces += [self.folded[done:start], role.ljust(end - start, "_")]
                self.meanings[start], done = meaning, end
        return "".join(pieces) + self.folded[done:]

    def value(self, match: re.Match[str], group: str) -> Any:
        """The integer or the phrase's meaning that a group holds, or None if it is absent."""
        if not (found := match.groupdict().get(group)):
            return None
        return int(found) if found.isdecimal() else self.meanings[match.start(group)]

    def is_whole(self, start: int, end: int, signed: bool = False) -> bool:
        """Whether no figure goes on beyond these offsets. signed: a dash may come first."""
        before, after = self.folded[max(0, start - 2) : start], self.folded[end : end + 2]
        is_joined = re.search(r"\d[.,/-]?\Z", before) or (before.endswith("-") and not signed)
        return not (is_joined or re.match(r"[.,/-]?\d", after))

    def _german_compounds(self) -> Iterator[Mark]:
        for word in _GERMAN_COMPOUND.finditer(self.folded):
            words = [part for part in _GERMAN_PARTS.split(word[0]) if part]
            parts = [mark[2:] for mark in self._table.find(",".join(words)) if mark[2] in "NS"]
            if len(parts) == len(words) > 1 and (value := add_up(parts)) is not None:
                yield word.start(), word.end(), "N", value

    def _joined(self, marks: list[Mark]) -> Iterator[Mark]:
        """The marks, with each run of number words that makes one number joined into one."""
        index = 0
        while index < len(marks):
            start, end, role, _ = first = marks[index]
            run = [first]
            index += 1
            if self.folded[start:end] == "일" and self._follows_digit(start):
                yield start, end, "D", ("day", "ko")  # the word for "one" and for "day"
                continue
            if role not in "NS" or (role == "S" and self._follows_digit(start)):
                yield first
                continue
            while index < len(marks) and len(run) < _MAX_PARTS and self._goes_on(run, marks[index]):
                run.append(marks[index])
                index += 1
            end = run[-1][1]
            has_unit = any(m[0] <= end + 1 and m[2] != "S" for m in marks[index : index + 1])
            if is_hangul(self.folded[start]) and not self._is_korean_number(start, end, has_unit):
                yield from (mark for mark in run if mark[2] == "S")
            elif role == "S" and len(run) == 1 and not self._stands_alone(first):
                yield first
            elif (value := add_up([mark[2:] for mark in run])) is not None:
                yield start, end, "O" if run[-1][2] == "O" else "N", value

    def _goes_on(self, run: list[Mark], mark: Mark) -> bool:
        _, end, last_role, _ = run[-1]
        start, _, role, _ = mark
        if role not in "NOS" or last_role == "O" or not _JOINER.fullmatch(self.folded, end, start):
            return False
        if role == "S" and is_hangul(self.folded[start]):
            # After a native numeral, 만 means "only".
            return self.folded[end - 1] in "일이삼사오육칠팔구십백천만억"
        if role == "S":
            return not self.folded[end:start].strip(" \xa0\r\n-")
        return add_up([part[2:] for part in (*run, mark)]) is not None

    def _follows_digit(self, start: int) -> bool:
        before = self.folded[max(0, start - 24) : start].rstrip().rstrip("십백천만百千万萬-")
        return before[-1:].isnumeric()

    def _stands_alone(self, scale: Mark) -> bool:
        start, _, _, size = scale
        after_article = self.folded[max(0, start - 3) : start].split()[-1:] == ["a"]
        is_han = "一" <= self.folded[start] <= "鿿"  # these are also parts of common words
        return (size <= 1000 and not is_han) or after_article or is_hangul(self.folded[start])

    def _is_korean_number(self, start: int, end: int, has_unit: bool) -> bool:
        """Korean numerals are also syllables of common words, and 이 alone means "this"."""
        if self.folded[start - 1 : start].isalnum() or self.folded[start:end] == "이":
            return False
        return has_unit or (end - start > 1 and bool(_KOREAN_END.match(self.folded, end)))


def add_up(parts: Sequence[tuple[str, Any]]) -> int | Decimal | None:
    """The number that counts and scale words (role S) spell, or None if there is no such one."""
    terms: list[Any] = []
    scales: dict[int, int] = {}
    for role, value in parts:
        if role == "S":
            counts = []
            is_simple = len(parts) == 2 and parts[0][0] == "N"  # "1,500 thousand"
            while terms and (is_simple or terms[-1] < max(value, 100)):
                counts.append(terms.pop())
            if value == 12 and terms and not counts:  # "four thousand dozen"
                counts.append(terms.pop())
            scales[len(terms)] = value
            if scales.get(len(terms) - 1) == value >= 1000:  # "ten million and five million"
                return None
            value *= sum(counts) if counts else 1
        # "Two hundred" has room for "five"; "twenty" has none for "thirty".
        if terms and (not value or not terms[-1] or terms[-1] % 10 ** len(str(int(value)))):
            return None
        if terms and terms[-1] < 100:
            return None
        terms.append(value)
    return sum(terms)


def longest(found: Iterable[Mention], size: int) -> list[Mention]:
    """The longest of overlapping mentions, in order. One with no reading only blocks others."""
    taken, kept = bytearray(size), []
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted((mention for mention in kept if mention.readings), key=lambda m: m.start)

"""Find where a label stands in a text, so that training needs values and no spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

import regex
from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from genie.normalize import NUMERIC, Conventions, Mention, Normaliser, kinds_of
from genie.rows import Label, label_text
from genie.text.words import Span, glue, overlap, word_spans

# Similarity, from 0 to 100, at which other words still count as the label. Inflection changes
# the end of a word, so words that start alike may differ more.
_SIMILAR, _SIMILAR_WITH_STEM = 78, 66
_MOST_WORDS = 12


class Aligner:
    """Searches one text: first for a label as it is, then for its value, then for its likeness."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = text
        self.normaliser = Normaliser(text, conventions)
        self._mentions: dict[str, list[Mention]] = {}

    def find(self, label: Label) -> list[Span]:
        """Every place where the label stands, in order, by the strictest search that finds any."""
        value = label_text(label)
        exact = self._exact(value)
        whole = [span for span in exact if glue(self.text, *span) < 2]
        if isinstance(label, str) and whole:
            return self._loosest(whole)
        found = self._by_value(value) or whole or self._spelt_out(value)
        return found or self._most_alike(value) or exact

    def inflections(self, value: str, known: list[Span]) -> list[Span]:
        """Other places where the value stands with another case or ending."""
        words = [_fold(word) for word in value.split()]

        def is_inflection(span: Span) -> bool:
            others = [_fold(word) for word in self.text[slice(*span)].split()]
            return len(others) == len(words) and all(
                Prefix.similarity(word, other) >= max(min(len(word), 3), len(word) - 2)
                for word, other in zip(words, others, strict=True)
            )

        found = list(known)
        alike = [span for span, _ in self._alike(value) if is_inflection(span)]
        for span in self._spelt_out(value) + alike:
            if not any(overlap(span, other) for other in found):
                found.append(span)
        return found[len(known) :]

    def _spelt_out(self, value: str) -> list[Span]:
        """Places with the label's words in any case, between any signs, and with its shortened
        words in full: `Alder and Co.` finds `ALDER & COMPANY`."""
        words = regex.findall(r"(\p{L}+|\p{N}+)(\.?)", value)
        if not 1 < len(words) <= _MOST_WORDS or not any(word.isalpha() for word, _ in words):
            return []
        pattern = r"[^\w&]{0,4}".join(_spellings(word, bool(stop)) for word, stop in words)
        spans = (m.span() for m in regex.finditer(rf"(?<!\w){pattern}(?!\w)", self.text, regex.I))
        return [self._with_signs(*span, value) for span in spans if self._borders.issuperset(span)]

    def _most_alike(self, value: str) -> list[Span]:
        alike = self._alike(value)
        return sorted(span for span, score in alike if score == alike[0][1])

    def _alike(self, value: str) -> list[tuple[Span, float]]:
        """Places that differ in case, accents, signs or a few letters, the likest first."""
        wanted = _fold(value)
        letters = sum(map(str.isalpha, wanted))
        if not wanted or (not letters and (len(wanted) < 6 or ("." in value and kinds_of(value)))):
            return []
        # One wrong digit makes another value, and so does one wrong letter in a short word.
        fuzzy = letters >= 4 and letters * 2 >= len(wanted) and not kinds_of(value)
        ranges = self._ranges(len(wanted), slack=len(wanted) // 2 if fuzzy else 0)
        offsets = self._offsets
        scored = process.extract(
            wanted,
            [self._letters[offsets[first] : offsets[stop]] for first, stop in ranges],
            scorer=fuzz.ratio,
            score_cutoff=_SIMILAR_WITH_STEM if fuzzy else 100,
            limit=None,
        )
        found = []
        taken: set[int] = set()
        for candidate, score, index in scored:
            first, stop = ranges[index]
            is_alike = score >= _SIMILAR or Prefix.similarity(wanted, candidate) >= 3
            if is_alike and taken.isdisjoint(range(first, stop)):
                taken.update(range(first, stop))
                span = self._with_signs(self.terms[first][0], self.terms[stop - 1][1], value)
                found.append((span, score))
        return found

    @cached_property
    def terms(self) -> list[Span]:
        """The words made of letters or digits."""
        return [span for span in self._words if self.text[span[0]].isalnum()]

    @cached_property
    def folded(self) -> list[str]:
        """Each term in small ASCII letters."""
        return [_fold(self.text[start:end]) for start, end in self.terms]

    @cached_property
    def _words(self) -> list[Span]:
        return list(word_spans(self.text))

    @cached_property
    def _borders(self) -> set[int]:
        return {offset for span in self._words for offset in span}

    @cached_property
    def _letters(self) -> str:
        return "".join(self.folded)

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.folded))]

    def _exact(self, value: str) -> list[Span]:
        pattern = r"\s+".join(map(regex.escape, value.split()))
        spans = (match.span() for match in regex.finditer(pattern, self.text) if match[0])
        return [span for span in spans if self._borders.issuperset(span)]

    def _loosest(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if glue(self.text, *span) == 0] or spans

    def _by_value(self, value: str) -> list[Span]:
        for kind in kinds_of(value):
            if kind not in self._mentions:
                self._mentions[kind] = self.normaliser.mentions(kind)
            for agrees in (_same, _part_of):
                spans = [
                    (mention.start, mention.end)
                    for mention in self._mentions[kind]
                    if any(agrees(reading, value, kind) for reading in mention.readings)
                ]
                if spans:
                    return spans
        return []

    def _ranges(self, length: int, slack: int) -> list[Span]:
        """Runs of terms with about so many letters."""
        offsets = self._offsets
        return [
            (first, stop)
            for first in range(len(self.terms))
            for stop in range(
                max(bisect_left(offsets, offsets[first] + length - slack), first + 1),
                bisect_right(offsets, offsets[first] + length + slack),
            )
        ]

    def _with_signs(self, start: int, end: int, value: str) -> Span:
        """Widen a span of terms by the brackets and stops that the value has at its ends."""
        for sign in reversed(_leading_signs(value)):
            start -= self.text[start - 1 : start] == sign and start - 1 in self._borders
        for sign in reversed(_leading_signs(reversed(value))):
            end += self.text[end : end + 1] == sign and end + 1 in self._borders
        return start, end


def _spellings(word: str, is_shortened: bool) -> str:
    if word.casefold() == "and":
        return "(?:and|&)"
    if word.isupper() and 1 < len(word) < 6:
        return r"[. ]{0,2}".join(word)
    if is_shortened and word.isalpha() and 1 < len(word) < 6:
        return r"\p{L}{0,3}".join(word) + r"\p{L}{0,9}"
    return word


def _leading_signs(characters: Iterable[str]) -> list[str]:
    signs = []
    for character in characters:
        if character.isalnum():
            break
        if not character.isspace():
            signs.append(character)
    return signs


def _fold(text: str) -> str:
    return "".join(filter(str.isalnum, anyascii("".join(filter(str.isalnum, text))).lower()))


def _same(reading: str, value: str, kind: str) -> bool:
    return Decimal(reading) == Decimal(value) if kind in NUMERIC else reading == value


def _part_of(reading: str, value: str, kind: str) -> bool:
    """The label says more than the text does: a date's year, or that a time is after noon."""
    if kind == "date":
        return reading.startswith("--") and value.endswith(reading[1:])
    return kind == "time" and reading[2:] == value[2:] and int(reading[:2]) + 12 == int(value[:2])

"""Find where a label stands in a text, so that training needs values and no spans."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

import regex
from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from genie.metrics.values import Saved, value_key
from genie.normalize import NUMERIC, Conventions, Normaliser, kinds_of
from genie.rows import Label, label_text
from genie.text.words import Span, glue, overlap, word_spans

# Similarity, from 0 to 100, at which other words still count as the label. Inflection changes
# the end of a word, so words that start alike may differ more.
_SIMILAR, _SIMILAR_WITH_STEM = 78, 66
_MOST_WORDS = 12
# A label with more letters than this is sought by its two ends.
_LONG = 60


class _Index:
    """Finds a run of tokens by its rarest one, so that many labels cost no more than their text."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.places = tokens, defaultdict[str, list[int]](list)
        for place, token in enumerate(tokens):
            self.places[token].append(place)

    def find(self, run: list[str]) -> list[Span]:
        if not run:
            return []
        rarest = min(range(len(run)), key=lambda at: len(self.places.get(run[at], ())))
        firsts = (place - rarest for place in self.places.get(run[rarest], ()) if place >= rarest)
        return [(at, at + len(run)) for at in firsts if self.tokens[at : at + len(run)] == run]


class Aligner:
    """Searches one text: first for a label as it is, then for its value, then for its likeness."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = text
        self.normaliser = Normaliser(text, conventions)
        self._values: dict[str, dict[object, list[Span]]] = {}

    def find(self, label: Label) -> list[Span]:
        """Every place where the label stands, in order, by the strictest search that finds any."""
        value = label_text(label)
        exact = self._exact(value)
        whole = [span for span in exact if glue(self.text, *span) < 2]
        if isinstance(label, str) and whole:
            return self._loosest(whole)
        found = self._by_value(label) or whole or self._spelt_out(value)
        return found or self._most_alike(value) or exact

    def find_all(self, label: Label) -> list[Span]:
        """The places by its words and by its value together. A table writes 3, and then 3.00."""
        value = label_text(label)
        spans = self._exact(value) if is_typed(label) else self._in_any_case(value)
        found = {start: end for start, end in spans if glue(self.text, start, end) < 2}
        return sorted((found | dict(self._by_value(label))).items())

    def values(self, kind: str) -> dict[object, list[Span]]:
        """The places of each value of a kind."""
        if kind not in self._values:
            index = self._values[kind] = defaultdict(list)
            for mention in self.normaliser.mentions(kind):
                for reading in mention.readings:
                    index[_key(reading)].append((mention.start, mention.end))
        return self._values[kind]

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
        if len(wanted) > _LONG:
            return self._alike_by_ends(value, wanted)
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

    def _alike_by_ends(self, value: str, wanted: str) -> list[tuple[Span, float]]:
        """Trying every run of words against a long label would take its length squared."""
        words, offsets = folded_terms(value), self._offsets
        heads, tails = (
            [span for span, _ in self._alike(" ".join(end))] for end in _ends(words, _LONG // 2)
        )
        found = []
        for start, _ in heads[:_MOST_WORDS]:
            first = bisect_left(self.terms, (start, 0))
            stops = [bisect_left(self.terms, (end, 0)) for _, end in tails]
            stops.append(min(bisect_left(offsets, offsets[first] + len(wanted)), len(self.terms)))
            score, stop = max(
                (fuzz.ratio(wanted, self._letters[offsets[first] : offsets[stop]]), stop)
                for stop in stops
                if offsets[stop] - offsets[first] < 2 * len(wanted) + _LONG
            )
            if score >= _SIMILAR:
                found.append((self._with_signs(start, self.terms[stop - 1][1], value), score))
        return sorted(found, key=lambda one: -one[1])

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
        return _printed(self.text)

    @cached_property
    def _borders(self) -> set[int]:
        return {offset for span in self._words for offset in span}

    @cached_property
    def _letters(self) -> str:
        return "".join(self.folded)

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.folded))]

    @cached_property
    def _word_index(self) -> _Index:
        return _Index([self.text[start:end] for start, end in self._words])

    @cached_property
    def _term_index(self) -> _Index:
        return _Index(self.folded)

    @cached_property
    def _figures(self) -> dict[Decimal, list[Span]]:
        """Figures that are no value by themselves: the 006916 of a code, the 3.00 of 3.00SR."""
        figures = defaultdict(list)
        for match in regex.finditer(r"[0-9]+(?:\.[0-9]+)?", self.text):
            if glue(self.text, *match.span()) < 2:
                figures[Decimal(match[0])].append(match.span())
        return figures

    def _exact(self, value: str) -> list[Span]:
        runs = self._word_index.find([value[start:end] for start, end in _printed(value)])
        spans = ((self._words[first][0], self._words[stop - 1][1]) for first, stop in runs)
        return [span for span in spans if self.text[slice(*span)].split() == value.split()]

    def _in_any_case(self, value: str) -> list[Span]:
        return [
            self._with_signs(self.terms[first][0], self.terms[stop - 1][1], value)
            for first, stop in self._term_index.find(folded_terms(value))
        ] or self._exact(value)

    def _loosest(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if glue(self.text, *span) == 0] or spans

    def _by_value(self, label: Label) -> list[Span]:
        spans: set[Span] = set()
        for value in readings(label):
            kinds = kinds_of(value)
            tries = (
                self.values(kind).get(key)
                for kind in kinds
                for key in (_key(value), _shortened(value, kind))
            )
            spans.update(next(filter(None, tries), ()))
            if kinds == NUMERIC and not spans:
                spans.update(self._figures.get(Decimal(value), ()))
        return sorted(spans)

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


def _printed(text: str) -> list[Span]:
    return [span for span in word_spans(text) if not text[span[0]].isspace()]


def folded_terms(value: str) -> list[str]:
    return [_fold(value[start:end]) for start, end in word_spans(value) if value[start].isalnum()]


def _ends(words: list[str], letters: int) -> tuple[list[str], list[str]]:
    """The first words and the last, of about so many letters each."""
    head, tail = (
        max(bisect_right(list(accumulate(map(len, order))), letters), 1)
        for order in (words, words[::-1])
    )
    return [w[:_LONG] for w in words[:head]], [w[:_LONG] for w in words[-tail:]]


def readings(label: Label) -> Sequence[str]:
    """The values that a label may stand for. One such as 5/6/2026, from a CSV, has two."""
    return label.values if isinstance(label, Saved) else [label_text(label)]


def is_typed(label: Label) -> bool:
    return bool(kinds_of(readings(label)[0]))


def _key(value: str) -> object:
    key = value_key(value)
    return value if key is None else key


def _shortened(value: str, kind: str) -> object:
    """A label may say more than the text does: a date's year, or that a time is after noon."""
    if kind == "date":
        return f"-{value[4:]}"
    return _key(f"{int(value[:2]) - 12:02}{value[2:]}") if kind == "time" else None

"""The terms that a fraction or any other composed number is made of.

The roles, as letters:

    N  cardinal    S  scale word    G  figure     Q  denominator    I  "a"       F  "of"
    A  "and"       W  "con"         V  "over"     R  "out of"       K  "분의"     L  "/"
    M  minus       P  "point"       X  any other word               Y  any other sign
"""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from genie.normalize import figures
from genie.normalize.conventions import Context
from genie.normalize.masking import add_up
from genie.normalize.phrases import Entry, Phrases, fold
from genie.normalize.vocabulary import entries

_WORDS = {
    "en": {"I": "a|an", "F": "of", "A": "and|&", "V": "over|divided by", "R": "out of"}
    | {"M": "minus|negative"},
    "es": {"F": "de", "A": "y|enteros|entero|enteros y", "W": "con", "M": "menos"}
    | {"V": "sobre|dividido por|dividido entre|de cada"},
    "de": {"A": "und", "M": "minus"},
    "fr": {"F": "de", "A": "et", "R": "sur", "M": "moins"},
    "pl": {"A": "i", "M": "minus"},
    "ru": {"A": "и|целых|целая", "M": "минус"},
    "ko": {"A": "과|와", "K": "분의", "M": "마이너스|음수"},
}
# The denominators that are no ordinals. The rest are those of unicode-rbnf, or made by suffix.
_IRREGULAR = {
    "en": {1: "firsts", 2: "half|halves|seconds", 4: "quarter|quarters"},
    "es": {
        2: "medio|media|medios|mitad",
        3: "tercio|tercios",
        100: "centésimo|centésima|centésimos|centésimas",
    },
    "de": {2: "halb|halbe|halben|halber|Hälfte", 3: "Drittel", 7: "Siebtel", 8: "Achtel"},
    "fr": {2: "demi|demie|demis|moitié", 3: "tiers", 4: "quart|quarts", 100: "centième|centièmes"},
    "pl": {2: "pół|połowa|druga", 3: "trzecia|trzecie", 4: "ćwierć|czwarta|czwarte"},
    "ru": {2: "половина|вторая", 3: "треть|трети", 4: "четверть|четверти"},
    "ko": {2: "반|절반"},
}
# Scale words that are other words too, or vague with no count before them.
_LOOSE_SCALES = {
    10: "decenas",
    12: "다스",
    100: "hundreds|cientos|centenas|centenares",
    10**3: "k|thou|thousands|millares",
    10**5: "lac|lacs",
    10**6: "mill",
    10**9: "bil",
    10**12: "tril|trillions",
    10**15: "quadrillion",
}
_SUFFIXED = re.compile(r"(\w+?)(?:av[oa]s?|esim[oa]s?|ths?|s?tel)")
_TOKEN = re.compile(r"[A-Z]_*|(?:(?<![\w.,])[.,])?\d+(?:[.,'\xa0]\d+)*|[^\W\d_A-Z]+|[^\w\s]")
_MAX_WORD = 40
_TENS = [("N", tens) for tens in range(20, 100, 10)]


class Term(NamedTuple):
    start: int
    end: int
    role: str
    value: Any = None


def terms(folded: str, context: Context) -> list[Term]:
    """A short text as terms. A hyphen between two words is dropped."""
    mask, meanings = folded, {}
    for start, end, role, meaning in _table(context.languages).find(folded):
        mask = mask[:start] + role.ljust(end - start, "_") + mask[end:]
        meanings[start] = meaning
    found: list[Term] = []
    for token in _TOKEN.finditer(mask):
        word, span = token[0], token.span()
        if token.start() in meanings:
            found.append(Term(*span, word[0], meanings[token.start()]))
        elif word[-1].isdecimal():
            value = figure_value(word, context)
            found.append(Term(*span, "Y" if value is None else "G", value))
        elif unicodedata.decomposition(word[0]).startswith("<fraction>") and len(word) == 1:
            top, bottom = unicodedata.normalize("NFKD", word).split("⁄")
            parts = zip("GVG", (int(top), None, int(bottom or 0)), strict=True)
            found += [Term(*span, role, value) for role, value in parts]
        elif word.isalpha():
            below = _denominator(word, context.languages)
            whole = _compound(word, context.languages) if len(word) > 5 and not below else None
            found.append(Term(*span, "Q" if below else "N" if whole else "X", below or whole))
        elif word != "-":
            found.append(Term(*span, "L" if word in "/⁄" else "Y"))
        elif not found or found[-1].role in "KY":
            found.append(Term(*span, "M"))
        elif found[-1].role in "GM" and not re.match(r"-\d+[/⁄]", mask[token.start() :]):
            found.append(Term(*span, "Y"))
    return found


def figure_value(figure: str, context: Context) -> Fraction | None:
    """A figure's value, if it has only one in this document."""
    values = figures.read_figure(figure)
    if len(values) == 2 and (mark := figures.decimal_mark(context, figure, None, False)):
        values = [values[mark == figure[-4]]]
    return Fraction(values[0]) if len(values) == 1 else None


def is_denominator(word: str, languages: tuple[str, ...]) -> bool:
    known = any(role == "Q" for *_, role, _ in _table(languages).find(word))
    return known or _denominator(word, languages) is not None


@cache
def _table(languages: tuple[str, ...]) -> Phrases:
    points = [(word, "P", None) for word in figures.POINTS.split("|")]
    return Phrases([*(entry for language in languages for entry in _entries(language)), *points])


def _entries(language: str) -> Iterator[Entry]:
    for role, words in _WORDS.get(language, {}).items():
        yield from ((word, role, 1) for word in words.split("|"))
    for value, words in _IRREGULAR.get(language, {}).items():
        yield from ((word, "Q", value) for word in words.split("|"))
    for phrase, role, value in entries(language):
        if role in "NS":
            yield phrase, role, value
        elif role == "O" and language != "de" and (language != "en" or "-" not in phrase):
            yield phrase, "Q", value
    for value, words in _LOOSE_SCALES.items():
        yield from ((word, "S", value) for word in words.split("|"))


@cache
def _stems(languages: tuple[str, ...]) -> dict[str, tuple[str, int]]:
    """Number words as they are written inside a longer one, which may drop their last vowel."""
    known = [(fold(p), (r, v)) for name in languages for p, r, v in entries(name) if r in "NS"]
    clipped = {word[:-1]: term for word, term in known if word[-1] in "aeo" and len(word) > 3}
    return clipped | dict(known)


def _denominator(word: str, languages: tuple[str, ...]) -> int | None:
    """The value of "veinticincoavos", "dosmilésimas", "millionths" or "Hundertstel"."""
    match = None if word.startswith("centavo") else _SUFFIXED.fullmatch(word[:_MAX_WORD])
    value = _compound(match[1], languages) if match else None
    return value if value and value > 2 else None


def _compound(word: str, languages: tuple[str, ...]) -> int | None:
    """The value of number words that are written as one: "dosmil", "treintaiuno"."""
    stems, rest = _stems(languages), word
    parts: list[tuple[str, int]] = []
    while rest and len(word) <= _MAX_WORD:
        if not (size := next((n for n in range(len(rest), 0, -1) if rest[:n] in stems), 0)):
            return None
        role, value = stems[rest[:size]]
        if parts and parts[-1] in _TENS and role == "N" and value < 10:
            value += parts.pop()[1]
        parts.append((role, value))
        rest = re.sub("^[yi](?=.)", "", rest[size:])
    total = add_up(parts)
    return int(total) if total else None

"""What became of each gold and predicted value. Every score is a count of these."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from rapidfuzz.fuzz import WRatio, ratio
from rapidfuzz.utils import default_process

from genie.metrics.matching import Match, pair_up, text_key, value_key
from genie.normalize import Normaliser, kinds_of
from genie.result import Evidence
from genie.rows import Label, Row, label_text
from genie.text.words import Span

Kind = Literal["correct", "missed", "invented", "wrong span", "wrong form"]
ERROR_KINDS: dict[Kind, str] = {
    "missed": "a gold value with no answer",
    "invented": "an answer with no gold value",
    "wrong span": "an answer from the wrong words, or too few or too many",
    "wrong form": "the right words, written in another form",
}

_ALIKE = 60  # of 100: above this, two spellings are taken to be of the same thing
_MAX_COMPARISONS = 10_000  # for one list; past this its errors are counted but not paired


@dataclass(frozen=True)
class Verdict:
    """One gold value, one predicted value, or the two together.

    in_text: the gold value (failing that, the predicted one) could be copied from the text.
    gold_span, span: for an error, the words behind the gold value and behind the prediction,
        where they can be found.
    """

    kind: Kind
    gold: str | None
    predicted: str | None
    in_text: bool
    gold_span: Span | None = None
    span: Span | None = None


def judge(
    row: Row, name: str, predicted: Sequence[Label], evidence: Sequence[Evidence], match: Match
) -> list[Verdict]:
    """The verdicts on one field of one document."""
    gold, text = row.fields[name], row.text
    quotes = {e.value: (e.start, e.end) for e in evidence if e.start is not None and e.end}

    def source(label: Label) -> Span | None:
        return locate(label, text, "loose") or next(iter(sources(label, text)), None)

    def verdict(wanted: Label | None, given: Label | None, *, right: bool = False) -> Verdict:
        labels = [label for label in (wanted, given) if label is not None]
        in_text = locate(labels[0], text, match) is not None
        texts = [None if label is None else label_text(label) for label in (wanted, given)]
        if right:
            return Verdict("correct", texts[0], texts[1], in_text)
        gold_span = None if wanted is None else source(wanted)
        span = None if given is None else quotes.get(texts[1]) or source(given)
        if wanted is None or given is None:
            kind: Kind = "invented" if wanted is None else "missed"
        else:
            same = _same_words(wanted, given, text, gold_span, span)
            kind = "wrong form" if same else "wrong span"
        return Verdict(kind, texts[0], texts[1], in_text, gold_span, span)

    found = pair_up(gold, predicted, match)
    unfound = sorted(set(range(len(gold))) - set(found))
    unused = sorted(set(range(len(predicted))) - set(found.values()))
    pairs = found | dict(_pair_errors(gold, predicted, unfound, unused))
    return [
        *(
            verdict(label, predicted[pairs[g]] if g in pairs else None, right=g in found)
            for g, label in enumerate(gold)
        ),
        *(verdict(None, predicted[p]) for p in sorted(set(unused) - set(pairs.values()))),
    ]


def _pair_errors(
    gold: Sequence[Label], predicted: Sequence[Label], unfound: list[int], unused: list[int]
) -> Iterator[tuple[int, int]]:
    """Which wrong answer was an attempt at which gold value: the likest pairs first."""
    if len(gold) == len(predicted) == len(unfound) == 1:
        yield 0, 0
        return
    if len(unfound) * len(unused) > _MAX_COMPARISONS:
        return
    likeness = [
        (WRatio(label_text(gold[g]), label_text(predicted[p]), processor=default_process), g, p)
        for g in unfound
        for p in unused
    ]
    free_gold, free_predicted = set(unfound), set(unused)
    for score, g, p in sorted(likeness, key=lambda pair: -pair[0]):
        if score >= _ALIKE and g in free_gold and p in free_predicted:
            free_gold.remove(g)
            free_predicted.remove(p)
            yield g, p


def _same_words(
    gold: Label, predicted: Label, text: str, gold_span: Span | None, span: Span | None
) -> bool:
    """Whether a wrong answer came from the gold value's words. Labels carry no spans to tell."""
    wanted, value = text_key(gold, "loose"), value_key(gold)
    quote = text[span[0] : span[1]] if span else predicted
    spellings = {text_key(predicted, "loose"), text_key(quote, "loose")}
    if wanted in spellings or (value is not None and value == value_key(predicted)):
        return True
    if span and gold_span:
        return any(span[0] <= start and end <= span[1] for start, end in sources(gold, text))
    if kinds_of(label_text(gold)):  # any two dates look alike, so spelling says nothing
        return span is None or not sources(predicted, label_text(quote))
    return any(ratio(wanted, spelling) >= _ALIKE for spelling in spellings)


def locate(label: Label, text: str, match: Match) -> Span | None:
    """The first place where copying would give the value under the matching rule."""
    value = label_text(label)
    start = text.find(value)
    if start >= 0 and _stands_alone(text, start, start + len(value)):
        return start, start + len(value)
    for found in _pattern(label, match).finditer(text):
        if found[0] and _stands_alone(text, *found.span()):
            return found.span()
    return None


def sources(label: Label, text: str) -> list[Span]:
    """The places that the normalisers can read as this date, time, number or duration."""
    value = label_text(label)
    kinds = kinds_of(value)
    return _readings(text, kinds[0]).get(_identity(value), []) if kinds else []


@lru_cache(maxsize=4)  # one document's kinds, for all of its fields
def _readings(text: str, kind: str) -> dict[Hashable, list[Span]]:
    places: dict[Hashable, list[Span]] = {}
    for mention in Normaliser(text).mentions(kind):
        for reading in mention.readings:
            places.setdefault(_identity(reading), []).append((mention.start, mention.end))
    return places


def _identity(value: str) -> Hashable:
    number = value_key(value)
    return value if number is None else number


def _pattern(label: Label, match: Match) -> re.Pattern[str]:
    value = label_text(label)
    if isinstance(label, Decimal):
        whole, _, decimals = value.partition(".")
        decimals = decimals.rstrip("0")
        return re.compile(rf"{whole}\.{decimals}0*" if decimals else rf"{whole}(?:\.0+)?")
    if match == "loose":
        return re.compile(r"\s*+".join(map(re.escape, "".join(value.split()))), re.IGNORECASE)
    if match == "upper":
        words = value.replace("_", " ").replace(":", " ").split()
        return re.compile(r"[\s_:]++".join(map(re.escape, words)), re.IGNORECASE)
    return re.compile(r"\s++".join(map(re.escape, value.split())))


def _stands_alone(text: str, start: int, end: int) -> bool:
    borders = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
    return not any(len(pair) == 2 and _one_word(*pair) for pair in borders)


def _one_word(left: str, right: str) -> bool:
    """Scripts without letter case are let off, since most do not space their words or endings."""
    cased = left.lower() != left.upper() and right.lower() != right.upper()
    return cased or (left.isdigit() and right.isdigit())

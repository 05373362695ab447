"""What became of each gold and predicted value. Every score is a count of these."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from rapidfuzz.fuzz import WRatio, ratio
from rapidfuzz.utils import default_process

from genie.metrics.matching import Match, Rule, pair_up, text_key
from genie.metrics.values import Saved, is_text, value_key
from genie.normalize import Normaliser, kinds_of
from genie.result import Evidence
from genie.rows import Label, label_text
from genie.text.words import Span

Kind = Literal["correct", "missed", "invented", "wrong span", "wrong form", "wrong choice"]
ERROR_KINDS: dict[Kind, str] = {
    "missed": "a gold value with no answer",
    "invented": "an answer with no gold value",
    "wrong span": "an answer from the wrong words, or too few or too many",
    "wrong form": "the right words, written in another form",
    "wrong choice": "another of the field's options",
}

_ONE_FIGURE = re.compile(r"\d[.,:'’]\d")
_ALIKE = 60  # of 100: above this, two spellings are taken to be of the same thing
_MAX_COMPARISONS = 10_000  # for one list; past this its errors are counted but not paired


@dataclass(frozen=True)
class Verdict:
    """One gold value, one predicted value, or the two together.

    in_text: the gold value (failing that, the predicted one) could be copied from the text.
    gold_span, span: for an error, the words behind the gold value and behind the prediction,
        where they can be found.
    by_value: it is right only because a spreadsheet's form of the label was read by value.
    """

    kind: Kind
    gold: str | None
    predicted: str | None
    in_text: bool
    gold_span: Span | None = None
    span: Span | None = None
    by_value: bool = False


@dataclass(frozen=True)
class Judge:
    """Gives the verdicts on one document. chosen: the field is known to have fixed options."""

    text: str
    rule: Rule
    chosen: bool = False

    def values(
        self, gold: Sequence[Label], predicted: Sequence[Label], evidence: Sequence[Evidence]
    ) -> list[Verdict]:
        found = pair_up(gold, predicted, self.rule)
        unfound = sorted(set(range(len(gold))) - set(found))
        unused = sorted(set(range(len(predicted))) - set(found.values()))
        pairs = found | dict(_pair_errors(gold, predicted, unfound, unused))
        entries = {entry.value: entry for entry in evidence if isinstance(entry, Evidence)}
        sides: list[tuple[Label | None, Label | None, bool]] = [
            *(
                (one, predicted[pairs[g]] if g in pairs else None, g in found)
                for g, one in enumerate(gold)
            ),
            *((None, predicted[p], False) for p in sorted(set(unused) - set(pairs.values()))),
        ]
        return [self.one(*own, entries.get(_text(own[1]))) for own in sides]

    def one(
        self, wanted: Label | None, given: Label | None, right: bool, entry: Evidence | None
    ) -> Verdict:
        """At least one of the two is there. entry: the evidence of `given`."""
        match, texts = self.rule.match, (_text(wanted), _text(given))
        first = next(label for label in (wanted, given) if label is not None)
        in_text = locate(first, self.text, match) is not None
        if right:
            respelt = given is not None and text_key(first, match) != text_key(given, match)
            return Verdict(
                "correct", *texts, in_text, by_value=respelt and isinstance(first, Saved)
            )
        quote = (
            (entry.start, entry.end) if entry and entry.start is not None and entry.end else None
        )
        gold_span, span = self._source(wanted), quote or self._source(given)
        if wanted is None or given is None:
            kind: Kind = "invented" if wanted is None else "missed"
        elif self.chosen or (entry and entry.method == "chosen"):
            alike = text_key(wanted, "loose") == text_key(given, "loose")
            kind, gold_span, span = "wrong form" if alike else "wrong choice", None, quote
        elif _same_words(wanted, given, self.text, gold_span, span):
            kind = "wrong form"
        else:
            # Where neither is in the text, no words were taken for others.
            is_placed = gold_span or span or kinds_of(_normal(wanted))
            kind = "wrong span" if is_placed else "wrong choice"
        return Verdict(kind, *texts, in_text, gold_span, span)

    def _source(self, label: Label | None) -> Span | None:
        if label is None:
            return None
        return (
            locate(label, self.text, "strict")
            or next(iter(sources(label, self.text)), None)
            or locate(label, self.text, "loose")
        )


def _text(label: Label | None) -> str | None:
    return None if label is None else label_text(label)


def _normal(label: Label) -> str:
    """A spreadsheet's label in normal form, if that is settled, and any other as it is."""
    return (
        label.values[0]
        if isinstance(label, Saved) and len(label.values) == 1
        else label_text(label)
    )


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
    if kinds_of(_normal(gold)):  # any two dates look alike, so spelling says nothing
        return not (sources(predicted, label_text(quote)) if span else kinds_of(_normal(predicted)))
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
    value = _normal(label)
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
    if not is_text(label) and isinstance(number := value_key(label), Decimal):
        whole, _, decimals = label_text(number).partition(".")
        decimals = decimals.rstrip("0")
        return re.compile(rf"{whole}\.{decimals}0*" if decimals else rf"{whole}(?:\.0+)?")
    if match in ("loose", "value"):
        return re.compile(r"\s*".join(map(re.escape, "".join(value.split()))), re.IGNORECASE)
    if match == "upper":
        words = value.replace("_", " ").replace(":", " ").split()
        return re.compile(r"[\s_:]+".join(map(re.escape, words)), re.IGNORECASE)
    return re.compile(r"\s+".join(map(re.escape, value.split())))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not "50" in "12.50", nor "Ann" in "Anna"."""
    around = (text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2])
    if any(map(_ONE_FIGURE.fullmatch, around)):
        return False
    borders = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
    return not any(len(pair) == 2 and _one_word(*pair) for pair in borders)


def _one_word(left: str, right: str) -> bool:
    """Scripts without letter case are let off, since most do not space their words or endings."""
    cased = left.lower() != left.upper() and right.lower() != right.upper()
    return cased or (left.isdigit() and right.isdigit())

"""From a quote to the whole value that it points at."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import partial

from genie.errors import OptionError
from genie.text.forms import dates, durations, numbers, times
from genie.text.forms.conventions import Conventions
from genie.text.forms.document import Document
from genie.text.forms.labels import label_kinds
from genie.text.forms.page import Mention, Page
from genie.text.forms.phrases import fold, pattern
from genie.text.forms.vocabulary import LANGUAGES, function_words

KINDS = ("date", "time", "number", "amount", "duration")

_FINDERS = {
    "date": (dates.ROLES, dates.find_dates),
    "time": (times.ROLES, times.find_times),
    "number": (numbers.ROLES, numbers.find_numbers),
    "amount": (numbers.ROLES, partial(numbers.find_numbers, money=True)),
    "duration": (numbers.ROLES, durations.find_durations),
}
_NUMERIC = ("number", "amount")
# Longer than any one value, so that a window around a quote holds the whole of it.
_MARGIN = 200
_LINK = r"~ (?:[-–&/]|\b(?:to|or|and|through|till?|until|bis|und|au?|al|et|y|o|do|i|и|по|до)\b) ~"
_RANGE_BEFORE = pattern(rf"(?:\d(?:st|nd|rd|th|\.)?|[NO]_*) {_LINK} (?:the\s)? \Z")
_RANGE_AFTER = pattern(rf"{_LINK} (?:the\s)? (?:\d\d?(?![\d:.]|~[ap]\.?m)|[NO])")
_SHIFTED = pattern(
    r"(?:D_*|W_*) '? \s ~ (?:after|before|from|following|prior\sto|of) \s [a-z\s]* \Z"
)


class Normaliser:
    """Reads the values of one document, by the conventions given or else by its own."""

    def __init__(self, text: str, conventions: Conventions = Conventions()) -> None:  # noqa: B008
        self._text = text
        self._document = Document(text, conventions)

    def mentions(self, kind: str) -> list[Mention]:
        """Every value of a kind in the document, in order."""
        return self._find(self._text, kind)[1]

    def read(self, start: int, end: int, kind: str) -> Mention | None:
        """The whole value that the quote `text[start:end]` holds or is part of.

        None if there is none, or several different ones, or it cannot be read with certainty.
        """
        base = max(0, start - _MARGIN)
        page, found = self._find(self._text[base : end + _MARGIN], kind)
        start, end = start - base, min(end - base, len(page.text))
        touched = [m for m in found if m.start < end and start < m.end and start < end]
        mention = self._only(page, start, end, kind, touched)
        return mention and replace(mention, start=mention.start + base, end=mention.end + base)

    def auto(self, label: str, start: int, end: int) -> tuple[str, Mention] | None:
        """The kind and the value, where the label and the quote both say that it is one."""
        found = [(kind, m) for kind in label_kinds(label) if (m := self.read(start, end, kind))]
        for kind, mention in found:
            # A label that asks for a date and a time must not lose either.
            rivals = [m for other, m in found if {kind, other} == {"date", "time"}]
            if not rivals and self._is_all(start, end, kind, mention):
                return kind, mention
        return None

    def _find(self, text: str, kind: str) -> tuple[Page, list[Mention]]:
        if kind not in KINDS:
            raise OptionError(f'unknown kind "{kind}". The kinds are {", ".join(KINDS)}.')
        roles, find = _FINDERS[kind]
        page = Page(text, self._document.languages, roles)
        return page, find(page, self._document)  # type: ignore[operator]

    def _only(
        self, page: Page, start: int, end: int, kind: str, touched: list[Mention]
    ) -> Mention | None:
        if len({_identity(mention, kind) for mention in touched}) != 1:
            return self._bare(page, start, end, kind, bool(touched))
        mention = min(touched, key=lambda mention: page.mask[mention.start] == "N")
        before = page.mask[max(start, mention.start - 60) : mention.start]
        if kind in _NUMERIC:
            return mention
        if _RANGE_BEFORE.search(before) or (kind == "date" and _SHIFTED.search(before)):
            return None
        return None if _RANGE_AFTER.match(page.mask, mention.end, end) else mention

    def _bare(self, page: Page, start: int, end: int, kind: str, several: bool) -> Mention | None:
        """A value that only the quote's own bounds and the kind asked for make out."""
        figure = re.fullmatch(r"\D*?(\d(?:[\d/ .,]{0,40}\d)?)\D*", page.mask[start:end][:80])
        if not figure or end - start > 80 or re.search("[MNOW]", figure[0]):
            return None
        start, end = start + figure.start(1), start + figure.end(1)
        before, after = page.folded[max(0, start - 2) : start], page.folded[end : end + 2]
        readings: tuple[str, ...] = ()
        if kind in _NUMERIC and several:
            spaced = numbers.spaced_figure(figure[1])
            whole = not re.search(r"\d[.,]?$|-$", before) and not re.match(r"[.,]?\d", after)
            readings = (spaced,) if spaced and whole else ()
        elif kind in _NUMERIC and re.fullmatch(r"\d{4}", figure[1]):
            in_date = not before[-1:].isdecimal() and not after[:1].isdecimal()
            readings = (figure[1],) if in_date and figure[1][0] != "0" else ()
        elif kind == "date" and not several and not re.search(r"\d[.,/-]?$", before):
            whole = not re.match(r"[.,/-]?\d", after)
            readings = dates.bare_date(figure[1], self._document) if whole else ()
        return Mention(start, end, readings) if readings else None

    def _is_all(self, start: int, end: int, kind: str, mention: Mention) -> bool:
        """Whether the quote is the value and little else."""
        rest = f"{self._text[start : mention.start]} {self._text[mention.end : end]}"
        rest = fold(rest.replace(mention.unit or " ", " ", 1))
        if kind in _NUMERIC:
            around = fold(self._text[max(0, mention.start - 2) : mention.end])
            if kind == "amount" and self.read(start, end, "duration"):
                return False
            if re.search(r"\d", rest) or re.search(r"(?<![\d.,'\s])\s?0\d|^\s*0\d|\w-\d", around):
                return False
        if kind in ("date", "time"):  # either is often quoted with the other
            other = self.read(start, end, "time" if kind == "date" else "date")
            if other and (other.end <= mention.start or mention.end <= other.start):
                rest = rest.replace(fold(self._text[other.start : other.end]), " ", 1)
        common = function_words(LANGUAGES)
        return sum(word not in common for word in re.findall(r"\w+", rest)) <= 1


def _identity(mention: Mention, kind: str) -> tuple[object, ...]:
    return tuple(map(Decimal, mention.readings)) if kind in _NUMERIC else mention.readings


def kinds_of(value: str) -> tuple[str, ...]:
    """The kinds whose canonical form a string has."""
    if re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", value):
        return _NUMERIC
    if re.fullmatch(r"(?:[01][0-9]|2[0-3])(?::[0-5][0-9]){1,2}", value):
        return ("time",)
    if parts := re.fullmatch(r"(?:([0-9]{4})|-)-([0-9]{2})(?:-([0-9]{2}))?", value):
        year, month, day = (None if part is None else int(part) for part in parts.groups())
        return ("date",) if dates.iso(year, month or 0, day) else ()
    if len(value) < _MARGIN and re.match(r"[0-9.]+ \w", value):
        found = Normaliser(value, Conventions("en")).mentions("duration")
        # "2 year" names a duration as plainly as "2 years" does.
        if found and (found[0].start, found[0].end) == (0, len(value)):
            return ("duration",)
    return ()

"""From a quote to the whole value that it points at."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial

from genie.errors import OptionError
from genie.normalize import dates, durations, figures, numbers, plausibility, times
from genie.normalize.conventions import Context, Conventions
from genie.normalize.date_parts import YEAR, iso
from genie.normalize.labels import label_kinds
from genie.normalize.masking import Mention, View
from genie.normalize.modifiers import Quote
from genie.normalize.phrases import fold
from genie.normalize.quoted_dates import quoted_date, read_date
from genie.normalize.quoted_numbers import read_number
from genie.normalize.vocabulary import LANGUAGES, function_words

KINDS = ("date", "time", "number", "amount", "duration")

_FINDERS: dict[str, tuple[str, Callable[[View, Context], list[Mention]]]] = {
    "date": (dates.ROLES, dates.find_dates),
    "time": (times.ROLES, times.find_times),
    "number": (numbers.ROLES, numbers.find_numbers),
    "amount": (numbers.ROLES, partial(numbers.find_numbers, money=True)),
    "duration": (durations.ROLES, durations.find_durations),
}
NUMERIC = ("number", "amount")
# Longer than any one value, so that a window around a quote holds the whole of it.
_MARGIN = 200
_FIGURE = re.compile(r"\d|[NOSF]_*")
_SHARE_OF = re.compile(r"\s(?:of|de)\s(?:C_*\s?)?[\dN]")
_ZONE = re.compile(r"(?:[+-]\d\d:?\d\d|(?:utc|gmt)\s?[+-]\d\d?)\b")
_BARE = re.compile(r"(?P<lead>\D*?)(?P<figure>\d(?:[\d/ .,]{0,40}\d)?)(?P<tail>\D*)")


class Normaliser:
    """Reads the values of one document, by the conventions given or else by its own."""

    def __init__(self, text: str, conventions: Conventions = Conventions()) -> None:  # noqa: B008
        self.text = text
        self.conventions = conventions
        self._context = Context(text, conventions)
        self._by_locale: dict[str, Normaliser] = {}

    def mentions(self, kind: str) -> list[Mention]:
        """Every value of a kind in the document, in order."""
        return self._find(self.text, kind)[1]

    def read(self, start: int, end: int, kind: str) -> Mention | None:
        """The whole value that the quote `text[start:end]` holds or is part of.

        None if there is none, or several different ones, or it cannot be read with certainty.
        """
        return self._read(start, end, kind, is_typed=True)

    def _read(self, start: int, end: int, kind: str, is_typed: bool) -> Mention | None:
        """is_typed: the kind is certain, so the quote may be read in ways that presume it."""
        base = max(0, start - _MARGIN)
        view, found = self._find(self.text[base : end + _MARGIN], kind)
        start, end = start - base, min(end - base, len(view.text))
        touched = [m for m in found if m.start < end and start < m.end and start < end]
        mention = self._only(view, start, end, kind, list(touched))
        if is_typed and start < end and not (mention and _covers(mention, start, end)):
            quoted = self._quoted(view, start, end, kind, touched)
            # It must account for all that the search found in the quote.
            if quoted and all(_covers(quoted, one.start, one.end) for one in touched):
                mention = (
                    mention if mention and _covers(mention, quoted.start, quoted.end) else quoted
                )
        if not mention or Quote(view, start, end, mention).is_altered(kind, self._context):
            return None
        return replace(mention, start=mention.start + base, end=mention.end + base)

    def read_or_assume(self, start: int, end: int, kind: str, locale: str | None) -> Mention | None:
        """As `read`, but a value that the document leaves open is read as `locale` writes."""
        mention = self.read(start, end, kind)
        if not (locale and mention and len(mention.readings) > 1):
            return mention
        if locale not in self._by_locale:
            conventions = replace(self.conventions, locale=locale)
            self._by_locale[locale] = Normaliser(self.text, conventions)
        return self._by_locale[locale].read(start, end, kind)

    def is_plausible(self, start: int, end: int, kind: str) -> bool:
        """Whether a quote is read as this kind, or may be of it though it cannot be read.

        A range and "on delivery" may be dates. "571.04" is no date, and "20%" no amount.
        """
        mention = self.read(start, end, kind)
        if mention and kind != "amount":
            return True
        quote = self.text[start:end]
        for other in self._rivals(start, end, kind):
            if mention and _covers(other, mention.start, mention.end):
                mention = None
            first, last = max(other.start - start, 0), min(other.end, end) - start
            quote = quote[:first] + " " * (last - first) + quote[last:]
        view = View(quote.strip(), self._context.languages, plausibility.ROLES)
        return bool(mention) or plausibility.has_cue(view, kind)

    def _rivals(self, start: int, end: int, kind: str) -> list[Mention]:
        """The values in a quote that are plainly of another kind."""
        base = max(0, start - _MARGIN)
        text = self.text[base : end + _MARGIN]
        found = [m for other in {"date", "time"} - {kind} for m in self._find(text, other)[1]]
        for count in self._find(text, "amount")[1]:
            unit = View(count.unit or "", self._context.languages, "CU")
            is_share = unit.folded in ("%", "percent", "per cent")
            if (is_share and kind != "number") or (unit.mask[:1] == "C" and kind not in NUMERIC):
                found.append(count)
        found = [replace(m, start=m.start + base, end=m.end + base) for m in found]
        return [m for m in found if m.start < end and start < m.end]

    def auto(self, label: str, start: int, end: int) -> tuple[str, Mention] | None:
        """The kind and the value, where the label and the quote both say that it is one."""
        # A label is too little to make a number of "3/4" or "half".
        reads = ((k, self._read(start, end, k, k not in NUMERIC)) for k in label_kinds(label))
        found = [(kind, mention) for kind, mention in reads if mention]
        for kind, mention in found:
            # A label that asks for a date and a time must not lose either.
            rivals = [m for other, m in found if {kind, other} == {"date", "time"}]
            if not rivals and self._is_all(start, end, kind, mention):
                return kind, mention
        return None

    def _find(self, text: str, kind: str) -> tuple[View, list[Mention]]:
        if kind not in KINDS:
            raise OptionError(f'unknown kind "{kind}". The kinds are {", ".join(KINDS)}.')
        roles, find = _FINDERS[kind]
        view = View(text, self._context.languages, roles)
        return view, find(view, self._context)

    def _quoted(
        self, view: View, start: int, end: int, kind: str, touched: list[Mention]
    ) -> Mention | None:
        """A value that a search passes over, and that the quote is the whole of: "3/4", "at 7"."""
        if kind in NUMERIC:
            return read_number(view, start, end, touched, self._context)
        if kind == "time":
            return times.bare_hour(view, start, end)
        read = quoted_date if kind == "date" else durations.share_of_unit
        return read(view, start, end, self._context)

    def _only(
        self, view: View, start: int, end: int, kind: str, touched: list[Mention]
    ) -> Mention | None:
        """The one value among those that a quote touches, if it accounts for the quote."""
        # In "next Friday, 6 March" the weekday only repeats the date.
        named = [m for m in touched if "W" not in view.mask[m.start : m.end]] or touched
        if kind == "date":  # as does the date in "tomorrow, 6 March"
            days = {f"-{m.readings[0][4:]}" for m in named if len(m.readings) == 1}
            named = [m for m in named if m.readings[0] not in days]
        if len({_identity(mention, kind) for mention in named}) != 1:
            return self._bare(view, start, end, kind, bool(touched))
        mention = min(named, key=lambda mention: view.mask[mention.start] == "N")
        if kind in NUMERIC and _is_column(view, start, end, mention):
            return None
        if _has_other_figures(view, start, end, kind, touched):
            if kind in NUMERIC:
                return None
            for other in {"date", "time"} - {kind}:
                found = self._find(view.text, other)[1]
                # The 30 of "3h30" is no time of day if the 3 is a duration.
                touched += [m for m in found if kind != "duration" or m.start != mention.start]
            if _has_other_figures(view, start, end, kind, touched):
                return None
        return mention

    def _bare(self, view: View, start: int, end: int, kind: str, several: bool) -> Mention | None:
        """A value that only the quote's own bounds and the kind asked for make out."""
        if not (match := _BARE.fullmatch(view.mask, start, end)):
            return None
        words = re.findall(r"[^\W_]+", f"{match['lead']} {match['tail']}")
        if not set(words) <= function_words(LANGUAGES) | {"C", "D", "U", "r"}:
            return None
        figure, (start, end) = match["figure"], match.span("figure")
        is_whole = view.is_whole(start, end)
        readings: tuple[str, ...] = ()
        if kind == "date" and is_whole and not several:
            is_year = re.fullmatch(YEAR, figure)
            is_day = len(figure) < 3  # a day number is one only with its words
            readings = (figure,) if is_year else () if is_day else read_date(figure, self._context)
        elif kind in NUMERIC and is_whole and figures.SPACED.fullmatch(figure):
            readings = tuple(figures.read_figure(figure))
        elif kind in NUMERIC and re.fullmatch(r"[12]\d{3}", figure):
            in_date = any(m.start <= start < m.end for m in self._find(view.text, "date")[1])
            readings = (figure,) if in_date else ()
        return Mention(start, end, readings) if readings else None

    def _is_all(self, start: int, end: int, kind: str, mention: Mention) -> bool:
        """Whether the quote is the value and little else."""
        rest = f"{self.text[start : mention.start]} {self.text[mention.end : end]}"
        rest = fold(rest.replace(mention.unit or " ", " ", 1))
        if kind in NUMERIC:
            around = fold(self.text[max(0, mention.start - 2) : mention.end])
            if not mention.unit and re.fullmatch(r"\d{9,}", self.text[start:end].strip()):
                return False  # a tax or account number
            if kind == "amount" and self.read(start, end, "duration"):
                return False
            if re.search(r"\d", rest) or re.search(r"(?<![\d.,'\s])\s?0\d|^\s*0\d|\w-\d", around):
                return False
        if kind in ("date", "time"):  # either is often quoted with the other
            other = self.read(start, end, "time" if kind == "date" else "date")
            if other and (other.end <= mention.start or mention.end <= other.start):
                rest = rest.replace(fold(self.text[other.start : other.end]), " ", 1)
        common = function_words(LANGUAGES)
        return sum(word not in common for word in re.findall(r"\w+", rest)) <= 1


def _covers(mention: Mention, start: int, end: int) -> bool:
    return mention.start <= start and end <= mention.end


def _has_other_figures(view: View, start: int, end: int, kind: str, known: list[Mention]) -> bool:
    """Whether a quote has a number outside these mentions, as a range or a fraction does."""
    spans = [(mention.start, mention.end) for mention in known]
    if kind not in NUMERIC:
        spans += [zone.span() for zone in _ZONE.finditer(view.mask, start, end)]
    covered = {index for span in spans for index in range(*span)}
    for figure in _FIGURE.finditer(view.mask, start, end):
        # "The first payment" and "une durée" count nothing.
        is_share = _SHARE_OF.match(view.mask, figure.end(), end)
        is_ordinal = figure[0][0] == "O" and kind != "date" and not is_share
        is_article = figure[0][0] == "N" and numbers.ARTICLE.fullmatch(view.folded, *figure.span())
        if figure.start() not in covered and not is_ordinal and not is_article:
            return True
    return False


def _is_column(view: View, start: int, end: int, mention: Mention) -> bool:
    """Whether the quote takes "2 150,00" for a quantity and a price, and it may be either."""
    first, _, rest = (figure := view.mask[mention.start : mention.end]).partition(" ")
    is_loose = figures.SPACED.fullmatch(figure) and not rest.startswith("0")
    return bool(is_loose) and view.mask[start:end].strip() in (first, rest)


def _identity(mention: Mention, kind: str) -> tuple[object, ...]:
    return tuple(map(Decimal, mention.readings)) if kind in NUMERIC else mention.readings


def kinds_of(value: str) -> tuple[str, ...]:
    """The kinds whose canonical form a string has."""
    if re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", value):
        return NUMERIC
    if re.fullmatch(r"(?:[01][0-9]|2[0-3])(?::[0-5][0-9]){1,2}", value):
        return ("time",)
    if parts := re.fullmatch(r"(?:([0-9]{4})|-)-([0-9]{2})(?:-([0-9]{2}))?", value):
        year, month, day = (None if part is None else int(part) for part in parts.groups())
        return ("date",) if iso(year, month or 0, day) else ()
    if len(value) < _MARGIN and re.match(r"[0-9.]+ \w", value):
        found = Normaliser(value, Conventions("en")).mentions("duration")
        # "2 year" names a duration as plainly as "2 years" does.
        if found and (found[0].start, found[0].end) == (0, len(value)):
            return ("duration",)
    return ()

"""From a quote to the whole value that it points at."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial

from genie.errors import OptionError
from genie.normalize import dates, durations, figures, numbers, times, units
from genie.normalize.conventions import Context
from genie.normalize.date_parts import YEAR
from genie.normalize.languages import LANGUAGES, function_words
from genie.normalize.masking import Mention, View
from genie.normalize.modifiers import Quote
from genie.normalize.quoted_dates import quoted_date, read_date
from genie.normalize.quoted_numbers import read_number

KINDS = ("date", "time", "number", "amount", "duration")

_FINDERS: dict[str, tuple[str, Callable[[View, Context], list[Mention]]]] = {
    "date": (dates.ROLES, dates.find_dates),
    "time": (times.ROLES, times.find_times),
    "number": (numbers.ROLES, partial(numbers.find_numbers, kind="number")),
    "amount": (numbers.ROLES, partial(numbers.find_numbers, kind="amount")),
    "duration": (durations.ROLES, durations.find_durations),
}
NUMERIC = ("number", "amount")
# Longer than any one value, so that a window around a quote holds the whole of it.
_MARGIN = 200
_FIGURE = re.compile(r"\d|[NOSF]_*")
_SHARE_OF = re.compile(r"\s(?:of|de)\s(?:C_*\s?)?[\dN]")
_ZONE = re.compile(r"(?:[+-]\d\d:?\d\d|(?:utc|gmt)\s?[+-]\d\d?)\b")
_RANGE = re.compile(r"\d%? ?(?:-|to|or|bis|a) ?[\d.,]{1,9} ?(?:%|per)")
_BARE = re.compile(r"(?P<lead>\D*?)(?P<figure>\d(?:[\d/ \t.,]{0,40}\d)?)(?P<tail>\D*)")


class Reader:
    """Reads the values of a text whose words are whole."""

    def __init__(self, context: Context) -> None:
        self.text, self._context = context.text, context

    def mentions(self, kind: str, start: int = 0, end: int | None = None) -> list[Mention]:
        """The values of a kind that lie at least partly between these offsets."""
        base, end = max(0, start - _MARGIN), len(self.text) if end is None else end
        found = self._find(self.text[base : end + _MARGIN], kind)[1]
        moved = (replace(m, start=m.start + base, end=m.end + base) for m in found)
        return [mention for mention in moved if mention.start < end and start < mention.end]

    def read(self, start: int, end: int, kind: str, is_typed: bool = True) -> Mention | None:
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
        if kind == "amount":  # the rate in "VAT 20% 16.38"
            sums = [m for m in named if not units.is_share(m.unit)]
            named = sums if sums and not _RANGE.search(view.folded, start, end) else named
        if len({_identity(mention, kind) for mention in named}) != 1:
            return self._bare(view, start, end, kind, bool(touched))
        mention = min(named, key=lambda mention: view.mask[mention.start] == "N")
        # The two fives of "5 yuan 5 mao" are no repeat.
        is_split = sum(m.end - m.start < 3 for m in named) > 1
        if kind in NUMERIC and (is_split or _is_column(view, start, end, mention)):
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
        if not set(words) <= function_words(LANGUAGES) | {"C", "D", "U", "r", "cr", "dr"}:
            return None
        figure, (start, end) = match["figure"], match.span("figure")
        is_whole = view.is_whole(start, end)
        readings: tuple[str, ...] = ()
        if kind == "date" and is_whole and not several:
            is_year = re.fullmatch(YEAR, figure)
            is_day = len(figure) < 3  # a day number is one only with its words
            readings = (figure,) if is_year else () if is_day else read_date(figure, self._context)
        elif (
            kind in NUMERIC
            and view.is_whole(start, end, signed=True)
            and figures.LOOSE.fullmatch(figure)
        ):
            prefix = units.before(view, start, money=kind == "amount")
            return numbers.read_at(view, self._context, kind, (start, end), prefix)[0]
        elif kind in NUMERIC and re.fullmatch(r"[12]\d{3}", figure):
            in_date = any(m.start <= start < m.end for m in self._find(view.text, "date")[1])
            readings = (figure,) if in_date else ()
        return Mention(start, end, readings) if readings else None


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

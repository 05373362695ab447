"""Dates that are read only where a date was asked for and the quote is the whole of one.

A search of the document would find "25/12" or "the 18th" everywhere.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import permutations

from genie.normalize.conventions import Context
from genie.normalize.date_parts import DAY, MONTH, OF, YEAR, full_year, iso, settled
from genie.normalize.dates import ROLES, find_dates
from genie.normalize.holidays import holidays
from genie.normalize.masking import Mention, View
from genie.normalize.phrases import pattern
from genie.normalize.relative import SPAN, counted, months_on, nth_day, within_calendar
from genie.normalize.vocabulary import value_words

Readings = tuple[str, ...]
_MAX_QUOTE = 120
_THE = r"(?: (?:on|by|for|para|en) \s )? (?: (?:the|el|la|le|am) \s )?"
_WEEKDAY = r"(?P<weekday>W_*+) \.?"
_ON_WEEKDAY = rf"(?: (?:X_*+\s)? {_WEEKDAY} ~ [,(]? ~ )"
_IN_YEAR = rf"(?: ~ ,? ~ (?:(?:of|in|del?)\s)? (?: {YEAR} | (?P<shift>R_*+) ) )"
_FORWARD = r"from|after|following|despues\sdel?|a\spartir\sdel?|desde"
_BACK = r"before|prior\sto|antes\sdel?"
_FROM_ANCHOR = rf"\s ~ (?: {_FORWARD} | (?P<back>{_BACK}) ) \s ~ (?P<anchor>[\s\S]+)"
_SHORT = r"(?: , | \s (?:of|del?) ) ~ (?P<short>\d\d)"
_IN_THE = r",? \s (?: in | en | (?:(?:in|en)\s)? (?:(?:the|el)\s)? D___? ) \s"
_GAP = r"[ \t,./-]{1,2}"
_BEFORE_DATE = re.compile(r"(?:(?:the|el)\s)?(?:W_*,?\s)?")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)(\.)?")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# What languages put between the parts of a date: "2025 m. kovo 5 d.", "ngày 5 tháng 3 năm 2025".
_PARTICLES = r"(?: [\s,.'()-] | [^\W\d_A-Z] | [DENZ]_{0,4}(?!_) ){0,12}?"
_YEAR_AFTER = pattern(rf",? [ ] (?:(?:of|de)[ ])? {YEAR} \b")
_HOLIDAY = rf"""
    {_THE} (?: (?P<which>X_*+) \s | (?P<ahead>R_*+) (?:'s)? ~ | (?P<first>\d{{4}}) ~ (?:D\s)? )?
    (?:D__\s(?:del?\s)?)? H_*+ (?: \s (?P<late>X_*+) )? {_IN_YEAR}?
"""


@dataclass(frozen=True)
class _Quote:
    """A quote that has matched a form in full."""

    view: View
    match: re.Match[str]
    context: Context

    def __getitem__(self, group: str) -> int:
        return self.view.value(self.match, group)

    def year(self, group: str = "shift") -> int | None:
        """The year that is written or that "next year" means; 0, a year of no date, if unknown."""
        if not (shift := self.view.value(self.match, group)):
            return self["year"]
        today = self.context.today
        return today.year + shift[1] if today and shift[0] == "year" else 0


def quoted_date(view: View, start: int, end: int, context: Context) -> Mention | None:
    quote = view.text[start:end]
    start, end = end - len(quote.lstrip()), start + len(quote.rstrip())
    year = _YEAR_AFTER.match(view.folded, end)
    for stop in [year.end(), end] if year else [end]:
        readings = read_date(view.text[start:stop], context)
        if readings and view.is_whole(start, stop):
            return Mention(start, stop, readings)
    return None


def read_date(quote: str, context: Context) -> Readings:
    if len(quote) > _MAX_QUOTE:
        return ()
    if dotted := _DOTTED.fullmatch(quote.strip()):
        # "7.6" is a number, except where a comma is the decimal mark.
        is_day = dotted[3] or (len(dotted[2]) == 2 and context.language_marks == {","})
        if is_day and context.day_orders != {"mdy"}:
            return iso(None, int(dotted[2]), int(dotted[1]))
    view = View(quote.strip().rstrip(".,;!?"), context.languages, ROLES)
    for source, read in _FORMS:
        match = pattern(f"{_THE} (?:{source}) (?: ,? \\s P_*+ )?").fullmatch(view.mask)
        if match and (readings := within_calendar(read, _Quote(view, match, context))):
            return readings
    return within_calendar(_holiday, view, context)


def _parts(quote: _Quote) -> Readings:
    year = quote["year"] if quote["short"] is None else full_year(quote["short"])
    return iso(year, quote["month"], quote["day"])


def _roman(quote: _Quote) -> Readings:
    return iso(quote["year"], _ROMAN.index(quote.match["roman"]) + 1, quote["day"])


def _buddhist(quote: _Quote) -> Readings:
    is_thai = re.search("[ก-๛]", quote.view.text)
    return iso(quote["era"] - 543, quote["month"], quote["day"]) if is_thai else ()


def _foreign(quote: _Quote) -> Readings:
    name = quote.view.folded[slice(*quote.match.span("month"))]
    return () if value_words().get(name) else _parts(quote)


def _spaced(quote: _Quote) -> Readings:
    view = View(re.sub(r"\s", "/", quote.match["figures"]), quote.context.languages, ROLES)
    return tuple(day for found in find_dates(view, quote.context) for day in found.readings)


def _two_figures(quote: _Quote) -> Readings:
    a, b, match = quote["a"], quote["b"], quote.match
    is_introduced = match["weekday"] or match["which"]
    # "3-5" may be a range of days, and "7.6" is a number.
    if not is_introduced and (match["mark"] == "." or (match["mark"] == "-" and a < b)):
        return ()
    # "08/27" on a card is a month and a year, but no month and year are written "8/27".
    is_expiry = len(match["a"]) == 2 and b > 12 and not is_introduced
    orders = {"dmy": iso(None, b, a), "mdy": iso(None, a, b)}
    if quote.context.day_orders == {"ymd"}:
        del orders["dmy"]
    return settled(orders, quote.context) + (iso(full_year(b), a, None) if is_expiry else ())


def _three_figures(quote: _Quote) -> Readings:
    a, b, year = quote["a"], quote["b"], quote["year"]
    return settled({"dmy": iso(year, b, a), "mdy": iso(year, a, b)}, quote.context)


def _nearest(days: Iterable[date], today: date) -> Readings:
    """The last of these days and the next one, and today if it is one: the tense is not read."""
    days = sorted(days)
    past, coming = [day for day in days if day < today], [day for day in days if day > today]
    return tuple(map(str, [*past[-1:], *([today] if today in days else []), *coming[:1]]))


def _weekday(quote: _Quote) -> Readings:
    if not (today := quote.context.today):
        return ()
    week = (today + timedelta(offset) for offset in range(-7, 8))
    return _nearest((day for day in week if day.weekday() == quote["weekday"]), today)


def _day_number(quote: _Quote) -> Readings:
    """ "The 18th", or "Monday the 21st", where the weekday may tell the month."""
    today, weekday = quote.context.today, quote["weekday"]
    if not today or (weekday is None and quote.match[0].isdecimal()):
        return ()
    months = (months_on(today, count) for count in range(-21, 22))
    days = [date.fromisoformat(day) for month in months for day in iso(*month, quote["day"])]
    if weekday is None:
        return _nearest(days, today)
    days = [day for day in days if day.weekday() == weekday]
    in_this_month = [day for day in days if (day.year, day.month) == (today.year, today.month)]
    return tuple(map(str, in_this_month)) or _nearest(days, today)


def _near_day(quote: _Quote) -> Readings:
    """ "Next Friday the 18th": the number tells which Friday is meant."""
    if not (today := quote.context.today):
        return ()
    offsets = range(-6, 7) if not quote["which"] else range(1, 14)
    days = (today + timedelta(-offset if quote["which"] < 0 else offset) for offset in offsets)
    return tuple(str(d) for d in days if (d.weekday(), d.day) == (quote["weekday"], quote["day"]))


def _nth(quote: _Quote) -> Readings:
    """ "The third Friday of June 2028", "the last day of next month"."""
    match, today = quote.match, quote.context.today
    if match["unit"] and quote.view.value(match, "unit")[0] != "day":
        return ()
    if match["last"] and quote.view.folded[slice(*match.span("last"))] not in ("last", "ultimo"):
        return ()
    nth, weekday, month = -1 if match["last"] else quote["nth"], quote["weekday"], quote["month"]
    if shift := quote.view.value(match, "months"):
        if today and shift[0] == "month":
            return nth_day(*months_on(today, shift[1]), weekday, nth)
        year = quote.year("months")
    else:
        year = quote["whole"] or quote.year()
    if year is not None:
        month = month or (12 if match["last"] else 1)
        return nth_day(year, month, weekday, nth)
    if weekday is None:
        return () if month == 2 else tuple(f"-{day[4:]}" for day in nth_day(2001, month, None, nth))
    return _around(lambda year: nth_day(year, month, weekday, nth), today) if today else ()


def _around(in_year: Callable[[int], Readings], today: date) -> Readings:
    years = range(today.year - 1, today.year + 2)
    return _nearest((date.fromisoformat(day) for year in years for day in in_year(year)), today)


def _counted(quote: _Quote) -> Readings:
    """ "Two weeks before 13 May 2028". Like any relative date, it needs the reference date."""
    match, context = quote.match, quote.context
    if not context.today:
        return ()
    words = quote.view.text[slice(*match.span("anchor"))]
    if not (anchors := read_date(words, context)):
        view = View(words, context.languages, ROLES)
        found = find_dates(view, context)
        is_all = found and _BEFORE_DATE.fullmatch(
            view.mask[: found[0].start] + words[found[0].end :]
        )
        anchors = found[0].readings if is_all else ()
    if not all(len(anchor) == 10 for anchor in anchors):
        return ()
    sign = -1 if match["back"] else 1
    days = [counted(quote.view, match, date.fromisoformat(anchor), sign) for anchor in anchors]
    return tuple(day for found in days for day in found) if all(days) else ()


def _day_beside(quote: _Quote) -> Readings:
    """ "The day after Easter". The month or the year after it is no one date."""
    return _counted(quote) if quote.view.value(quote.match, "span")[0] == "day" else ()


def _holiday(view: View, context: Context) -> Readings:
    if not (named := next(holidays(context.locale.country).find(view.folded), None)):
        return ()
    start, end, role, in_year = named
    mask = view.mask[:start] + role.ljust(end - start, "_") + view.mask[end:]
    if not (match := pattern(_HOLIDAY).fullmatch(mask)):
        return ()
    quote, today = _Quote(view, match, context), context.today
    if years := {quote["first"], quote.year("ahead"), quote.year()} - {None}:
        return in_year(*years) if len(years) == 1 and 0 not in years else ()
    which = quote["late" if match["late"] else "which"]
    if which is None:
        return in_year(None) or (_around(in_year, today) if today else ())
    if not today:
        return ()
    if which == 0:  # once it is over, "this Easter" may be the last one or the next
        ahead = tuple(day for day in in_year(today.year) if day >= str(today))
        return ahead or _around(in_year, today)
    near = _around(in_year, today)
    return tuple(day for day in near if (day > str(today) if which > 0 else day < str(today)))


_ANY_ORDER = [
    rf"{a} {_GAP} {b} {_GAP} {c}"
    for a, b, c in ((YEAR, DAY, MONTH), (MONTH, YEAR, DAY), (DAY, YEAR, MONTH))
]
_FORMS: tuple[tuple[str, Callable[[_Quote], Readings]], ...] = (
    (rf"{YEAR} (?P<month>\d\d) (?P<day>\d\d)", _parts),
    (rf"{YEAR} [ ] (?P<month>\d\d?) [ ] (?P<day>\d\d?)", _parts),
    (rf"(?P<a>\d\d?) (?P<mark>[ \\]) (?P<b>\d\d?) (?P=mark) {YEAR}", _three_figures),
    (rf"{_ON_WEEKDAY}? (?P<a>\d\d?) / (?P<b>\d\d?) [ -] {YEAR}", _three_figures),
    (r"(?P<figures> \d\d \s \d\d \s \d\d )", _spaced),
    (rf"(?P<day>\d\d?) {_GAP} (?P<roman>{'|'.join(_ROMAN)}) {_GAP} {YEAR} (?:\s?r)?", _roman),
    (rf"{DAY} ~ {MONTH} \.? ~ (?:พ\.ศ\.~)? (?P<era>2[45]\d\d)", _buddhist),
    *((source, _parts) for source in _ANY_ORDER),
    (rf"{_ON_WEEKDAY}? {DAY} ~ {MONTH} \.? [ \t] (?P<short>\d\d)", _parts),
    (rf"{_ON_WEEKDAY}? {DAY} ~ (?:(?:of|de)\s)? {MONTH} {_SHORT}", _parts),
    (rf"{_ON_WEEKDAY}? {MONTH} \.? ~ {DAY} {_SHORT}", _parts),
    (rf"{_ON_WEEKDAY}? {DAY} {OF} {MONTH} {_IN_THE} {YEAR}", _parts),
    (rf"{_ON_WEEKDAY}? {MONTH} [.\s] ~ (?:the\s)? {DAY} (?: {_IN_THE} | \. ) {YEAR}", _parts),
    (rf"(?:in\s)? {YEAR} ,? \s (?:on\s)? {MONTH} \s (?:the\s)? {DAY}", _parts),
    (rf"{_ON_WEEKDAY} {MONTH} - (?P<day>\d\d?) \)?", _parts),
    (rf"{_ON_WEEKDAY}? {DAY} \s del? \s (?P<month>\d\d?) (?: \s del? \s {YEAR} )?", _parts),
    (
        rf"""(?: {_ON_WEEKDAY} | (?P<which>X_*+) \s )?
            (?P<a>\d\d?) (?P<mark>[/.-]) (?P<b>\d\d?) \)?""",
        _two_figures,
    ),
    *(
        (_PARTICLES.join(("", *parts, "")), _foreign)
        for parts in permutations((YEAR, MONTH, r"(?P<day>\d\d?)(?!\d)"))
    ),
    (_WEEKDAY, _weekday),
    (rf"(?: {_WEEKDAY} ,? \s (?:(?:the|el)\s)? )? (?:D__\s)? {DAY}", _day_number),
    (rf"(?P<which>X_*+) \s {_WEEKDAY} ,? \s (?:(?:the|el)\s)? {DAY}", _near_day),
    (rf"(?!O_*,?\sW) {DAY} (?:D(?!_))? (?: ,? \s {_WEEKDAY} )?", _day_number),
    (
        rf"""(?: (?P<nth>O_*+|\d(?=[snrt])) (?:st|nd|rd|th)? | (?P<last>X_*+) ) \s ~
            (?: {_WEEKDAY} | (?P<unit>D_*+) ) \s ~ (?:(?:of|in|del?)\s~)?
            (?: {MONTH} {_IN_YEAR}? | (?P<months>R_*+) | (?P<whole>(?:19|20)\d\d) )""",
        _nth,
    ),
    (rf"{SPAN} {_FROM_ANCHOR}", _counted),
    (rf"(?P<span>D__) {_FROM_ANCHOR}", _day_beside),
)

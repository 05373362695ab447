"""Dates, in ISO 8601 with no invented parts."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from genie.text.forms.document import Document
from genie.text.forms.page import Mention, Page, longest
from genie.text.forms.phrases import pattern

ROLES = "MWRXSNOD"
PIVOT = 69
"""Two-digit years from here on are 19xx and the rest 20xx, as in POSIX."""

_START = r"(?<![\da-z$€£\#])(?<!\d[.,:/])"
_END = r"(?![.,:/]?\d)"
_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
_DAY = (
    r"(?P<day>\d\d?(?!\d)|[NO]_*+) (?P<th>[ ]?(?:st|nd|rd|th)\b|(?:er|ro|\.?o|°|-?go|-?го|-?е)\b)?"
)
_OF = r"~ (?: (?:day|D__) \s ~ )? (?: (?:of|de) \b | [./-] )? ~"
_MONTH = r"(?P<month>M_*+)"
_AND_YEAR = rf"""(?:
    \.? ~ [,/-]? ~ (?: (?:of|del?|in\sthe\sD___(?:\sof)?) \s ~ )?
    (?: {_YEAR} (?![.,:]?\d) | '(?P<short>\d\d)\b | (?P<spelt>N_*+) (?:[\s-](?P<rest>N_*+))? )
)"""
_SHORT_YEAR = r"(?P<short>\d\d) (?![.,:/]?\d|[ ]?[^\W\d])"
_NAMED = [
    pattern(source)
    for source in (
        rf"{_START} {_DAY} {_OF} {_MONTH} {_AND_YEAR}?",
        rf"{_START} {_DAY} [ ./-]? {_MONTH} \.?[ ./-]? {_SHORT_YEAR}",
        rf"{_START} {_DAY} [/-] {_MONTH} [/-] (?P<short>\d\d) {_END}",
        rf"{_MONTH} \.? ~ [/-]? (?:the\s~)? {_DAY} (?![.:]\d) {_AND_YEAR}?",
        rf"{_MONTH} [/-] {_DAY} [/-] (?P<short>\d\d) {_END}",
        rf"{_MONTH} {_AND_YEAR}",
        rf"{_START} {_YEAR} [ ,./-]{{0,2}} {_MONTH} [ ./-]{{0,2}} {_DAY} {_END} (?!,?~\d{{4}})",
        rf"(?<!\d) {_YEAR} (?P<s>[./-]) ~ (?P<month>\d\d?) (?P=s) ~ (?P<day>\d\d?) (?!\.?\d)",
        rf"{_START} (?<!-) {_YEAR} [/-] (?P<month>0[1-9]|1[0-2]) (?![.,:/-]?\d)",
        rf"{_START} (?<!-) (?P<month>0[1-9]|1[0-2]|[1-9](?=/)) [./-] {_YEAR} (?![./-]?\d)",
    )
]
_SUFFIXED = pattern(rf"""
    (?<!\d) (?: (?:{_YEAR}|(?P<short>\d\d)) ~ [년年] ~ )?
    (?P<month>\d\d?) ~ [월月] (?: ~ (?P<day>\d\d?) ~ [일日] )?
""")
_NUMERIC = pattern(rf"""
    (?<!\d) (?<!\d[./]) (?:(?<!\d-)|(?=\d\d?[./]))
    (?P<a>\d\d?) [ ]? (?P<s>[./-]) ~ (?P<b>\d\d?) [ ]? (?P=s) ~
    (?: {_YEAR} | (?:(?<!\s)|(?<=\.[ ])) (?P<short>\d\d?) )
    (?!\d|(?P=s)\d\d?(?![\d:./]))
""")
_RELATIVE = [
    pattern(source)
    for source in (
        r"(?P<shift>R_*+)",
        rf"{_START} {_DAY} {_OF} (?P<shift>R_*+)",
        r"(?P<weekday>W_*+) ~ ,? ~ (?:(?:of|de)\s)? (?P<shift>R_*+)",
        r"(?P<shift>R_*+) ~ ,? ~ (?:on\s)? (?P<weekday>W_*+)",
        r"(?P<which>X_*+) ~ (?P<weekday>W_*+)",
        r"(?P<weekday>W_*+) \s (?P<which>X_*+) (?=~(?:[^\w\s]|\Z|a\s|at\s))",
        rf"{_START} {_DAY} {_OF} {_MONTH} ~ ,? ~ (?:(?:of|de)\s)? (?P<shift>R_*+)",
        rf"{_MONTH} ~ (?:{_DAY})? ~ ,? ~ (?:(?:of|de)\s)? (?P<shift>R_*+)",
    )
]
_COUNT = r"(?P<count>\d{1,4}|N_*+|an?) ~ (?P<unit>D_*+) (?!~,?~(?:and\s)?[\dN])"
_OFFSETS = [
    (pattern(rf"\b (?:in|en|dans|dentro\sde|za|через) \s ~ {_COUNT}"), 1),
    (pattern(rf"{_START} {_COUNT} ~ (?:from\snow|a\spartir\sde\sahora|후|뒤)"), 1),
    (pattern(rf"{_START} {_COUNT} ~ (?:from|after|a\spartir\sde) \s (?P<shift>R_*+)"), 1),
    (pattern(rf"{_START} {_COUNT} ~ (?:ago\b|temu\b|назад|전)"), -1),
    (pattern(rf"\b (?:vor|il\sy\sa|hace) \s ~ {_COUNT}"), -1),
]
_VERB = re.compile(r"\s+(?!at\b|to\b|and\b|or\b)[a-z]")


def find_dates(page: Page, document: Document) -> list[Mention]:
    return longest(_candidates(page, document), len(page.text))


def bare_date(quote: str, document: Document) -> tuple[str, ...]:
    """Readings of figures that are a date only because one was asked for: "2019", "25/12"."""
    if re.fullmatch(_YEAR, quote):
        return (quote,)
    if match := re.fullmatch(rf"{_YEAR}(\d\d)(\d\d)", quote):
        return iso(*map(int, match.groups()))
    if match := re.fullmatch(r"(\d\d?)/(\d\d?)", quote):
        a, b = map(int, match.groups())
        # "08/27" on a card is a month and a year, but no month and year are written "8/27".
        expiry = iso(_full_year(b), a, None) if len(match[1]) == 2 and b > 12 else ()
        return _settled({"dmy": iso(None, b, a), "mdy": iso(None, a, b)}, document) + expiry
    return ()


def _candidates(page: Page, document: Document) -> Iterator[Mention]:
    for form in _NAMED:
        for match in form.finditer(page.mask):
            if not _is_verb(page, match):
                yield _named(page, match)
    for match in _SUFFIXED.finditer(page.folded):
        yield _named(page, match)
    for match in _NUMERIC.finditer(page.mask):
        yield Mention(*match.span(), _numeric(page, match, document))
    if today := document.today:
        for form in _RELATIVE:
            for match in form.finditer(page.mask):
                yield Mention(*match.span(), _within_calendar(_relative, page, match, today))
        for form, sign in _OFFSETS:
            for match in form.finditer(page.mask):
                yield Mention(*match.span(), _within_calendar(_offset, page, match, today, sign))


def iso(year: int | None, month: int, day: int | None) -> tuple[str, ...]:
    """The one reading of these parts, or none if no calendar has them."""
    try:
        full = date(2000 if year is None else year, month, 1 if day is None else day).isoformat()
    except (ValueError, OverflowError):
        return ()
    if year is None:
        return () if day is None else (f"-{full[4:]}",)
    return (full[:7] if day is None else full,)


def _full_year(short: int) -> int:
    return short + (1900 if short >= PIVOT else 2000)


def _year(page: Page, match: re.Match[str]) -> int | None:
    short = page.value(match, "short")
    return page.value(match, "year") if short is None else _full_year(short)


def _is_verb(page: Page, match: re.Match[str]) -> bool:
    """ "Clause 3 may apply" holds no date."""
    if page.folded[match.start("month") : match.end()] not in ("may", "march") or match["th"]:
        return False
    return not page.text[match.start("month") : match.end()].istitle() and bool(
        _VERB.match(page.folded, match.end(), match.end() + 30)
    )


def _named(page: Page, match: re.Match[str]) -> Mention:
    year, month, day = _year(page, match), page.value(match, "month"), page.value(match, "day")
    end = match.end()
    if (spelt := page.value(match, "spelt")) is not None:
        rest = page.value(match, "rest")
        if spelt in (19, 20) and rest is not None and 10 <= rest < 100:
            year = 100 * spelt + rest
        elif 1500 <= spelt < 2200:
            year, end = spelt, match.end("spelt")
        else:
            end = max(
                match.end(part) for part in ("month", "day", "th") if part in match.re.groupindex
            )
            if day is None:
                return Mention(match.start(), match.start(), ())
    readings = iso(year, month, day)
    if year is None and re.fullmatch(r"M_*-\d\d", match[0]):  # a spreadsheet's "Mar-26"
        readings += iso(_full_year(day), month, None)
    return Mention(match.start(), end, readings)


def _numeric(page: Page, match: re.Match[str], document: Document) -> tuple[str, ...]:
    a, b, year = int(match["a"]), int(match["b"]), _year(page, match)
    orders = {"dmy": iso(year, b, a), "mdy": iso(year, a, b)}
    if match["short"] and len(match["short"]) == 1:
        orders = {}
    if len(match["a"]) == 2 and match["short"]:
        year_first = iso(_full_year(a), b, int(match["short"]))
        order = document.locale.order or ("ymd" if document.languages[0] == "ko" else "")
        if order == "ymd" and year_first:
            return year_first
        # A currency, or spaces after the dots, only hints at the year coming first.
        if not order and ("ymd" in document.day_orders or ". " in match[0]):
            return tuple(dict.fromkeys(year_first + _settled(orders, document)))
    readings = _settled(orders, document)
    # Month-first dates with dots are written only in English.
    foreign = document.detected and not {"en", "ko"} & set(document.detected)
    if len(readings) > 1 and match["s"] == "." and foreign and "mdy" not in document.day_orders:
        return orders["dmy"]
    return readings


def _settled(orders: dict[str, tuple[str, ...]], document: Document) -> tuple[str, ...]:
    readings = tuple(dict.fromkeys(reading for found in orders.values() for reading in found))
    if len(readings) > 1 and len(document.day_orders) == 1:
        return orders.get(next(iter(document.day_orders)), readings)
    return readings


def _within_calendar(read: Callable[..., tuple[str, ...]], *arguments: object) -> tuple[str, ...]:
    try:
        return read(*arguments)
    except OverflowError:
        return ()


def _months_on(today: date, count: int) -> tuple[int, int]:
    year, month = divmod(12 * today.year + today.month - 1 + count, 12)
    return year, month + 1


def _relative(page: Page, match: re.Match[str], today: date) -> tuple[str, ...]:
    weekday, day, month = (page.value(match, part) for part in ("weekday", "day", "month"))
    unit, count = page.value(match, "shift") or ("week", page.value(match, "which"))
    if unit == "day":
        return () if day or month else ((today + timedelta(count)).isoformat(),)
    if unit == "week" and weekday is not None:
        days = {weekday - today.weekday() + 7 * count}
        if "which" in match.re.groupindex:
            # "Next Friday" is the first one to come for some, and next week's for others.
            ahead = (weekday - today.weekday()) % 7
            days.add({0: ahead, 1: ahead or 7, -1: ahead - 7}[count])
        return tuple((today + timedelta(offset)).isoformat() for offset in sorted(days))
    if unit == "month" and weekday is None and month is None:
        return iso(*_months_on(today, count), day)
    if unit == "year" and month:
        return iso(today.year + count, month, day)
    return (str(today.year + count),) if unit == "year" and not day and weekday is None else ()


def _offset(page: Page, match: re.Match[str], today: date, sign: int) -> tuple[str, ...]:
    count = sign * (1 if match["count"].startswith("a") else page.value(match, "count"))
    unit = page.value(match, "unit")[0]
    base, shift = page.value(match, "shift") or ("day", 0)
    today += timedelta(shift)
    if base == "day" and unit in ("day", "week"):
        return ((today + timedelta(count * (7 if unit == "week" else 1))).isoformat(),)
    if base == "day" and unit in ("month", "year"):
        return iso(*_months_on(today, count * (12 if unit == "year" else 1)), today.day)
    return ()

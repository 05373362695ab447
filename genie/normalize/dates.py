"""Dates, in ISO 8601 with no invented parts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from genie.normalize import relative
from genie.normalize.conventions import Context
from genie.normalize.date_parts import DAY, END, MONTH, OF, START, YEAR, full_year, iso, settled
from genie.normalize.masking import Mention, View, longest
from genie.normalize.phrases import pattern

ROLES = "MWRXSNODEFP"

_AND_YEAR = rf"""(?:
    \.? ~ [,/-]? ~
    (?: (?: (?:of|in) \s~ the \s~ D___ (?: \s~ of (?:\sour\slord,?)? )?
          | del\sD__ | of | del? | a\.\s?d\.,? ) \s ~ )?
    (?: {YEAR} (?![.,:]?\d) | '(?P<short>\d\d)\b
      | (?P<spelt>N_*+) (?:[\s-](?P<oh>oh[\s-])?(?P<rest>N_*+))? )
)"""
_NO_CENTS = r"(?![.:]\d|,\d\d(?!\d))"
_SHORT_YEAR = r"(?P<short>\d\d) (?![.,:/]?\d|[ ]?[^\W\d])"
_NAMED = [
    pattern(source)
    for source in (
        rf"{START} {DAY} {OF} {MONTH} {_AND_YEAR}?",
        rf"{START} {DAY} [ ./-]? {MONTH} \.?[ ./-]? {_SHORT_YEAR}",
        rf"{START} {DAY} (?P<s>[/.-]?) {MONTH} (?P=s) (?P<short>\d\d) {END}",
        rf"{MONTH} \.?[ ]? (?P<day>\d\d?) / (?P<short>\d\d) {END}",
        rf"{MONTH} \.? ~ (?:[/-]|,\s(?=\d\d?[snrt]))? (?:the\s~)? {DAY} {_NO_CENTS} {_AND_YEAR}?",
        rf"{MONTH} [/-] {DAY} [/-] (?P<short>\d\d) {END}",
        rf"{MONTH} {_AND_YEAR}",
        rf"{START} {YEAR} [ ,./-]{{0,2}} {MONTH} [ ./-]{{0,2}} {DAY} {END} (?!,?~\d{{4}})",
        rf"(?<!\d) {YEAR} (?P<s>[./-]) ~ (?P<month>\d\d?) (?P=s) ~ (?P<day>\d\d?) (?!\.?\d)",
        rf"{START} (?<!-) {YEAR} [/-] (?P<month>0[1-9]|1[0-2]) (?![.,:/-]?\d)",
        rf"{START} (?<!-) (?P<month>0[1-9]|1[0-2]|[1-9](?=/)) [./-] {YEAR} (?![./-]?\d)",
    )
]
_SUFFIXED = pattern(rf"""
    (?<!\d) (?: (?:{YEAR}|(?P<short>\d\d)) ~ [년年] ~ )?
    (?P<month>\d\d?) ~ [월月] (?: ~ (?P<day>\d\d?) ~ [일日号] )?
""")
_NUMERIC = pattern(rf"""
    (?<!\d) (?<!\d[./]) (?:(?<!\d-)|(?=\d\d?[./]))
    (?P<a>\d\d?) [ ]? (?P<s>[./-]) ~ (?P<b>\d\d?) [ ]? (?P=s) ~
    (?: {YEAR} | (?:(?<!\s)|(?<=\.[ ])) (?P<short>\d\d?) )
    (?!\d|(?P=s)(?:\d\d?(?![\d:./])|(?<=\D\d\d\D)\d{{4}}))
""")
_UNABBREVIATED = ("march", "april", "may", "june", "july")
_DAY_BEFORE = re.compile(r"(?<![\d.,])\d\d?(?:\.|[a-zD_]{2})? ?\Z")
_YEAR_CUE = re.compile(
    r"\b(?:years?|[fa]y|fiscal|season|session|term|\w*jahr|exercice|curso)\b(?!.month)"
)
_WEEKDAY_BEFORE = re.compile(r"W_*\.?,? \Z")
_VERB = re.compile(r"\s+(?!at\b|to\b|and\b|or\b)[a-z]")


def find_dates(view: View, context: Context) -> list[Mention]:
    return longest(_candidates(view, context), len(view.text))


def _candidates(view: View, context: Context) -> Iterator[Mention]:
    for form in _NAMED:
        for match in form.finditer(view.mask):
            if not _is_verb(view, match) and not _runs_on(view, match):
                yield _or_croatian(view, _named(view, match), context)
    for match in _SUFFIXED.finditer(view.folded):
        yield _named(view, match)
    for match in _NUMERIC.finditer(view.mask):
        yield Mention(*match.span(), _numeric(view, match, context))
    if today := context.today:
        yield from relative.candidates(view, today)


def _or_croatian(view: View, found: Mention, context: Context) -> Mention:
    """The one name of two months: "listopada" is November in Polish, and October in Croatian."""
    is_known = "hr" in context.languages or context.detected.get("pl", 0) > 1
    if (
        is_known
        or context.locale.language
        or ". listopada" not in view.folded[found.start : found.end]
    ):
        return found
    return replace(
        found, readings=(*found.readings, *(r.replace("-11-", "-10-") for r in found.readings))
    )


def _year(view: View, match: re.Match[str]) -> int | None:
    short = view.value(match, "short")
    return view.value(match, "year") if short is None else full_year(short)


def _is_verb(view: View, match: re.Match[str]) -> bool:
    """ "Clause 3 may apply" holds no date."""
    if view.folded[match.start("month") : match.end()] not in ("may", "march") or match["th"]:
        return False
    return not view.text[match.start("month") : match.end()].istitle() and bool(
        _VERB.match(view.folded, match.end(), match.end() + 30)
    )


def _runs_on(view: View, match: re.Match[str]) -> bool:
    """Whether a date takes its last part from the next sentence or cell: "6 May. 2 rooms"."""
    parts, end = match.groupdict(), match.end("month")
    name = view.folded[match.start("month") : end]
    is_stop = view.mask[end : end + 1] == "." and (len(name) > 5 or name in _UNABBREVIATED)
    if parts.get("year") or not (parts.get("day") or parts.get("short")) or match.end() == end:
        return False
    if match.start() < match.start("month"):
        return is_stop and view.mask[end + 1 : end + 2].isspace() and bool(parts.get("short"))
    is_apart = re.match(r"\.?(?:\s{0,24}N|[\t\r\n])|\.\s", view.mask[end : end + 26])
    has_day = _DAY_BEFORE.search(view.mask, max(0, match.start() - 6), match.start())
    return is_stop or bool(is_apart and has_day)


def _is_span(view: View, match: re.Match[str], year: int | None) -> bool:
    """Whether figures are two years or two days in a row: "2009/10", "May 12/13"."""
    if (
        year
        and re.fullmatch(r"\d{4}[/-]\d\d", match[0])
        and (year + 1) % 100 == int(match["month"])
    ):
        return "/" in match[0] or bool(
            _YEAR_CUE.search(view.folded, max(0, match.start() - 24), match.end() + 16)
        )
    days = re.fullmatch(r"M_*\.? (\d+)/(\d+)", match[0])
    return bool(days and int(days[1]) + 1 == int(days[2]))


def _named(view: View, match: re.Match[str]) -> Mention:
    year, month, day = _year(view, match), view.value(match, "month"), view.value(match, "day")
    end = match.end()
    if (spelt := view.value(match, "spelt")) is not None:
        rest = view.value(match, "rest")
        if spelt in (19, 20) and rest in (range(1, 10) if match["oh"] else range(10, 100)):
            year = 100 * spelt + rest
        elif 1500 <= spelt < 2200:
            year, end = spelt, match.end("spelt")
        else:
            end = max(
                match.end(part) for part in ("month", "day", "th") if part in match.re.groupindex
            )
            if day is None:
                return Mention(match.start(), match.start(), ())
    # "The sixth (6th)" is no day if its two halves disagree.
    again = re.search(r"\d+", match.groupdict().get("th") or "")
    readings = () if again and int(again[0]) != day else iso(year, month, day)
    unit = view.mask.find("D", match.start(), end)
    # "The second week of March" is no day.
    if (unit >= 0 and view.meanings[unit][0] == "week") or _is_span(view, match, year):
        readings = ()
    if year is None and re.fullmatch(r"M_*-\d\d", match[0]):  # a spreadsheet's "Mar-26"
        readings += iso(full_year(day), month, None)
    return Mention(match.start(), end, readings)


def _numeric(view: View, match: re.Match[str], context: Context) -> tuple[str, ...]:
    a, b, year = int(match["a"]), int(match["b"]), _year(view, match)
    orders = {"dmy": iso(year, b, a), "mdy": iso(year, a, b)}
    if match["short"] and len(match["short"]) == 1:
        orders = {}
    if len(match["a"]) == 2 and match["short"]:
        year_first = iso(full_year(a), b, int(match["short"]))
        is_swedish = context.languages[0] == "sv" and match["s"] != "-"
        order = context.locale.order or ("ymd" if context.is_year_first and not is_swedish else "")
        if order == "ymd" and year_first:
            return year_first
        # A currency, or spaces after the dots, only hints at the year coming first.
        if not order and ("ymd" in context.day_orders or ". " in match[0]):
            return tuple(dict.fromkeys(year_first + settled(orders, context)))
    readings = settled(orders, context)
    weekday = _WEEKDAY_BEFORE.search(view.mask, max(0, match.start() - 16), match.start())
    if weekday and len(readings) > 1:
        named = view.meanings[weekday.start()]
        readings = (
            tuple(r for r in readings if date.fromisoformat(r).weekday() == named) or readings
        )
    # Month-first dates with dots are written only in English.
    foreign = context.detected and not {"en", "ko"} & set(context.detected)
    if len(readings) > 1 and match["s"] == "." and foreign and "mdy" not in context.day_orders:
        return orders["dmy"]
    return readings

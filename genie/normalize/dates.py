"""Dates, in ISO 8601 with no invented parts."""

import re
from collections.abc import Iterator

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
_SHORT_YEAR = r"(?P<short>\d\d) (?![.,:/]?\d|[ ]?[^\W\d])"
_NAMED = [
    pattern(source)
    for source in (
        rf"{START} {DAY} {OF} {MONTH} {_AND_YEAR}?",
        rf"{START} {DAY} [ ./-]? {MONTH} \.?[ ./-]? {_SHORT_YEAR}",
        rf"{START} {DAY} [/-] {MONTH} [/-] (?P<short>\d\d) {END}",
        rf"{MONTH} \.? ~ (?:[/-]|,\s(?=\d\d?[snrt]))? (?:the\s~)? {DAY} (?![.:]\d) {_AND_YEAR}?",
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
    (?P<month>\d\d?) ~ [월月] (?: ~ (?P<day>\d\d?) ~ [일日] )?
""")
_NUMERIC = pattern(rf"""
    (?<!\d) (?<!\d[./]) (?:(?<!\d-)|(?=\d\d?[./]))
    (?P<a>\d\d?) [ ]? (?P<s>[./-]) ~ (?P<b>\d\d?) [ ]? (?P=s) ~
    (?: {YEAR} | (?:(?<!\s)|(?<=\.[ ])) (?P<short>\d\d?) )
    (?!\d|(?P=s)\d\d?(?![\d:./]))
""")
_VERB = re.compile(r"\s+(?!at\b|to\b|and\b|or\b)[a-z]")


def find_dates(view: View, context: Context) -> list[Mention]:
    return longest(_candidates(view, context), len(view.text))


def _candidates(view: View, context: Context) -> Iterator[Mention]:
    for form in _NAMED:
        for match in form.finditer(view.mask):
            if not _is_verb(view, match):
                yield _named(view, match)
    for match in _SUFFIXED.finditer(view.folded):
        yield _named(view, match)
    for match in _NUMERIC.finditer(view.mask):
        yield Mention(*match.span(), _numeric(view, match, context))
    if today := context.today:
        yield from relative.candidates(view, today)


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
    if unit >= 0 and view.meanings[unit][0] == "week":  # "the second week of March"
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
        order = context.locale.order or ("ymd" if context.languages[0] == "ko" else "")
        if order == "ymd" and year_first:
            return year_first
        # A currency, or spaces after the dots, only hints at the year coming first.
        if not order and ("ymd" in context.day_orders or ". " in match[0]):
            return tuple(dict.fromkeys(year_first + settled(orders, context)))
    readings = settled(orders, context)
    # Month-first dates with dots are written only in English.
    foreign = context.detected and not {"en", "ko"} & set(context.detected)
    if len(readings) > 1 and match["s"] == "." and foreign and "mdy" not in context.day_orders:
        return orders["dmy"]
    return readings

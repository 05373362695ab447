"""Dates that are given from the reference date: "tomorrow", "next Friday", "in three weeks"."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from genie.normalize.date_parts import DAY, MONTH, OF, START, iso
from genie.normalize.masking import Mention, View
from genie.normalize.phrases import pattern
from genie.normalize.words import JUST_AHEAD, JUST_PAST

_SHIFT = r"(?P<shift>R_*+)"
_WEEKDAY = r"(?P<weekday>W_*+)"
_THEN = r"~ [,-]? ~ (?: (?:of|del?|in|on|el) \s )? (?: (?:the|la) \s )?"
# These are compiled on first use, as most runs have no reference date.
_RELATIVE = (
    _SHIFT,
    rf"{START} {DAY} {OF} (?:the\s)? {_SHIFT}",
    rf"{_SHIFT} ~ ,? ~ on \s the \s (?=\d\d?[snrt]|O) {DAY} (?!~(?:of|[MD]))",
    rf"{_SHIFT} ~ (?P<day>\d\d?) (?P<unit>D) (?![_간])",
    rf"{_WEEKDAY} {_THEN} {_SHIFT}",
    rf"{_SHIFT} (?:'s|의)? {_THEN} {_WEEKDAY}",
    rf"(?P<which>X_*+) ~ {_WEEKDAY}",
    rf"{_WEEKDAY} \s (?P<which>X_*+) (?=~(?:[^\w\s]|\Z|a\s|at\s|por\s))",
    rf"{START} {DAY} {OF} {MONTH} {_THEN} {_SHIFT}",
    rf"{MONTH} ~ (?:(?:the\s)?{DAY})? {_THEN} {_SHIFT}",
    rf"{_SHIFT} ,? \s (?:in|on|en) \s {MONTH} (?> (?: ~ {DAY} (?![.:,]\d) )? ) (?!,?~\d)",
    rf"{_SHIFT} ~ (?P<month>\d\d?) 월 (?: ~ (?P<day>\d\d?) D )?",
)
_TERM = r"(?: (?:\d{1,4}|N_*+|(?<!half\s)(?<!of\s)(?:an?|another)\b) ~ [DE]_*+ | F_*+ )"
SPAN = rf"(?P<span> {_TERM} (?> (?: ~ ,? ~ (?:(?:and|y)\s)? {_TERM} ){{0,3}} ) )"
"""A length of time to count by: "two weeks and a day"."""
_COUNT = pattern(r"(?:(?P<count>\d{1,4}|N_*+)~)? (?P<unit>[DE]_*+) | (?P<days>F_*+)")
_WHOLE = r"(?!~,?~(?:(?:and|y)\s)?(?:[\dN]|(?:a\s)?half|medi))"
_OFFSETS = [
    (rf"\b (?:in|en|dans|dentro\sde|de\saqui\sa|za|через) \s ~ {SPAN} {_WHOLE}", 1),
    (rf"{START} {SPAN} ~ (?:from\snow|hence\b|(?:a\spartir\sde|desde)\sahora|이?후|뒤)", 1),
    (rf"{START} {SPAN} ~ (?:from|after|a\spartir\sde|desde) \s {_SHIFT}", 1),
    (rf"{_SHIFT} ~ (?:으?로)? 부터 ~ {SPAN} ~ (?:이?후|뒤)", 1),
    (rf"{START} {SPAN} ~ (?:ago|before) \s {_SHIFT}", -1),
    (rf"{START} {SPAN} ~ (?:ago\b|back(?!\w|[\s-]\w)|atras\b|temu\b|назад|전)", -1),
    (rf"\b (?:vor|il\sy\sa|hace) \s ~ {SPAN} {_WHOLE}", -1),
]
_ANCHOR = pattern(r"""
    \s~ (?: of | from | after | before | following | prior | nach | ab | apres | del? | desde
          | tras | despues | od | po | после | с | in\s(?:M|each|every) )
    (?![a-zа-я]) (?!~(?:R|now|P))
""")
_DETERMINERS = tuple(
    f"{word} "
    for word in ("the", "my", "your", "our", "his", "her", "their", "its", "every", "each")
)
_NAME = re.compile(r"\s(?!(?:on|at|in)\b)\w")
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "year": 12}


def candidates(view: View, today: date) -> Iterator[Mention]:
    for form in map(pattern, _RELATIVE) if re.search("[RX]", view.mask) else ():
        for match in form.finditer(view.mask):
            # The "3 March" of "tomorrow, 3 March" is a date of its own.
            is_apart = "month" in form.groupindex and view.value(match, "shift")[0] != "year"
            if _is_cut(view, match) or _has_other_anchor(view, match):
                yield Mention(*match.span(), ())
            elif not is_apart and (view.value(match, "unit") or ("day",))[0] == "day":
                yield Mention(*match.span(), within_calendar(_relative, view, match, today))
    for source, sign in _OFFSETS:
        for match in pattern(source).finditer(view.mask):
            days = within_calendar(_offset, view, match, today, sign)
            yield Mention(*match.span(), () if _has_other_anchor(view, match) else days)


def _has_other_anchor(view: View, match: re.Match[str]) -> bool:
    """As in "in 30 days from delivery", "the last Friday of each month" and "the next year"."""
    start, end = match.span()
    phrase = view.folded[start:end]
    is_ordinal = re.search(r"\b(?:last|next|following|previous|ultim[oa]|letzten)\b", phrase)
    if is_ordinal and is_ordinal.start() == 0 and view.folded.endswith(_DETERMINERS, 0, start):
        return True
    is_counted = "span" in match.re.groupindex and not re.search("R|ago|now", match[0])
    return bool((is_ordinal or is_counted) and _ANCHOR.match(view.mask, end))


def _is_cut(view: View, match: re.Match[str]) -> bool:
    """Whether a phrase has taken its last word from the next: "the week after next Friday"."""
    end = match.end("shift") if "shift" in match.re.groupindex else 0
    is_open = view.folded.endswith((" next", " last"), 0, end)
    return is_open and bool(_NAME.match(view.mask, end))


def within_calendar(read: Callable[..., tuple[str, ...]], *arguments: object) -> tuple[str, ...]:
    with suppress(OverflowError):
        return read(*arguments)
    return ()


def months_on(today: date, count: int) -> tuple[int, int]:
    year, month = divmod(12 * today.year + today.month - 1 + count, 12)
    return year, month + 1


def nth_day(year: int, month: int, weekday: int | None, nth: int) -> tuple[str, ...]:
    """The nth such weekday of a month, or its nth day. The last is -1."""
    if not iso(year, month, 1):
        return ()
    first, length = monthrange(year, month)
    days = [n + 1 for n in range(length) if weekday in (None, (first + n) % 7)]
    return iso(year, month, days[nth - (nth > 0)]) if 0 < abs(nth) <= len(days) else ()


def counted(view: View, match: re.Match[str], anchor: date, sign: int) -> tuple[str, ...]:
    """The date that lies a match's span after the anchor, or before it."""
    months = days = 0
    for term in _COUNT.finditer(view.mask, *match.span("span")):
        if term["days"]:
            days += view.value(term, "days")
            continue
        count = view.value(term, "count") if term["count"] else 1
        unit = view.value(term, "unit")[0]
        if unit not in _DAYS | _MONTHS:
            return ()
        days, months = days + count * _DAYS.get(unit, 0), months + count * _MONTHS.get(unit, 0)
    moved = iso(*months_on(anchor, sign * months), anchor.day)
    return tuple((date.fromisoformat(day) + timedelta(sign * days)).isoformat() for day in moved)


def _relative(view: View, match: re.Match[str], today: date) -> tuple[str, ...]:
    weekday, day, month = (view.value(match, part) for part in ("weekday", "day", "month"))
    unit, count = view.value(match, "shift") or ("week", view.value(match, "which"))
    if unit == "day":
        named = today + timedelta(count)
        return () if day or month or weekday not in (None, named.weekday()) else (str(named),)
    if unit == "week" and weekday is not None:
        days = {weekday - today.weekday() + 7 * count}
        if "which" in match.re.groupindex:
            # "Next Friday" is the first one to come for some, and next week's for others.
            ahead = (weekday - today.weekday()) % 7
            nearest = ahead - 7 if count < 0 else ahead or (7 if count else 0)
            days = {nearest} if count in (JUST_PAST, JUST_AHEAD) else days | {nearest}
        return tuple((today + timedelta(offset)).isoformat() for offset in sorted(days))
    if unit == "month" and weekday is None and month is None:
        return iso(*months_on(today, count), day)
    if unit == "year" and month is not None:
        return iso(today.year + count, month, day)
    return (str(today.year + count),) if unit == "year" and not day and weekday is None else ()


def _offset(view: View, match: re.Match[str], today: date, sign: int) -> tuple[str, ...]:
    base, shift = view.value(match, "shift") or ("day", 0)
    return counted(view, match, today + timedelta(shift), sign) if base == "day" else ()

"""The parts of a date: their patterns in a mask, and the ISO form that they make."""

from datetime import date

from genie.normalize.conventions import Context

PIVOT = 69
"""Two-digit years from here on are 19xx and the rest 20xx, as in POSIX."""

# The look-ahead only saves time.
START = r"(?=[\dNOFa])(?<![\da-z$€£\#])(?<!\d[.,:/])"
END = r"(?![.,:/]?\d)"
YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
DAY = r"""
    (?P<day>\d\d?(?!\d)|[NO]_*+)
    (?P<th> [ ]?(?:st|nd|rd|th)\b | (?:\.?er|e?ro|do|to|\.?o|°|-?go|-?го|-?е)\b
          | (?<=_) \s? \( \d\d? [ ]? (?:st|nd|rd|th)? \) )?
"""
OF = r"""
    ~ (?: (?:day|D___?) \s ~ )?
    (?: (?:of|del?) \b (?: ~ (?:the\s~)? D__(?:__)? \s~ (?:of|de) \b )? | [./-] | (?<=[a-z]), )? ~
"""
MONTH = r"(?P<month>M_*+)"


def iso(year: int | None, month: int, day: int | None) -> tuple[str, ...]:
    """The one reading of these parts, or none if no calendar has them."""
    try:
        full = date(2000 if year is None else year, month, 1 if day is None else day).isoformat()
    except (ValueError, OverflowError):
        return ()
    if year is None:
        return () if day is None else (f"-{full[4:]}",)
    return (full[:7] if day is None else full,)


def full_year(short: int) -> int:
    return short + (1900 if short >= PIVOT else 2000)


def settled(orders: dict[str, tuple[str, ...]], context: Context) -> tuple[str, ...]:
    """The readings in the document's day order, or in each order if it shows none."""
    readings = tuple(dict.fromkeys(reading for found in orders.values() for reading in found))
    if len(readings) > 1 and len(context.day_orders) == 1:
        return orders.get(next(iter(context.day_orders)), readings)
    return readings

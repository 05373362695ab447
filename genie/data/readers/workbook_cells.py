"""What a workbook's cell means, which its number format may decide: 123 as `00000` is 00123."""

import datetime
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from openpyxl.utils.datetime import from_excel

from genie.data.readers.cells import Unreadable

_DIGITS = 15  # all that a spreadsheet keeps of a number
# Built-in date and time formats of East Asian and Thai Excel, which openpyxl takes for "General".
# Which parts each one shows depends on the language, which the file does not state.
_ASIAN_DATES = frozenset([*range(27, 37), *range(50, 59), *range(71, 82)])
_CONTROL = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
# In a number format: quoted or escaped text; a colour, a locale or padding; any other sign.
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')


def typed_value(cell: Any) -> Any:
    """A string, which is empty for an empty cell, or a number, a date, a time or a truth value."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unreadable(f"the cell shows the error {value}. Correct it, or empty it.")
    if isinstance(value, str):
        return _CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool | datetime.time):
        return value
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if not isinstance(value, datetime.date) and cell.style_array.numFmtId in _ASIAN_DATES:
        with suppress(OverflowError, ValueError):
            return from_excel(value, cell.parent.parent.epoch)
    pieces = _PIECE.findall(cell.number_format.split(";")[0])
    signs = "".join(sign for _, _, sign in pieces).lower()
    if isinstance(value, datetime.date):
        return _date(value, signs)
    return _number(Decimal(f"{value:.{_DIGITS}g}"), signs, pieces)


def _date(moment: datetime.date, signs: str) -> datetime.date | str:
    """A spreadsheet adds the day to `March 2026` and the year to `3 March`, but hides them."""
    if "m" in signs and "h" not in signs:
        has_year = re.search("[yeb]", signs)  # e and b count from an era
        if has_year and "d" not in signs and moment.day == 1:
            return f"{moment.year:04}-{moment.month:02}"
        if "d" in signs and not has_year:
            return f"--{moment.month:02}-{moment.day:02}"
    return moment


def _number(number: Decimal, signs: str, pieces: list[tuple[str, str, str]]) -> object:
    if number.adjusted() >= _DIGITS:
        return Unreadable(
            f"a spreadsheet keeps only {_DIGITS} digits of a number. Format the column as text, "
            "and enter the value again."
        )
    if "00" in signs and not re.search("[.,%e/]", signs) and number == abs(int(number)):
        return _code(f"{int(number):0{signs.count('0')}}", pieces)
    shown = number.scaleb(2) if "%" in signs else number
    # Written decimals are kept, but none that the format hides is lost.
    decimals = len(found[1]) if (found := re.search(r"\.(0+)", signs)) else 0
    exact = f"{shown:f}"
    padded = f"{shown:.{max(decimals, len(exact.partition('.')[2]))}f}"
    return f"{padded}%" if "%" in signs else Decimal(padded)


def _code(digits: str, pieces: list[tuple[str, str, str]]) -> str:
    """The digits set into a format such as `000-0000`, from the right."""
    places = sum(sign in ("0", "#", "?") for _, _, sign in pieces)
    spare = max(len(digits) - places, 0)
    fill = iter([*[""] * (places - len(digits)), digits[: spare + 1], *digits[spare + 1 :]])
    return "".join(
        next(fill) if sign in ("0", "#", "?") else quoted + escaped + sign
        for quoted, escaped, sign in pieces
    )

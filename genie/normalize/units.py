"""The currency, unit, or mark of credit that stands beside a number."""

import re
from typing import NamedTuple

from genie.normalize.conventions import is_currency
from genie.normalize.masking import View
from genie.normalize.phrases import fold, pattern

_CURRENCY_BEFORE = re.compile(r"(?P<unit>C_*)(?:(?<=_)\.)?[ \t\xa0]{0,8}(?:[-(] ?)?\Z")
# The rand, naira, pula, kwacha and quetzal, which anywhere but before an amount are only letters.
_LETTER_BEFORE = pattern(r"""
    (?<![\w.]) (?: R[ ]? (?=[1-9]\d) | [RNPKQ] (?=\d{1,3}[.,]\d\d) | R[ ]? (?=\d[ .,]\d\d) )
""")
_UNIT_AFTER = pattern(r"""
    (?: [.,/]-{1,2} | (?<=_)\. | (?P<sign>[-)])(?=[ \xa0]?C) )? (?P<gap>[ \t\xa0]{0,3}|-)
    (?:de[ ]|d')? (?P<unit> [CUDE]_* | (?<=\d)[pc](?![^\W_]|\.m) )
""")
_ENTRY_AFTER = re.compile(r"[ \t\xa0]{0,2}\(?([CD]R|[CD]r|[cd]r)\b(?!\.? [A-Z][a-z])")
_ENTRY_BEFORE = re.compile(r"(?:^|[\t:] ?)([CD]R) \Z", re.MULTILINE)


class Unit(NamedTuple):
    """code: a currency's, which is empty if it names no country; None for any other unit."""

    start: int
    end: int
    written: str
    code: str | None


def before(view: View, start: int, first: int = 0, money: bool = False) -> Unit | None:
    """The currency that goes with the number at `start`, and not with one that ends by `first`."""
    if not (match := _CURRENCY_BEFORE.search(view.mask, max(first, start - 40), start)):
        letters = (_LETTER_BEFORE.match(view.text, start - size) for size in (1, 2) if money)
        letter = next((one for one in letters if one and one.end() == start), None)
        return letter and Unit(letter.start(), letter.start() + 1, letter[0][0], "")
    start, end = match.span("unit")
    last = view.mask[max(0, start - 2) : start].rstrip(" \xa0")[-1:]
    trails = (last.isdecimal() or last == "_") and (
        view.mask[end].isspace() or view.mask[end] == "-"
    )
    if trails or not is_currency(view, start, end) or view.folded[start:end] == "won":
        return None
    return Unit(start, end, view.text[start:end], view.meanings[start])


def after(view: View, end: int) -> Unit | None:
    if not (match := _UNIT_AFTER.match(view.mask, end)) or _ENTRY_AFTER.match(view.text, end):
        return None
    start, stop = match.span("unit")
    if view.mask[start] != "C":
        return Unit(start, stop, view.text[start:stop], None)
    # A currency that is closer to the next figure is that one's.
    is_apart = "\t" in match["gap"] or match["sign"]
    rest = view.mask[stop : stop + 2]
    is_next = start > end and (rest.lstrip(" ") if is_apart else rest)[:1].isdecimal()
    if is_next or not is_currency(view, start, stop):
        return None
    return Unit(start, stop, view.text[start:stop], view.meanings[start])


def chosen(first: Unit | None, last: Unit | None) -> Unit | None:
    """Of the units on both sides, the one that says more: the "CLP" of "$15.000 CLP"."""
    is_named = first and last and not first.code and last.written == last.code
    return last if is_named else first or last


def beside(view: View, start: int, end: int) -> str | None:
    unit = chosen(before(view, start), after(view, end))
    return unit.written if unit else None


def is_share(unit: str | None) -> bool:
    return bool(re.match(r"[%‰]|p[eoru]+ ?[cz]i?ent|процент|퍼센트", fold(unit or "")))


def entry_mark(view: View, start: int, end: int) -> str | None:
    """A statement's CR or DR. Which of them is negative depends on whose books they are."""
    mark = _ENTRY_AFTER.match(view.text, end)
    mark = mark or _ENTRY_BEFORE.search(view.text, max(0, start - 5), start)
    return mark[1] if mark else None

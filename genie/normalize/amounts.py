"""Amounts that are read only where one was asked for and the quote is the whole of it."""

import re
from dataclasses import replace
from decimal import Decimal

from genie.normalize.document import Document
from genie.normalize.numbers import IN_THOUSANDS, unit_beside
from genie.normalize.page import Mention, Page
from genie.normalize.phrases import pattern
from genie.normalize.terms import figure_value
from genie.normalize.words import CENT

_ARTICLE = pattern(r"(?<!of\s) \b (?P<half>half[\s-])? an? (?=\sC)")
_AND = r"(?: ,?\s (?:(?:con|and|y|et|und)\s)? )"
_CENTS = r"(?P<cents>\d\d?|N_*+)"
_UNNAMED = pattern(rf"[ ]? C_*+ (?: [ ] (?:con[ ])? {_CENTS} (?![.,:/]?\d|[ ]?[CUDS]) )?")
# Any word is a currency if cents follow it: "15 soles con 20 céntimos".
_NAMED = pattern(rf"(?:\s (?:[a-z]++|C_*+) ){{1,3}}? {_AND} (?:{_CENTS}|a) \s (?P<unit>C_*+)")
_HALF = pattern(r"\s? [CU]_*+ \s (?: and\sa\shalf | y\smedi[oa] | et\sdemie? ) \b")
_LATE_SCALE = pattern(r"(?<=\d) [ ]? C_*+ [ ] (?P<scale>S_*+) \W* \Z")
_FIGURE = r"(?P<figure> \d{1,12} (?:[.,]\d{1,6}){0,4} )"
_CODED = [
    pattern(rf"(?<![\w.,-]) {source} (?![\w-]|[.,]\d)")
    for source in (
        rf"{_FIGURE} \s? (?P<code>{IN_THOUSANDS})",
        rf"(?P<code>{IN_THOUSANDS}) \s? {_FIGURE}",
    )
]
_SCALES = {"k": 3, "t": 3, "m": 6, "b": 9}


def with_rest(page: Page, start: int, end: int, touched: list[Mention]) -> Mention | None:
    """Read an amount that goes on after its currency: "15 dollars 50", "7 EUR million"."""
    whole = touched[0] if touched else None
    if article := _ARTICLE.match(page.mask, start, end):
        unit = unit_beside(page, *article.span())
        whole = (
            Mention(*article.span(), ("0.5" if article["half"] else "1",), unit) if unit else None
        )
    if (
        whole
        and len(whole.readings) == 1
        and (late := _LATE_SCALE.match(page.mask, whole.end, end))
    ):
        scaled = Decimal(whole.readings[0]) * page.value(late, "scale")
        return replace(whole, end=late.end(), readings=(f"{scaled.normalize():f}",))
    if not whole or not "|".join(whole.readings).isdecimal():
        return whole if article else None
    count = whole.readings[0]
    if (half := _HALF.match(page.mask, whole.end)) and len(count) < 4:
        return replace(whole, end=half.end(), readings=(f"{count}.5",))
    if (rest := _NAMED.match(page.mask, whole.end)) and page.value(rest, "unit") == CENT:
        cents = f"{page.value(rest, 'cents') if rest['cents'] else 1:02}"
    elif (rest := _UNNAMED.match(page.mask, whole.end, end + 2)) and rest["cents"]:
        cents = rest["cents"] if rest["cents"].isdecimal() else str(page.value(rest, "cents"))
    else:
        return whole if article else None
    stop = rest.end("cents" if rest["cents"] else "unit")
    is_read = len(cents) == 2 and stop <= end
    return replace(whole, end=stop, readings=(f"{count}.{cents}",)) if is_read else None


def with_scaled_code(page: Page, start: int, end: int, document: Document) -> Mention | None:
    """Read "40 MEUR" or "TSEK 250", as Nordic and German accounts write."""
    for form in _CODED:
        match = form.search(page.folded, max(0, start - 6), end + 6)
        if not match or not start <= match.start("figure") < end:
            continue
        rest = page.mask[start : match.start()] + page.mask[match.end() : end]
        if (value := figure_value(match["figure"], document)) and not re.search(r"[\dNS]", rest):
            scaled = (Decimal(value.numerator) / value.denominator).scaleb(
                _SCALES[match["code"][0]]
            )
            unit = page.text[match.start("code") + 1 : match.end("code")]
            return Mention(*match.span("figure"), (f"{scaled.normalize():f}",), unit)
    return None

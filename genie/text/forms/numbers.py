"""Numbers and amounts: figures, spelt numbers, signs, scale words and the unit beside them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from decimal import Context, Decimal, localcontext

from genie.text.forms.conventions import currency_habits
from genie.text.forms.document import Document, is_currency
from genie.text.forms.page import Mention, Page, add_up
from genie.text.forms.phrases import pattern

ROLES = "SNDCUO"
_MAX_FIGURE = 60
_NUMBER = re.compile(r"(?:(?<![^\sC(-])\.)?\d++(?:[.,']\d++|\xa0\d{3}(?!\d))*+|N_*+|[¼½¾]")
_SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,8}(?:[.,]\d{1,20})?(?![.,/:-]?\d)")
_GROUPS = re.compile(r"[1-9]\d{0,2}(?:([.,'\s])(?:\d{3}\1)*\d{3}|(?:,\d\d)+,\d{3})|\d+")
_UNSETTLED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FRACTION = pattern(r"[ ]?(?P<glyph>[¼½¾]) | [ -](?P<top>[1357])/(?P<bottom>[248])(?![\d/])")
_HALF = pattern(r"[\s-] (?:and[\s-](?:a|N__)[\s-]half | et\sdemie? | y\smedi[oa]) \b")
_POINT = pattern(r"\s (?:point|komma|coma|punto|virgule|przecinek) (?:\s (?:N_*|oh\b))+")
_SCALE = pattern(r"(?: ~ | - ) (?P<scale>S_*)")
_NEXT_TERM = pattern(r"[ ]? (?P<count>\d{1,4}) (?![.,]?\d) (?=[ ]?S|(?P<last>))")
_LETTER = re.compile(r"(\s?)(k|mm|md|m|b)(?![^\W\d])", re.IGNORECASE)
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "md": 10**9}
# Part of a date, a time, a fraction, a power or a code; not a number in itself.
_BOUND_BEFORE = re.compile(r"(?:\d[/:⁄^]|\d[eE][+-]?)\Z")
_BOUND_AFTER = re.compile(r"[/:⁄^]\d|e[+-]?\d|[²³⅐-⅞]|[ ]\d{1,2}/\d{1,2}(?![\d/])")
_PARTS = pattern(r"[\s-] (?:half|halves|quarters?|(?:thir|[a-z]{3,9}t)[dh]s?) \b")
_CURRENCY_BEFORE = re.compile(r"(?P<unit>C_*)[ \t\xa0]{0,8}(?P<inside>[-(]?)\Z")
_UNIT_AFTER = pattern(r"(?:[.,]-{1,2})? (?:[ \t\xa0]{0,3}|-) (?:de[ ]|d')? (?P<unit>[CUD]_*)")
_PRICE_NEXT = re.compile(r"\d")
_MINUS = re.compile(r"(?:(?<![\w)%.,/-])-|\b(?:minus|negative|минус|마이너스)\s)\Z")
_TRAILING_MINUS = re.compile(r"-(?![ ]?[\w-])")
_CENTS = pattern(r"~ C_* ~ (?:and\s|,)? ~ (?P<cents>\d\d?|N_*) ~ (?P<unit>C_*)")
_OPENING = pattern(r"~ \( ~ (?:C_*~)?")
_CLOSING = pattern(r"~ \)")
_ARTICLE = re.compile("un[ea]?|eine?[mnrs]?(?<!eins)")


def find_numbers(page: Page, document: Document, *, money: bool = False) -> list[Mention]:
    """money: the numbers are wanted as amounts, which are read with more care."""
    found: list[Mention] = []
    with localcontext(Context(prec=3 * _MAX_FIGURE)):
        for mention in _scan(page, document, money):
            last = found[-1] if found else None
            closing = _CLOSING.match(page.mask, mention.end)
            if last and closing and _repeats(page, last, mention):
                # "Eighteen (18)" is one value, and is none if its two halves disagree.
                figure = max(last, mention, key=lambda half: page.mask[half.start] != "N")
                spelt = last if figure is mention else mention
                agreed = tuple(r for r in figure.readings if Decimal(r) in _values(spelt))
                unit = mention.unit or _unit_after(page, closing.end())[0] or last.unit
                found[-1] = Mention(last.start, closing.end(), agreed, unit)
            else:
                found.append(mention)
    return [mention for mention in found if mention.readings]


def spaced_figure(text: str) -> str | None:
    """The value of a figure grouped by plain spaces, if the text is just that."""
    return _read_figure(text)[0] if _SPACED.fullmatch(text) else None


def _values(mention: Mention) -> list[Decimal]:
    return [Decimal(reading) for reading in mention.readings]


def _repeats(page: Page, first: Mention, second: Mention) -> bool:
    one_spelt = (page.mask[first.start] == "N") != (page.mask[second.start] == "N")
    return one_spelt and bool(_OPENING.fullmatch(page.mask, first.end, second.start))


def _scan(page: Page, document: Document, money: bool) -> Iterator[Mention]:
    mask, done = page.mask, 0
    while match := _NUMBER.search(mask, done):
        start, end = match.span()
        before = _CURRENCY_BEFORE.search(mask, max(done, start - 40), start)
        if before and not _is_prefix(page, before):
            before = None
        if (spaced := _SPACED.match(mask, start)) and _is_grouped(spaced[0], document, before):
            end = spaced.end()
        done = end
        glued = mask[start - 1 : start].isalpha() and mask[start - 1].isascii() and not before
        if (
            (end - start > _MAX_FIGURE and mask[start] != "N")
            or (glued and match[0].isdecimal() and mask[start - 1].islower())
            or _BOUND_BEFORE.search(page.folded, max(0, start - 3), start)
        ):
            continue
        counts, end = _counts(page, start, end)
        scaled, done = _scaled(page, counts, end, bool(before), money)
        unit, code = _unit_after(page, done)
        if before:
            unit, code = page.text[slice(*before.span("unit"))], page.meanings[before.start()]
        if len(scaled) == 2:
            mark = _decimal_mark(document, mask[end - 4], code, is_scaled=done > end)
            scaled = scaled if not mark else [scaled[mark == mask[end - 4]]]
        if (cents := _CENTS.match(mask, done)) and _is_cents(page, cents, scaled):
            scaled = [value + Decimal(page.value(cents, "cents")).scaleb(-2) for value in scaled]
            done = cents.end("cents")
        if _BOUND_AFTER.match(page.folded, done):
            continue
        if mask[start] == "N" and (
            _PARTS.match(page.folded, done)
            or (not unit and _ARTICLE.fullmatch(page.folded, start, done))
        ):
            continue
        readings = tuple(f"{value:f}" for value in scaled)
        yield _signed(page, Mention(start, done, readings, unit), before, money)


def _is_prefix(page: Page, currency: re.Match[str]) -> bool:
    """Whether a currency goes with the number after it, and not with one before."""
    start, end = currency.span("unit")
    before = page.mask[max(0, start - 2) : start].rstrip(" \xa0")[-1:]
    trails = (before.isdecimal() or before == "_") and page.mask[end].isspace()
    return not trails and is_currency(page, start, end) and page.folded[start:end] != "won"


def _unit_after(page: Page, end: int) -> tuple[str | None, str | None]:
    """The unit as written, and for a currency its code, which is empty if it is not known."""
    if not (match := _UNIT_AFTER.match(page.mask, end)):
        return None, None
    start, stop = match.span("unit")
    if page.mask[start] != "C":
        return page.text[start:stop], None
    if not is_currency(page, start, stop) or (start > end and _PRICE_NEXT.match(page.mask, stop)):
        return None, None
    return page.text[start:stop], page.meanings[start]


def _is_grouped(figure: str, document: Document, currency: object) -> bool:
    """Whether plain spaces group one number: "2 100.00" may be a quantity and a price."""
    if currency or " 0" in figure or "," in figure:
        return True
    return "." not in figure and (document.decimal_marks or document.language_marks) != {"."}


def _read_figure(figure: str) -> list[str]:
    """A figure's value; or, for the likes of "1.234", its value if grouped and if not."""
    if _UNSETTLED.fullmatch(figure):
        return [figure[:-4] + figure[-3:], f"{figure[:-4]}.{figure[-3:]}"]
    if _GROUPS.fullmatch(figure):
        return [re.sub(r"\D", "", figure)]
    cut = max(figure.rfind("."), figure.rfind(","))
    whole, fraction = figure[:cut] or "0", figure[cut + 1 :]
    if cut < 0 or figure[cut] in whole or not (_GROUPS.fullmatch(whole) and fraction.isdecimal()):
        return []
    return [re.sub(r"\D", "", whole) + "." + fraction]


def _counts(page: Page, start: int, end: int) -> tuple[list[Decimal], int]:
    """What a figure or a spelt number may be worth, with any fraction after it, and their end."""
    if page.mask[start] in "¼½¾":
        return [Decimal(unicodedata.numeric(page.mask[start]))], end
    if page.mask[start] != "N":
        counts = [Decimal(reading) for reading in _read_figure(page.mask[start:end])]
    elif point := _POINT.match(page.mask, end, end + 2 * _MAX_FIGURE):
        words = re.compile(r"N|\boh").finditer(page.mask, *point.span())
        digits = [str(page.meanings.get(word.start(), 0)) for word in words]
        # In "two point five million" the scale word has been joined to the last digit.
        scale = 10 ** (len(digits[-1]) - len(digits[-1].rstrip("0"))) if len(digits[-1]) > 3 else 1
        value = Decimal(f"{page.meanings[start]}.{''.join(digits)}")
        return [(value * scale).normalize() if scale > 1 else value], point.end()
    else:
        counts = [Decimal(page.meanings[start])]
    if part := _FRACTION.match(page.mask, end):
        glyph = part["glyph"] and Decimal(unicodedata.numeric(part["glyph"]))
        extra = glyph or Decimal(part["top"]) / Decimal(part["bottom"])
        return [count + Decimal(extra) for count in counts], part.end()
    if part := _HALF.match(page.mask, end):
        return [count + Decimal("0.5") for count in counts], part.end()
    return counts, end


def _scaled(
    page: Page, counts: list[Decimal], end: int, priced: bool, money: bool
) -> tuple[list[Decimal], int]:
    """The counts times the scale words after them ("2.5 million", "3만 5000"), and their end."""
    parts: list[tuple[str, int]] = []
    while len(parts) < 12 and (scale := _SCALE.match(page.mask, end)):
        parts.append(("S", page.value(scale, "scale")))
        end = scale.end()
        term = _NEXT_TERM.match(page.mask, end)
        if term and (term["last"] is None or page.folded[end - 1] >= "가"):
            if add_up([("N", 1), *parts, ("N", int(term["count"]))]) is None:
                break
            parts.append(("N", int(term["count"])))
            end = term.end()
    if not parts and (letter := _LETTER.match(page.text, end)):
        priced = priced or _unit_after(page, letter.end())[1] is not None
        if priced or letter[0] in ("k", "K", "M"):
            parts, end = [("S", _LETTERS[letter[2].lower()])], letter.end()
        elif money:
            return [], end
    if not parts:
        return counts, end
    totals = (add_up([("N", count), *parts]) for count in counts)
    return [Decimal(total).normalize() for total in totals if total is not None], end


def _decimal_mark(document: Document, mark: str, currency: str | None, is_scaled: bool) -> str:
    """The decimal mark by which to read a figure like "1.234", or "" if nothing settles it."""
    marks = document.decimal_marks
    if not marks and currency is not None:
        from babel.numbers import get_currency_precision

        home = currency_habits(currency).decimal or ("." if not currency else "")
        marks = (document.language_marks | {home}) - {""}
        # Prices seldom have three decimals, so any sign of grouping is enough, and so is none.
        if not is_scaled and get_currency_precision(currency) < 3 and marks != {mark}:
            return "," if mark == "." else "."
        if not home and not is_scaled:
            return ""
    elif not marks:
        marks = (document.language_marks | {c.decimal for c in document.currencies}) - {""}
    return next(iter(marks)) if len(marks) == 1 else ""


def _is_cents(page: Page, cents: re.Match[str], values: list[Decimal]) -> bool:
    named = page.folded[slice(*cents.span("unit"))] in ("cent", "cents", "pence")
    return named and page.value(cents, "cents") < 100 and all(value % 1 == 0 for value in values)


def _signed(page: Page, number: Mention, currency: re.Match[str] | None, money: bool) -> Mention:
    start, end, mask = number.start, number.end, page.mask
    inside, lead = (currency["inside"], currency.start()) if currency else ("", start)
    has_mark = bool(re.search(r"[.,]\d", mask[start:end]))
    bracketed = mask[start - 1 : start] == "(" and mask[end : end + 1] == ")" and has_mark
    if inside == "-":
        start -= 1
    elif bracketed and inside:
        start, end = start - 1, end + 1
    elif minus := _MINUS.search(page.folded, max(0, lead - 9), lead):
        start = minus.start()
    elif has_mark and _TRAILING_MINUS.match(mask, end):
        end += 1
    elif bracketed and money and mask[max(0, start - 3) : start - 1].strip()[-1:] != "_":
        # Accounts write a loss in brackets, and prose an aside.
        return replace(number, readings=())
    else:
        return number
    negated = tuple(f"-{value}" if value.strip("0.") else value for value in number.readings)
    return Mention(start, end, negated, number.unit)

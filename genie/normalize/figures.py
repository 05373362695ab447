"""What a figure or a spelt number is worth, with its fraction and its scale words."""

import re
import unicodedata
from decimal import Decimal

from genie.normalize.conventions import WHOLE_CURRENCIES, Context, currency_formats
from genie.normalize.masking import View, add_up
from genie.normalize.phrases import is_hangul, pattern

MAX_FIGURE = 60
POINTS = "point|komma|coma|punto|virgule|przecinek|점"
SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,8}(?:[.,]\d{1,20})?(?![.,/:-]?\d)")
LOOSE = re.compile(rf"{SPACED.pattern}|\d[\d.,]{{0,20}}(?:[ \t][.,]|[.][ \t]|,\t)\d\d")
"""A figure with gaps in it, which is one number if it is quoted as one."""
_GROUPS = re.compile(r"[1-9]\d{0,2}(?:([.,'\s])(?:\d{3}\1)*\d{3}|(?:,\d\d)+,\d{3})|\d+")
_UNSETTLED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FRACTION = pattern(r"""
    [ ]? (?P<glyph>[¼½¾]) | [ -]{1,2} (?P<top>[1357]) / (?P<bottom>[248]) (?![\d/])
    | [\s-] (?: and [\s-] (?:(?:a|one)[\s-])? (?:half|(?P<quarter>quarter)) | et\sdemie? ) \b
    | \s y \s (?:medi[oa]|(?P<cuarto>cuarto)) \b | \s and \s (?P<cents>\d\d|no) /100 \b
""")
_DECIMALS = pattern(rf"\s (?:{POINTS}) (?:\s (?:N_*|oh\b))+")
_UNEVEN_SCALE = re.compile("hundred|lakh|crore|dozen|docena")
_DIGIT = re.compile(r"N|\boh")
# A Korean scale word that runs on into unknown syllables is the start of another word.
_SCALE = pattern(r"(?: - | ~ ) (?P<scale>S_*+) (?=[^가-힣]|[입이은는을를의에과와]|\Z)")
_NEXT_TERM = pattern(r"[ ]? (?P<count>\d{1,4}) (?![.,]?\d) (?P<scaled>(?=[ ]?S))?")


def read_figure(figure: str) -> list[str]:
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


def counts(view: View, start: int, end: int) -> tuple[list[Decimal], int]:
    """What the number at these offsets may be worth, with any fraction after it, and its end."""
    if view.mask[start] in "¼½¾":
        return [Decimal(unicodedata.numeric(view.mask[start]))], end
    if view.mask[start] != "N":
        figure = re.sub(r"\s?([.,])\s?", r"\1", view.mask[start:end])
        values = [Decimal(reading) for reading in read_figure(figure)]
    elif decimals := _DECIMALS.match(view.mask, end, end + 2 * MAX_FIGURE):
        words = _DIGIT.finditer(view.mask, *decimals.span())
        digits = [str(view.meanings.get(word.start(), 0)) for word in words]
        value = Decimal(f"{view.meanings[start]}.{''.join(digits)}")
        if _UNEVEN_SCALE.search(view.folded, *decimals.span()):
            return [], decimals.end()
        # In "two point five million" the scale word has been joined to the last digit.
        if zeros := re.search("(?:000)+$", digits[-1]):
            value = value.scaleb(len(zeros[0])).normalize()
        return [value], decimals.end()
    else:
        values = [Decimal(view.meanings[start])]
    if not (part := _FRACTION.match(view.folded, end)):
        return values, end
    if part["cents"]:  # as on a cheque
        cents = Decimal("." + part["cents"].replace("no", "00"))
        return [value + cents for value in values], part.end()
    if part["top"]:
        extra = Decimal(part["top"]) / Decimal(part["bottom"])
    else:
        spelt = "¼" if part["quarter"] or part["cuarto"] else "½"
        extra = Decimal(unicodedata.numeric(part["glyph"] or spelt))
    # "A million and a half" adds half a million, not a half.
    if re.search(r"(?:dozen|docena)s?$", view.folded[start:end]):
        return [], part.end()
    return [value + extra for value in values if value % 1000 or not value], part.end()


def scale_words(view: View, end: int) -> tuple[list[tuple[str, int]], int]:
    """The scale words and smaller terms after a number ("3만 5000"), and where they end."""
    parts: list[tuple[str, int]] = []
    while len(parts) < 12 and (scale := _SCALE.match(view.mask, end)):
        size = view.value(scale, "scale")
        # A table's column of units has dozens, and "3 千葉" is an address.
        is_apart = scale.start("scale") > end and _is_han(view.folded[scale.end() - 1])
        if ("\t" in scale[0] and size < 1000) or (
            is_apart and _is_han(view.mask[scale.end() : scale.end() + 1])
        ):
            break
        parts.append(("S", size))
        end = scale.end()
        term, last = _NEXT_TERM.match(view.mask, end), view.folded[end - 1]
        if term and (
            term["scaled"] is not None or is_hangul(last) or (_is_han(last) and term[0].isdecimal())
        ):
            if add_up([("N", 1), *parts, ("N", int(term["count"]))]) is None:
                break
            parts.append(("N", int(term["count"])))
            end = term.end()
    return parts, end


def _is_han(char: str) -> bool:
    return "一" <= char <= "鿿"


def decimal_mark(
    context: Context, figure: str, currency: str | None, is_scaled: bool, money: bool = False
) -> str:
    """The decimal mark by which to read a figure like "1.234", or "" if nothing settles it.

    currency: the code beside it; empty for one that names no country.
    """
    from babel.numbers import get_currency_precision

    mark, marks = figure[-4], context.decimal_marks
    other = "," if mark == "." else "."
    if not (is_scaled or context.locale.decimal):
        is_price = money and currency is None
        # English news gives rates of exchange: "149.825 yen".
        is_rate = currency == "JPY" and mark == "." and "en" in context.detected
        if (currency in WHOLE_CURRENCIES and not is_rate) or (
            is_price and context.groups_prices(figure)
        ):
            return other
    # Whatever the locale, nobody writes "$ 250,000" for 250 dollars.
    is_round = not is_scaled and len(figure) > 5 and figure.endswith(",000")
    if is_round and currency in ("", "USD", "GBP"):
        return other
    if not marks and currency is not None:
        home = currency_formats(currency).decimal if currency else "."
        marks = (context.language_marks | {home}) - {""}
        # Prices seldom have three decimals, so any sign of grouping is enough, and so is none.
        if not is_scaled and get_currency_precision(currency) < 3 and marks != {mark}:
            return other
        if not home and not is_scaled:
            return ""
    elif not marks:
        homes = {currency_formats(code).decimal for code in context.currencies}
        marks = (context.language_marks | homes) - {""}
    return next(iter(marks)) if len(marks) == 1 else ""

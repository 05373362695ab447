"""Numbers that are read only where a number was asked for and the quote is the whole of one.

A search of the document would take every date for a fraction and many a code for a power.
"""

import re
from dataclasses import replace
from decimal import Decimal, localcontext
from fractions import Fraction

from genie.normalize import arithmetic, numbers, units
from genie.normalize.conventions import Context
from genie.normalize.masking import Mention, View
from genie.normalize.phrases import is_hangul, pattern
from genie.normalize.terms import Term, figure_value, is_denominator, terms
from genie.normalize.words import CENT

DIGITS = 15
"""The significant digits of a value whose decimals do not end."""

_MAX_QUOTE = 160
_LIMIT = 10**40
_FIGURE = r"\d{1,20} (?:[.,]\d{1,20}){0,6}"
_POWER = pattern(rf"""
    (?<![\w.,^+-]) (?P<minus>-)? (?P<base>{_FIGURE})
    (?: e | (?P<raised>\^) | [ ]?[x×*·][ ]? 10 (?: \^ | (?=-?[⁰¹²³⁴-⁹]) ) )
    (?P<power> [+-]? (?:\d{{1,2}}|[⁰¹²³⁴-⁹]{{1,2}}) ) (?![\da-z^]|[.,]\d)
""")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LAST_UNIT = re.compile(r"C_*\W*$|(?<=[가-힣_])[은는을를]$")
_VAGUE = re.compile(r"\w+s|[a-z]{1,4}")  # "thousands" or "k", with no count before it
_CORE = re.compile("M?(?:I(?=[SQN])|P(?=N))?[NSGQ](?:.*[NSGQ])?")
_LINK = r"~ (?: - | and|y|con|et|und|과|와|over|sobre|point|coma|점|분의|of\sa )? ~"
_GOES_BEFORE = pattern(
    rf"(?: (?:\d|[NS]_*) (?:{_LINK}(?:a\s)?|[.,/:^⁄]) | [a-z제] | 분의~ | - ) \Z"
)
_GOES_ON = pattern(rf"""
    {_LINK} (?:a\s)? (?: \d | [NOS]_*+ (?![^\W입이은는을를의에a-z]) ) | [.,/:^⁄]\d | ~ 분의 | [a-z]
""")
_NEXT_WORD = pattern(rf"{_LINK} (?:a\s)? (?P<word>[^\W\d가-힣]+)")
_ARTICLE = pattern(r"(?<!of\s) \b (?P<half>half[\s-])? an? (?=\sC)")
_AND = r"(?: ,?\s (?:(?:con|and|y|et|und)\s)? )"
_CENTS = r"(?P<cents>\d\d?|N_*+)"
_UNNAMED = pattern(rf"[ ]? C_*+ (?: [ ] (?:con[ ])? {_CENTS} (?![.,:/]?\d|[ ]?[CUDS]) )?")
# Any word is a currency if cents follow it: "15 soles con 20 céntimos".
_NAMED = pattern(rf"(?:\s (?:[a-z]++|C_*+) ){{1,3}}? {_AND} (?:{_CENTS}|a) \s (?P<unit>C_*+)")
_HALF = pattern(r"\s? [CU]_*+ \s (?: and\sa\shalf | y\smedi[oa] | et\sdemie? ) \b")
_LATE_SCALE = pattern(r"(?<=\d) [ ]? C_*+ [ ] (?P<scale>S_*+) \W* \Z")
_COUNT = r"(?P<figure> \d{1,12} (?:[.,]\d{1,6}){0,4} )"
_CODED = [
    pattern(rf"(?<![\w.,-]) {source} (?![\w-]|[.,]\d)")
    for source in (
        rf"{_COUNT} \s? (?P<code>{numbers.IN_THOUSANDS})",
        rf"(?P<code>{numbers.IN_THOUSANDS}) \s? {_COUNT}",
    )
]
_SCALES = {"k": 3, "t": 3, "m": 6, "b": 9}


def read_number(
    view: View, start: int, end: int, touched: list[Mention], context: Context
) -> Mention | None:
    """touched: what a search found in the quote."""
    return (
        _with_rest(view, start, end, touched)
        or _with_scaled_code(view, start, end, context)
        or read_expression(view, start, end, context)
    )


def read_expression(view: View, start: int, end: int, context: Context) -> Mention | None:
    """A fraction, a power, or a number that mixes figures and words in any way."""
    if end - start > _MAX_QUOTE:
        return None
    if power := _POWER.search(view.folded, start, end + 2):
        rest = view.mask[start : power.start()] + view.mask[power.end() : end]
        found = set() if re.search(r"[\dNS]", rest) else _power(power, context)
        first, last = power.span()
    else:
        unit = _LAST_UNIT.search(view.mask, start, end)
        quote = view.folded[start : unit.start() if unit else end]
        if not (core := _core(terms(quote, context), quote, quote == view.folded.strip())):
            return None
        first, last = start + core[0].start, start + core[-1].end
        # The search knows a figure with a plain scale word, and had its reason to leave this one.
        is_refused = re.fullmatch(r"[\d.,]+\s?S_*", view.mask[first:last])
        if is_refused or _is_part(view, first, last, context):
            return None
        found = arithmetic.values(core, quote)
    if not found or last > end or any(v and not 1 / _LIMIT < abs(v) < _LIMIT for v in found):
        return None
    readings = tuple(_decimal(value) for value in sorted(found))
    return Mention(first, last, readings, units.beside(view, first, last))


def _power(match: re.Match[str], context: Context) -> set[Fraction]:
    if not (base := figure_value(match["base"], context)):
        return set()
    power = int(match["power"].translate(_SUPERSCRIPTS))
    value = base**power if match["raised"] else base * Fraction(10) ** power
    return {-value if match["minus"] else value}


def _core(found: list[Term], quote: str, is_alone: bool) -> list[Term]:
    """The terms of the number, if what else the quote holds cannot be part of it."""
    roles = "".join(term.role for term in found)
    if not (match := _CORE.search(roles)) or match[0] == "G":
        return []
    core, before, after = found[slice(*match.span())], roles[: match.start()], roles[match.end() :]
    # One word is a number only if it is all of the quote, and so are Korean syllables.
    is_loose = len(core) == 1 or any(is_hangul(quote[term.start]) for term in core)
    if re.search("[MPLKVR]", before + after) or (is_loose and "X" in before + after):
        return []
    if core[0].role == "S" and _VAGUE.fullmatch(quote, core[0].start, core[0].end):
        return []
    if match[0] == "GSG" and core[1].end == core[2].start and quote[core[1].start] == "k":
        return []  # "1k5" is 1500 to an engineer
    if match[0] == "GLG" and "X" in before:  # "Road 7/4" is an address
        return []
    # Whether a dash before a plain figure is a minus depends on the line that it stands in.
    is_dash = quote[core[0].start] == "-" and match[0] in ("MG", "MGS")
    return [] if is_dash and not (is_alone and match[0] == "MGS") else core


def _is_part(view: View, start: int, end: int, context: Context) -> bool:
    """Whether the number goes on outside these offsets."""
    if _GOES_BEFORE.search(view.mask, max(0, start - 40), start) or _GOES_ON.match(view.mask, end):
        return True
    is_bullet = view.folded.startswith("- ", start) and view.text[:start].rstrip(" ")[-1:] == "\n"
    word = _NEXT_WORD.match(view.folded, end)
    return is_bullet or bool(word and is_denominator(word["word"], context.languages))


def _decimal(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    digits = max(DIGITS, int(abs(value)).bit_length() // 3 + 3)
    with localcontext(prec=digits):
        return f"{(Decimal(value.numerator) / value.denominator).normalize():f}"


def _with_rest(view: View, start: int, end: int, touched: list[Mention]) -> Mention | None:
    """Read an amount that goes on after its currency: "15 dollars 50", "7 EUR million"."""
    whole = touched[0] if touched else None
    if article := _ARTICLE.match(view.mask, start, end):
        unit = units.beside(view, *article.span())
        whole = (
            Mention(*article.span(), ("0.5" if article["half"] else "1",), unit) if unit else None
        )
    if (
        whole
        and len(whole.readings) == 1
        and (late := _LATE_SCALE.match(view.mask, whole.end, end))
    ):
        scaled = Decimal(whole.readings[0]) * view.value(late, "scale")
        return replace(whole, end=late.end(), readings=(f"{scaled.normalize():f}",))
    if not whole or not "|".join(whole.readings).isdecimal():
        return whole if article else None
    count = whole.readings[0]
    if (half := _HALF.match(view.mask, whole.end)) and len(count) < 4:
        return replace(whole, end=half.end(), readings=(f"{count}.5",))
    if (rest := _NAMED.match(view.mask, whole.end)) and view.value(rest, "unit") == CENT:
        cents = f"{view.value(rest, 'cents') if rest['cents'] else 1:02}"
    elif (rest := _UNNAMED.match(view.mask, whole.end, end + 2)) and rest["cents"]:
        cents = rest["cents"] if rest["cents"].isdecimal() else str(view.value(rest, "cents"))
    else:
        return whole if article else None
    stop = rest.end("cents" if rest["cents"] else "unit")
    is_read = len(cents) == 2 and stop <= end
    return replace(whole, end=stop, readings=(f"{count}.{cents}",)) if is_read else None


def _with_scaled_code(view: View, start: int, end: int, context: Context) -> Mention | None:
    """Read "40 MEUR" or "TSEK 250", as Nordic and German accounts write."""
    for form in _CODED:
        match = form.search(view.folded, max(0, start - 6), end + 6)
        if not match or not start <= match.start("figure") < end:
            continue
        rest = view.mask[start : match.start()] + view.mask[match.end() : end]
        if (value := figure_value(match["figure"], context)) and not re.search(r"[\dNS]", rest):
            scaled = (Decimal(value.numerator) / value.denominator).scaleb(
                _SCALES[match["code"][0]]
            )
            unit = view.text[match.start("code") + 1 : match.end("code")]
            return Mention(*match.span("figure"), (f"{scaled.normalize():f}",), unit)
    return None

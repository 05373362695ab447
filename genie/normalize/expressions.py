"""Numbers that are read only where a number was asked for and the quote is the whole of one.

A search of the document would take every date for a fraction and many a code for a power.
"""

import re
from decimal import Context, Decimal
from fractions import Fraction

from genie.normalize import arithmetic, numbers
from genie.normalize.document import Document
from genie.normalize.page import Mention, Page
from genie.normalize.phrases import is_hangul, pattern
from genie.normalize.terms import Term, figure_value, is_denominator, terms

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


def read_expression(page: Page, start: int, end: int, document: Document) -> Mention | None:
    """A fraction, a power, or a number that mixes figures and words in any way."""
    if end - start > _MAX_QUOTE:
        return None
    if power := _POWER.search(page.folded, start, end + 2):
        rest = page.mask[start : power.start()] + page.mask[power.end() : end]
        found = set() if re.search(r"[\dNS]", rest) else _power(power, document)
        first, last = power.span()
    else:
        unit = _LAST_UNIT.search(page.mask, start, end)
        quote = page.folded[start : unit.start() if unit else end]
        if not (core := _core(terms(quote, document), quote)):
            return None
        first, last = start + core[0].start, start + core[-1].end
        if _is_part(page, first, last, document):
            return None
        found = arithmetic.values(core, quote)
    if not found or last > end or any(v and not 1 / _LIMIT < abs(v) < _LIMIT for v in found):
        return None
    readings = tuple(_decimal(value) for value in sorted(found))
    return Mention(first, last, readings, numbers.unit_beside(page, first, last))


def _power(match: re.Match[str], document: Document) -> set[Fraction]:
    if not (base := figure_value(match["base"], document)):
        return set()
    power = int(match["power"].translate(_SUPERSCRIPTS))
    value = base**power if match["raised"] else base * Fraction(10) ** power
    return {-value if match["minus"] else value}


def _core(found: list[Term], quote: str) -> list[Term]:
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
    if match[0] == "GLG" and "X" in before:  # "Road 7/4" is an address
        return []
    # A dash before a figure and words opens an item of a list.
    return [] if match[0] == "MG" and "X" in after else core


def _is_part(page: Page, start: int, end: int, document: Document) -> bool:
    """Whether the number goes on outside these offsets."""
    if _GOES_BEFORE.search(page.mask, max(0, start - 40), start) or _GOES_ON.match(page.mask, end):
        return True
    is_bullet = (
        page.folded[start : start + 2] == "- " and page.text[:start].rstrip(" ")[-1:] == "\n"
    )
    word = _NEXT_WORD.match(page.folded, end)
    return is_bullet or bool(word and is_denominator(word["word"], document.languages))


def _decimal(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    digits = max(DIGITS, int(abs(value)).bit_length() // 3 + 3)
    rounding = Context(prec=digits)
    return f"{rounding.normalize(rounding.divide(*map(Decimal, value.as_integer_ratio()))):f}"

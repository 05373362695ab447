"""Numbers and amounts: figures, spelt numbers, signs, scale words and the unit beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, localcontext

from genie.normalize import figures
from genie.normalize.conventions import Context, is_currency
from genie.normalize.masking import Mention, View, add_up
from genie.normalize.phrases import pattern
from genie.normalize.words import CENT

ROLES = "SNDCUO"
_NUMBER = re.compile(r"(?:(?<![^\sC(-])\.)?\d++(?:[.,']\d+|\xa0\d{3}(?!\d))*|N_*+|[¼½¾]")
_LETTER = re.compile(r"(\s?)(k|mm|md|m|b)(?![^\W\d])", re.IGNORECASE)
_SCALED_RANGE = pattern(r"~ (?:-|to|and|or|bis|a|do) ~ (?:C_*)? \d[\d.,]{0,6} ~ S")
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "md": 10**9}
IN_THOUSANDS = r"[kmtb](?:eur|usd|gbp|chf|sek|nok|dkk|aud|cad|nzd|pln|czk|huf|rub|jpy|cny|inr)"
# Part of a date, a time, a fraction, a power or a code; not a number in itself.
_BOUND_BEFORE = pattern(rf"(?: \d[/:⁄^] | \d[e^][+-]? | 분의\s? | \b{IN_THOUSANDS}\s? ) \Z")
_BOUND_AFTER = pattern(rf"""
    [/:⁄^]\d | e[+-]?\d | [²³⅐-⅞] | [ ]\d\d?/\d\d?(?![\d/]) | \s?분의 | \s?{IN_THOUSANDS}\b
    | \s (?: and\sa\shalf | y\smedi[oa] | et\sdemi )
""")
_PART_BEFORE = pattern(rf"""
    (?: {figures.POINTS} | \b (?:quarters?|medi[oa]|halbe[nr]?|demie?|pol) (?:\sof)? (?:\sa)? )
    [\s-]{{0,3}} \Z
""")
_HALF_BEFORE = re.compile(r"\bhalf[\s-](?:a[\s-])?\Z")
_PART_AFTER = pattern(r"""
    (?: \s (?:and|y|con|et) \s \w+ )? [\s-]{1,3} (?: half | halves | quarters? | medios? | tercios?
    | cuartos? | tiers | quarts | (?!centavo) [a-z]{1,30}(?:avo|esim[oa])s?
    | [a-z]{2,8}(?:red|and|ion)ths? ) \b
""")
_ORDINAL_AFTER = pattern(r"(?: \s (?:and|y|con|et) \s (?:a|N_*) )? [\s-]{1,3} O")
_CURRENCY_BEFORE = re.compile(r"(?P<unit>C_*)[ \t\xa0]{0,8}(?P<inside>[-(]?)\Z")
_UNIT_AFTER = pattern(
    r"(?:[.,]-{1,2}|(?<=_)\.)? (?:[ \t\xa0]{0,3}|-) (?:de[ ]|d')? (?P<unit>[CUDE]_*)"
)
_MINUS = re.compile(r"(?:(?<![\w)%.,/-])-|\b(?:minus|negative|минус|마이너스|영하)\s)\Z")
_TRAILING_MINUS = re.compile(r"-(?![ ]?[\w-])")
_CENTS = pattern(r"~ C_* ~ (?:and\s|y\s|con\s|,)? ~ (?P<cents>\d\d?|N_*) ~ (?P<unit>C_*)")
_OPENING = pattern(r"-? ~ [(\[] ~ (?:C_*~)?")
_CLOSING = pattern(r"~ [)\]]")
ARTICLE = re.compile("un[ea]?|eine?[mnrs]?(?<!eins)")


def find_numbers(view: View, context: Context, *, money: bool = False) -> list[Mention]:
    """money: the numbers are wanted as amounts, which are read with more care."""
    found: list[Mention] = []
    with localcontext(prec=3 * figures.MAX_FIGURE):
        for mention in _scan(view, context, money):
            last = found[-1] if found else None
            closing = _CLOSING.match(view.mask, mention.end)
            if last and closing and _repeats(view, last, mention):
                # "Eighteen (18)" is one value, and is none if its two halves disagree.
                figure = max(last, mention, key=lambda half: view.mask[half.start] != "N")
                spelt = last if figure is mention else mention
                agreed = tuple(r for r in figure.readings if Decimal(r) in _values(spelt))
                unit = mention.unit or _unit_after(view, closing.end())[0] or last.unit
                found[-1] = Mention(last.start, closing.end(), agreed, unit)
            else:
                found.append(mention)
    return [mention for mention in found if mention.readings]


def _values(mention: Mention) -> list[Decimal]:
    return [Decimal(reading) for reading in mention.readings]


def _repeats(view: View, first: Mention, second: Mention) -> bool:
    one_spelt = (view.mask[first.start] == "N") != (view.mask[second.start] == "N")
    return one_spelt and bool(_OPENING.fullmatch(view.mask, first.end, second.start))


def _scan(view: View, context: Context, money: bool) -> Iterator[Mention]:
    mask, done = view.mask, 0
    while match := _NUMBER.search(mask, done):
        start, end = match.span()
        before = _CURRENCY_BEFORE.search(mask, max(done, start - 40), start)
        if before and not _is_prefix(view, before):
            before = None
        spaced = figures.SPACED.match(mask, start)
        if spaced and (before or _is_grouped(spaced[0], context)):
            end = spaced.end()
        if end - start > figures.MAX_FIGURE and mask[start] != "N":
            done = end
            continue
        counts, counted = figures.counts(view, start, end)
        values, done = _scaled(view, counts, counted, bool(before), money)
        unit, code = _unit_after(view, done)
        if before:
            unit, code = view.text[slice(*before.span("unit"))], view.meanings[before.start()]
        if len(values) == 2:
            own = mask[end - 4]
            mark = figures.decimal_mark(context, own, code, is_scaled=done > counted)
            values = [values[mark == own]] if mark else values
        if (cents := _CENTS.match(mask, done)) and _is_cents(view, cents, values):
            values = [value + Decimal(view.value(cents, "cents")).scaleb(-2) for value in values]
            done = cents.end("cents")
        if mask[start] == "N" and (half := _HALF_BEFORE.search(mask, max(0, start - 7), start)):
            start, values = half.start(), [value / 2 for value in values]
        number = Mention(start, done, tuple(f"{value:f}" for value in values), unit)
        if _stands_alone(view, number):
            yield _signed(view, number, before, money)


def _stands_alone(view: View, number: Mention) -> bool:
    """Whether a number is one in itself, and no part of a code, a fraction or the like."""
    start, end, lead = number.start, number.end, max(0, number.start - 16)
    if _BOUND_BEFORE.search(view.folded, lead, start) or _BOUND_AFTER.match(view.folded, end):
        return False
    if view.folded[start - 1 : start] == "제":  # 제3조 is Article 3, not three trillion
        return "S" not in view.mask[start:end]
    if view.mask[start] != "N":
        return not ("a" <= view.mask[start - 1 : start] <= "z" and view.mask[start:end].isdecimal())
    is_article = not number.unit and ARTICLE.fullmatch(view.folded, start, end)
    is_part = _PART_AFTER.match(view.folded, end) or _ORDINAL_AFTER.match(view.mask, end)
    return not (is_article or is_part or _PART_BEFORE.search(view.folded, lead, start))


def _is_prefix(view: View, currency: re.Match[str]) -> bool:
    """Whether a currency goes with the number after it, and not with one before."""
    start, end = currency.span("unit")
    before = view.mask[max(0, start - 2) : start].rstrip(" \xa0")[-1:]
    trails = (before.isdecimal() or before == "_") and view.mask[end].isspace()
    return not trails and is_currency(view, start, end) and view.folded[start:end] != "won"


def _unit_after(view: View, end: int) -> tuple[str | None, str | None]:
    """The unit as written, and for a currency its code, which is empty if it is not known."""
    if not (match := _UNIT_AFTER.match(view.mask, end)):
        return None, None
    start, stop = match.span("unit")
    if view.mask[start] != "C":
        return view.text[start:stop], None
    if not is_currency(view, start, stop) or (
        start > end and view.mask[stop : stop + 1].isdecimal()
    ):
        return None, None
    return view.text[start:stop], view.meanings[start]


def unit_beside(view: View, start: int, end: int) -> str | None:
    before = _CURRENCY_BEFORE.search(view.mask, max(0, start - 40), start)
    if before and _is_prefix(view, before):
        return view.text[slice(*before.span("unit"))]
    return _unit_after(view, end)[0]


def _is_grouped(figure: str, context: Context) -> bool:
    """Whether plain spaces group one number: "2 100.00" may be a quantity and a price."""
    if " 0" in figure or "," in figure:
        return True
    return "." not in figure and (context.decimal_marks or context.language_marks) != {"."}


def _scaled(
    view: View, counts: list[Decimal], end: int, priced: bool, money: bool
) -> tuple[list[Decimal], int]:
    """The counts times the scale words or the letter after them, and their end."""
    parts, end = figures.scale_words(view, end)
    if not parts and (letter := _LETTER.match(view.text, end)):
        priced = priced or _unit_after(view, letter.end())[1] is not None
        is_billions = letter[0] in ("b", "B") and any(count % 1 for count in counts)
        if priced or is_billions or letter[0] in ("k", "K", "M") or letter[0][1:] == "k":
            parts, end = [("S", _LETTERS[letter[2].lower()])], letter.end()
        elif money or letter[2].isupper() or not _unit_after(view, end)[0]:
            # "5m" may be metres or millions.
            return [], end
    if not parts and view.text[end : end + 1] in ("G", "T") and _is_prefix_letter(view, end):
        if not (priced and view.text[end] == "T"):
            return [], end
        parts, end = [("S", 10**12)], end + 1
    if not parts:
        # The "5" of "5 to 10 million" is five million or five.
        return [] if _SCALED_RANGE.match(view.mask, end) else counts, end
    totals = (add_up([("N", count), *parts]) for count in counts)
    return [Decimal(total).normalize() for total in totals if total is not None], end


def _is_prefix_letter(view: View, end: int) -> bool:
    """Whether the letter of "10G" may be giga: grams are a capital only in text in capitals."""
    around = view.text[max(0, end - 40) : end + 40]
    return not view.text[end + 1 : end + 2].isalpha() and not re.search("[A-Z]{3}", around)


def _is_cents(view: View, cents: re.Match[str], values: list[Decimal]) -> bool:
    named = view.value(cents, "unit") == CENT
    return named and view.value(cents, "cents") < 100 and all(value % 1 == 0 for value in values)


def _signed(view: View, number: Mention, currency: re.Match[str] | None, money: bool) -> Mention:
    start, end, mask = number.start, number.end, view.mask
    inside, lead = (currency["inside"], currency.start()) if currency else ("", start)
    has_mark = bool(re.search(r"[.,]\d", mask[start:end]))
    bracketed = mask[start - 1 : start] == "(" and mask[end : end + 1] == ")" and has_mark
    if inside == "-":
        start -= 1
    elif bracketed and inside:
        start, end = start - 1, end + 1
    elif minus := _MINUS.search(view.folded, max(0, lead - 9), lead):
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

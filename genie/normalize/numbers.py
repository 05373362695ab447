"""Numbers and amounts: figures, spelt numbers, signs, scale words and the unit beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, localcontext

from genie.normalize import cldr, figures, signs, units
from genie.normalize.conventions import Context
from genie.normalize.masking import Mention, View, add_up
from genie.normalize.phrases import pattern
from genie.normalize.words import CENT

ROLES = "SNDCUO"
_NUMBER = re.compile(
    r"(?:(?<![^\sC(-])(?:\.|(?<!\d\s),))?\d++(?:[.,']\d+|\xa0\d{3}(?!\d))*|N_*+|[¼½¾]"
)
_LETTER = re.compile(r"([ \xa0]?)(k|mm|md|m|b)(?![^\W\d])", re.IGNORECASE)
_GIGA = re.compile(r"[ \xa0]?G(?![a-zA-Z])")
_MIL = re.compile(r"\s?mil\b(?!\.)")
_IBERIAN = ("EUR", "BRL", "MXN", "COP", "CLP", "ARS", "PEN")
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
    | cuartos? | tiers | quarts | (?!centavo) [a-z]{0,30}(?:avo|esim[oa])s?
    | [a-z]{2,8}(?:red|and|ion)ths? ) \b
""")
_ORDINAL_AFTER = pattern(r"(?: \s (?:and|y|con|et) \s (?:a|N_*) )? [\s-]{1,3} O")
_STUCK = re.compile(
    r"(?!(?:st|nd|rd|th|x|p[pawm]|pcm|ea|each|net|ttc|ht)(?![a-z]))[^\W\d_A-Z가-힣²³¹]{1,24}"
)
_MEASURED = pattern(r"""
    \b (?: long | length | wid[et]\w* | high | height | tall | deep | depth | distance | away | size
         | altitude | elevation | cable | rope | hose | roll | lang\w* | breit\w* | hoh\w* | x ) \b
    | \dm?x\d
""")
_TAX_CLASS = re.compile(r"\d[.,]\d\d ?[ACD]$", re.MULTILINE)
_RUPEE_SCALE = re.compile(r" ?(?:(?P<crore>[Cc]rs?|CR)|L)\b")
_STATEMENT = re.compile(r"\b(?:dr|balance|bal|credit\w*|debit\w*|statement|a/c)\b")
_CENTS = pattern(r"~ C_* ~ (?:and\s|y\s|con\s|,)? ~ (?P<cents>\d\d?|N_*) ~ (?P<unit>C_*)")
_OPENING = pattern(r"-? ~ [(\[] ~ (?:C_*~)?")
_CLOSING = pattern(r"~ [)\]]")
ARTICLE = re.compile("un[ea]?|eine?[mnrs]?(?<!eins)|uma?|een|ett?|bir|egy")


def find_numbers(view: View, context: Context, kind: str) -> list[Mention]:
    """kind: what the numbers are wanted as. A letter or a bracket beside one depends on that."""
    found: list[Mention] = []
    with localcontext(prec=3 * figures.MAX_FIGURE):
        for mention in _scan(view, context, kind):
            last = found[-1] if found else None
            closing = _CLOSING.match(view.mask, mention.end)
            if last and closing and _repeats(view, last, mention):
                # "Eighteen (18)" is one value, and is none if its two halves disagree.
                figure = max(last, mention, key=lambda half: view.mask[half.start] != "N")
                spelt = last if figure is mention else mention
                agreed = tuple(r for r in figure.readings if Decimal(r) in _values(spelt))
                unit = mention.unit or units.beside(view, mention.start, closing.end()) or last.unit
                found[-1] = Mention(last.start, closing.end(), agreed, unit)
            else:
                found.append(mention)
    return [mention for mention in found if mention.readings]


def _values(mention: Mention) -> list[Decimal]:
    return [Decimal(reading) for reading in mention.readings]


def _repeats(view: View, first: Mention, second: Mention) -> bool:
    one_spelt = (view.mask[first.start] == "N") != (view.mask[second.start] == "N")
    return one_spelt and bool(_OPENING.fullmatch(view.mask, first.end, second.start))


def _scan(view: View, context: Context, kind: str) -> Iterator[Mention]:
    done = 0
    while match := _NUMBER.search(view.mask, done):
        start, end = match.span()
        prefix = units.before(view, start, done, kind == "amount")
        spaced = figures.SPACED.match(view.mask, start)
        if spaced and (prefix or _is_grouped(spaced[0], context)):
            end = spaced.end()
        if end - start > figures.MAX_FIGURE and view.mask[start] != "N":
            done = end
            continue
        number, done = read_at(view, context, kind, (start, end), prefix)
        if number:
            yield number


def read_at(
    view: View, context: Context, kind: str, figure: tuple[int, int], prefix: units.Unit | None
) -> tuple[Mention | None, int]:
    """The number whose figure or words have this span, and where it ends without its sign."""
    mask, (start, end), money = view.mask, figure, kind == "amount"
    counts, counted = figures.counts(view, start, end)
    values, done = _scaled(view, counts, counted, prefix, kind)
    suffix = units.after(view, done)
    unit = units.chosen(prefix, suffix)
    # "Mil" is a million in English, and a thousand where these are paid.
    is_mil = _MIL.fullmatch(view.folded, counted, done) and values and values[0] > 1000 * counts[0]
    if is_mil and unit and unit.code in _IBERIAN:
        values = [] if unit.code == "EUR" else [(value / 1000).normalize() for value in values]
    if len(values) == 2:
        code = unit.code if unit else None
        mark = figures.decimal_mark(context, mask[start:end], code, done > counted, money)
        values = [values[mark == mask[end - 4]]] if mark else values
    last = suffix.end if suffix and suffix.code is not None else done
    if (cents := _CENTS.match(mask, done)) and _is_cents(view, cents, values):
        values = [value + Decimal(view.value(cents, "cents")).scaleb(-2) for value in values]
        done, last = cents.end("cents"), cents.end()
    if mask[start] == "N" and (half := _HALF_BEFORE.search(mask, max(0, start - 7), start)):
        start, values = half.start(), [value / 2 for value in values]
    number = Mention(start, done, tuple(f"{v:f}" for v in values), unit.written if unit else None)
    if not _stands_alone(view, number, bool(prefix)):
        return None, done
    if kind == "duration":
        is_negative = re.search(r"(?<![\w)%.,/-])-\Z", mask[max(0, start - 2) : start])
        return (None if is_negative else number), done
    first = prefix.start if prefix else start
    has_cents = bool(re.search(r"[.,]\d\d\Z", mask[start:done]))
    if (money or has_cents) and (entry := units.entry_mark(view, first, last)):
        number = replace(number, unit=f"{number.unit or ''} {entry}".strip())
    elif not suffix and mask[done - 1].isdecimal() and (stuck := _STUCK.match(mask, done)):
        # It may be a unit, or slang for a thousand, which nobody writes after cents.
        if money and not has_cents:
            return None, done
        number = replace(number, unit=number.unit or view.text[slice(*stuck.span())])
    return signs.signed(view, number, first, last, money), done


def _stands_alone(view: View, number: Mention, is_priced: bool) -> bool:
    """Whether a number is one in itself, and no part of a code, a fraction or the like."""
    start, end, lead = number.start, number.end, max(0, number.start - 16)
    if _BOUND_BEFORE.search(view.folded, lead, start) or _BOUND_AFTER.match(view.folded, end):
        return False
    doubtful = cldr.DOUBTFUL
    if view.mask[end : end + 2].lstrip()[:1] == doubtful or re.search(
        rf"{doubtful}_* \Z", view.mask[lead:start]
    ):
        return False
    if view.folded[start - 1 : start] == "제":  # 제3조 is Article 3, not three trillion
        return "S" not in view.mask[start:end]
    if view.mask[start] != "N":
        is_code = re.search(r"(?:[a-wyz]|[a-z]x)\Z", view.mask[max(0, start - 2) : start])
        return is_priced or not (is_code and view.mask[start:end].isdecimal())
    is_article = not number.unit and ARTICLE.fullmatch(view.folded, start, end)
    is_part = _PART_AFTER.match(view.folded, end) or _ORDINAL_AFTER.match(view.mask, end)
    return not (is_article or is_part or _PART_BEFORE.search(view.folded, lead, start))


def _is_grouped(figure: str, context: Context) -> bool:
    """Whether plain spaces group one number: "2 100.00" may be a quantity and a price."""
    if " 0" in figure or "," in figure:
        return True
    return "." not in figure and (context.decimal_marks or context.language_marks) != {"."}


def _scaled(
    view: View, counts: list[Decimal], end: int, prefix: units.Unit | None, kind: str
) -> tuple[list[Decimal], int]:
    """The counts times the scale words or the letter after them, and their end."""
    parts, end = figures.scale_words(view, end)
    priced, letter = bool(prefix), _LETTER.match(view.text, end)
    rupees = prefix and prefix.code == "INR" and _RUPEE_SCALE.match(view.text, end)
    if not parts and rupees and not (rupees["crore"] and _is_credit(view, end)):
        parts, end = [("S", 10**7 if rupees["crore"] else 10**5)], rupees.end()
    if not parts and letter and kind != "duration" and (priced or not _is_tax_class(view, letter)):
        priced = priced or _is_paid_in(view, letter.end())
        is_billions = letter[0] in ("b", "B") and any(count % 1 for count in counts)
        if priced or is_billions or letter[0] in ("k", "K", "M") or letter[0][1:] == "k":
            parts, end = [("S", _LETTERS[letter[2].lower()])], letter.end()
        elif kind == "amount" or not _is_length(view, letter):
            return [], end
    if not parts and (giga := _GIGA.match(view.text, end)) and _is_paid_in(view, giga.end()):
        parts, end = [("S", 10**9)], giga.end()
    if not parts and view.text[end : end + 1] in ("G", "T") and _is_prefix_letter(view, end):
        if not (priced and view.text[end] == "T"):
            return [], end
        parts, end = [("S", 10**12)], end + 1
    if not parts:
        # The "5" of "5 to 10 million" is five million or five.
        return [] if _SCALED_RANGE.match(view.mask, end) else counts, end
    totals = (add_up([("N", count), *parts]) for count in counts)
    return [Decimal(total).normalize() for total in totals if total is not None], end


def _is_paid_in(view: View, end: int) -> bool:
    """Whether a currency follows at once."""
    unit = units.after(view, end)
    return bool(unit and unit.code is not None and unit.start - end < 2)


def _is_length(view: View, letter: re.Match[str]) -> bool:
    """Whether the letter of "5m" is metres, and not millions."""
    is_measured = _MEASURED.search(view.folded, max(0, letter.start() - 40), letter.end() + 24)
    return letter[2] == "mm" or (letter[2] == "m" and bool(letter[1] or is_measured))


def _is_credit(view: View, end: int) -> bool:
    """Whether the "Cr" after rupees is a statement's credit, and not a crore."""
    if not re.search(r"\.\d\d\Z", view.mask[max(0, end - 3) : end]):
        return "balance" in view.folded[max(0, end - 40) : end] and "," in view.mask[end - 4 : end]
    is_round = view.mask[end - 2 : end] == "00" or "CR" in view.text[end : end + 3]
    return is_round or bool(_STATEMENT.search(view.folded, max(0, end - 200), end + 200))


def _is_tax_class(view: View, letter: re.Match[str]) -> bool:
    """Whether a "B" after cents is the mark that a till prints for a rate of tax."""
    cents = re.search(r"([.,])\d\d\Z", view.mask[max(0, letter.start() - 3) : letter.start()])
    others = _TAX_CLASS.search(view.text, max(0, letter.start() - 200), letter.end() + 200)
    is_priced = _is_paid_in(view, letter.end())
    return letter[2] == "B" and bool(
        cents and not is_priced and (letter[1] or cents[1] == "," or others)
    )


def _is_prefix_letter(view: View, end: int) -> bool:
    """Whether the letter of "10G" may be giga: grams are a capital only in text in capitals."""
    around = view.text[max(0, end - 40) : end + 40]
    return not view.text[end + 1 : end + 2].isalpha() and not re.search("[A-Z]{3}", around)


def _is_cents(view: View, cents: re.Match[str], values: list[Decimal]) -> bool:
    named = view.value(cents, "unit") == CENT
    return named and view.value(cents, "cents") < 100 and all(value % 1 == 0 for value in values)

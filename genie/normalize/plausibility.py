"""Whether a quote that cannot be read as its kind still has something of that kind in it."""

import re
from collections.abc import Iterator

from genie.normalize import units
from genie.normalize.conventions import Context
from genie.normalize.languages import function_words
from genie.normalize.masking import Mention, View
from genie.normalize.phrases import pattern
from genie.normalize.reader import NUMERIC, Reader

_ROLES = "MWRTPDEFXSNOCU"
# "On delivery" and "when the work is done" name a moment by an event.
_EVENT = r"""
    ^\W* (?:\w+\s){0,2}? (?: (?:up)?on | at | after | before | by | with(?:in)? | until | till
        | when(?:ever)? | once | as\ssoon | prior | during | following | bei | nach | vor | bis | ab
        | a\s(?:la|l') | des | apres | avant | al | tras | antes | despues | hasta | contra | bij
        | na | przy | po | dopo | alla | apos | при | после | до | по ) \b \W* \w
    | \b (?: immediate\w* | asap | now | soon | later | forthwith | receipt | deliver\w+ | demand
        | completion | signing | signature | arrival | closing | eo[dmwy] | cob | cod | tb[acd]
        | net | sofort\w* | umgehend | immediat\w* | comptant | reception | inmediat\w+ | contado
        | natychmiast | немедленно | 즉시 ) \b
"""
_ENDLESS = r"""
    perpetu | indefinit | indetermin | unlimited | permanent | lifetime | \blife\b | forever
    | ongoing | open.ended | unbefristet | unbestimmt | nieokreslon | бессрочн
"""
_WORDS = {
    "date": pattern(rf"""{_EVENT} | \b (?: spring | summer | autumn | fall | winter | quarter\w*
        | season | semester | term | mid | early | late | end | start | beginning | anniversary
        | present | current | ongoing | daily | weekly | monthly | annually | yearly | whitsun\w*
        | easter | christmas | [qh][1-4] | [1-4]q | fy | [kc]w ) (?![a-z]) | [년월일年月日]
        | \d\s?(?:st|nd|rd|th)\b"""),
    "time": pattern(rf"""{_EVENT} | \b (?: dawn | dusk | sunrise | sunset | breakfast | lunch\w*
        | dinner\w* | bedtime | overnight | early | late | anytime | first\sthing | o'?\s?clock
        | uhr | uur ) \b | [시時点點]"""),
    "duration": pattern(rf"""{_EVENT} | {_ENDLESS} | \b (?: overnight | while | long | term
        | quarter\w* | semester\w* | season\w* | daily | weekly | monthly | annual\w* | yearly ) \b
    """),
    "number": pattern(r"""\b (?: none | nil | no | zero | few | several | many | couple | pair
        | half | single | double | both | dozens | hundreds | thousands | unlimited | once | twice
        | kein\w* | aucun\w* | ningun\w* ) \b | ^(?=[ivxl]{2})x{0,3}(?:ix|iv|v?i{0,3})$"""),
    "amount": pattern(r"""\b (?: free | none | nil | nothing | zero | waived | included | exempt
        | complimentary | no\s(?:charge|cost|fee) | n/c | foc | few | several | couple
        | half | hundreds | thousands
        | grat[iu]\w+ | kostenlos | \w*frei | inklusive | offerte? | inclus\w* | incluid[oa]
        | bezplatn\w+ | бесплатн\w+ | 무료 | 無料 | 免费 ) \b"""),
}
# These are matched in the mask.
_SHAPES = {
    "date": pattern(r"""[MWRDEFOP] | N_*\sN | \d\s?[/-]\s?\d
        | \d\.\s?\d\d?\. | (?<![\d.,]) (?:1[5-9]|20)\d\d (?![.,]?\d) | \d0'?s\b
        | ^ (?: (?:0?[1-9]|[12]\d|3[01]) (?:\.(?:0?[1-9]|1[0-2]))? | \d\d[01]\d{3}
              | (?:19|20)\d\d[01]\d{3} | [0-3]\d[0-3]\d(?:19|20)\d\d ) \.? $
        | \b\d\d?\.?[\s-]?[^\W\d]{3,}\.?[\s-]?\d\d | \b\d\d?\s\d\d?\s\d\d"""),
    "time": pattern(r"""[TPD] | \d\s?[:h]\s?\d | \d\s?[aph]\b
        | (?<![\d.,/-]) (?:[01]?\d|2[0-4]) (?:\.?[0-5]\d)? (?![.,/]?\d) | N"""),
    "duration": pattern(r"""[DEFN] | \d\s?m?s\b | \d[:h]\d
        | (?<![\d.,/-]) \d{1,3} (?:[.,]\d)? (?![.,/]?\d)"""),
    "number": pattern(r"[\dNSOF¼-¾⅐-⅞]"),
    "amount": pattern(r"[\dNS¼-¾]"),
}
_SHARE = re.compile(r"(?:\d[\d.,]{0,9}\s?(?:[-–]|to)\s?)?\d[\d.,]{0,9}\s?%")
# An address on the net, or figures that are joined as no date's are: "INV-2024-001", "555-0118".
_CODE = pattern(r"""
    \S{1,64}@\S+ | (?<![\w/-]) (?: (?!(?:fy|[qh]|[kc]w)-?\d) [a-z]{1,5} [-/\#]? \d
                   | (?:\d{1,4}[/-]){0,2} (?:\d{3}|\d{5,20}) [/-] \d
                   | (?:\d{1,4}[/-]){1,2} (?:\d{3}|\d{5,20}) \b ) [\w/-]*
""")
# Figures that count no money: in a code, a day and month, or an address.
_UNPRICED = pattern(r"""
    [a-z][-/]\d | \d[-/][a-z] | \d-\d+-\d | \d/\d\d | \d(?:st|nd|rd|th|°) | ^0\d\d
""")


def is_plausible(context: Context, start: int, end: int, kind: str) -> bool:
    reader = Reader(context)
    mention = reader.read(start, end, kind)
    if mention and (kind != "amount" or _has_cents(mention)):
        return True
    quote = context.text[start:end]
    if kind == "amount":
        if _is_unpriced(View(quote, context.languages, "CSDE"), mention):
            return False
        quote = _SHARE.sub(lambda share: " " * len(share[0]), quote)
    for other in _of_other_kinds(context, start, end, kind):
        if mention and other.start <= mention.start and mention.end <= other.end:
            mention = None
        first, last = max(other.start - start, 0), min(other.end, end) - start
        quote = quote[:first] + " " * (last - first) + quote[last:]
    view = View(quote.strip(), context.languages, _ROLES)
    if mention or _has_cue(view, kind):
        return True
    return quote == context.text[start:end] and _is_foreign(view, context)


def _has_cents(mention: Mention) -> bool:
    """Most amounts do, which saves the search for dates and times around them."""
    return mention.readings[0][-3:-2] == "." and not units.is_share(mention.unit)


def _is_unpriced(view: View, mention: Mention | None) -> bool:
    """Whether a quote's figures, with no currency or cents, are plainly something else's."""
    if re.search(r"[CS]|\d[.,]\d\d", view.mask):
        return False
    is_timed = re.search(r"[\da-z)][\s-][DE]_*\W*\Z", view.mask) and mention and mention.unit
    is_named = len(re.findall(r"\b[A-Z][a-z]{2,}", view.text.partition(":")[2] or view.text)) > 2
    is_code = _UNPRICED.search(view.folded) and re.search(r"\d", view.folded)
    return bool(is_timed or is_named or is_code)


def _of_other_kinds(context: Context, start: int, end: int, kind: str) -> Iterator[Mention]:
    reader = Reader(context)
    # "3:58" may be a length of time.
    for other in {"date", "time"} - {"time" if kind == "duration" else kind}:
        yield from reader.mentions(other, start, end)
    for count in reader.mentions("amount", start, end) if kind != "number" else ():
        is_money = count.unit and View(count.unit, context.languages, "C").mask.startswith("C")
        if units.is_share(count.unit) or (is_money and kind != "amount"):
            yield count


def _has_cue(view: View, kind: str) -> bool:
    mask, folded = view.mask, view.folded
    for code in () if kind in NUMERIC else _CODE.finditer(folded):
        if not mask.startswith(("M", "W"), code.start()):  # "Apr16"
            start, end = code.span()
            mask, folded = (text[:start].ljust(end) + text[end:] for text in (mask, folded))
    return bool(_SHAPES[kind].search(mask) or _WORDS[kind].search(folded))


def _is_foreign(view: View, context: Context) -> bool:
    """Whether a quote has a common word that is not English, and so cannot be ruled out."""
    words = re.finditer(r"[^\W\d_A-Z]{3,}|[^\W\d\x00-\u2fff]+", view.mask)
    common = function_words(context.languages)
    if re.search(r"[\d@]", view.text) or view.text[:1].isupper():
        return False
    is_english = "en" in context.detected or not (context.detected or " " in view.mask)
    return any(
        not view.text[word.start()].isupper()
        and word[0] not in common
        and (not is_english or not view.text[slice(*word.span())].isascii())
        for word in words
    )

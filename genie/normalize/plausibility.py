"""Whether a quote that cannot be read as its kind still has something of that kind in it."""

import re

from genie.normalize.masking import View
from genie.normalize.phrases import pattern

ROLES = "MWRTPDEFXSNOCU"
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
        | easter | christmas | [qh][1-4] | [1-4]q | fy | [kc]w ) (?![a-z]) | [년월일年月日]"""),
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
        | complimentary | no\s(?:charge|cost|fee) | n/c | foc | half | hundreds | thousands
        | grat[iu]\w+ | kostenlos | \w*frei | inklusive | offerte? | inclus\w* | incluid[oa]
        | bezplatn\w+ | бесплатн\w+ | 무료 | 無料 | 免费 ) \b"""),
}
# These are matched in the mask.
_SHAPES = {
    "date": pattern(r"""[MWRDEFO] | \d\s?(?:st|nd|rd|th)\b | \d\s?[/-]\s?\d | \d\.\s?\d\d?\.
        | (?<![\d.,]) (?:1\d|20)\d\d (?![.,]?\d) | \d0'?s\b | ^\W*(?:\d\d?|\d{6}|\d{8})\W*$
        | ^\d\d?\.[01]?\d$ | \b\d\d?\.?\s?[^\W\d]{3,}\.?\s?\d\d"""),
    "time": pattern(r"""[TPD] | \d\s?[:h]\s?\d | \d\s?[aph]\b
        | (?<![\d.,/-]) (?:[01]?\d|2[0-4]) (?:\.?[0-5]\d)? (?![.,/]?\d) | N"""),
    "duration": pattern(r"[DEFN] | (?<![\d.,/-]) \d{1,3} (?:[.,]\d\d?)? (?![.,/]?\d)"),
    "number": pattern(r"[\dNSOF¼-¾⅐-⅞]"),
    "amount": pattern(r"[\dNS¼-¾]"),
}
_SHARE = re.compile(r"(?:\d[\d.,]*\s?(?:-|to)\s?)?\d[\d.,]*\s?%")


def has_cue(view: View, kind: str) -> bool:
    """view: the quote alone, with the values of other kinds blanked out."""
    mask = view.mask
    if kind == "amount":
        for share in _SHARE.finditer(view.folded):
            mask = mask[: share.start()] + " " * len(share[0]) + mask[share.end() :]
    return bool(_SHAPES[kind].search(mask) or _WORDS[kind].search(view.folded))

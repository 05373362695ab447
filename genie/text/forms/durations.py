"""Durations: a count and the text's own unit of time."""

import re
from dataclasses import replace

from genie.text.forms.document import Document
from genie.text.forms.numbers import find_numbers
from genie.text.forms.page import Mention, Page, longest
from genie.text.forms.phrases import pattern
from genie.text.forms.vocabulary import TIME_UNITS

_UNIT = pattern(r"""
    ~ -? ~ (?: (?:full|whole|consecutive|successive|additional|more|further) \s ~ )?
    (?: (?P<sort>business|working|calendar|banking|trading|(?:рабоч|календарн)[а-я]{2,3})
        [\s-] ~ )?
    (?P<unit>D_*) (?:\(s\))?
    (?P<after> \s (?:robocz|kalendarzow|ouvr|habil|laborabl|natural)[a-z]{1,5} )?
    (?P<half> \s (?:and\s(?:a\s)?half | et\sdemie? | y\smedi[oa] | 반) \b )?
""")
_ARTICLE = pattern(r"\b (?: (?P<half>half [\s-] (?:an?\s)? | a\shalf[\s-] ) | an?\s ) (?=D)")
_RATE = re.compile(r"(?:\d|_|once|twice|times|quarter of)\s\Z")
_FRACTION = re.compile(r"\s(?:and \w+ (?:quarter|third)|y cuarto|et quart)")
_BETWEEN = pattern(r"~ ,? ~ (?: (?:and|und|et|y|i|и) \s ~ )?")


def find_durations(page: Page, document: Document) -> list[Mention]:
    counts = find_numbers(page, document)
    for match in _ARTICLE.finditer(page.mask):
        # "Twice a year" is a rate, and "a second chance" no time at all.
        is_rate = _RATE.search(page.mask, max(0, match.start() - 12), match.start())
        if not is_rate and page.meanings[match.end()][0] != "second":
            counts.append(Mention(*match.span(), ("0.5" if match["half"] else "1",)))
    found: list[Mention] = []
    last_rank = 0
    for count in longest(counts, len(page.text)):
        if not (unit := _UNIT.match(page.mask, count.end)) or not _is_count(page, count, unit):
            continue
        readings = tuple(_written(page, reading, unit) for reading in count.readings)
        rank = TIME_UNITS.index(page.value(unit, "unit")[0])
        if found and rank > last_rank and _BETWEEN.fullmatch(page.mask, found[-1].end, count.start):
            joined = tuple(f"{a} {b}" for a in found[-1].readings for b in readings)
            found[-1] = replace(found[-1], end=unit.end(), readings=joined)
        else:
            found.append(Mention(count.start, unit.end(), readings))
        last_rank = rank
    return found


def _is_count(page: Page, count: Mention, unit: re.Match[str]) -> bool:
    """Not negative, nor short of a fraction, nor part of a date ("2026 года", "3월 3일")."""
    is_year = page.value(unit, "unit")[0] == "year" and re.match(r"[12]\d{3}$", count.readings[0])
    is_day = page.folded[max(0, count.start - 3) : count.start].rstrip()[-2:]
    if _FRACTION.match(page.folded, unit.end()):
        return False
    return not (is_year or re.fullmatch(r"\d월", is_day) or count.readings[0].startswith("-"))


def _written(page: Page, count: str, match: re.Match[str]) -> str:
    name, language = page.value(match, "unit")
    if match["half"] and "." not in count:
        count += ".5"
    unit = page.text[slice(*match.span("unit"))].lower()
    if language == "en" and unit.removesuffix("s") == name:
        unit = name if count == "1" else f"{name}s"
    elif language == "de" and len(unit) > 2:
        unit = unit.capitalize()
    sort, after = (page.text[slice(*match.span(part))].lower() for part in ("sort", "after"))
    return " ".join(f"{count} {sort} {unit} {after}".split())

"""Durations: a count and the text's own unit of time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from genie.normalize import numbers
from genie.normalize.conventions import Context
from genie.normalize.masking import Mention, View, longest
from genie.normalize.phrases import pattern
from genie.normalize.quoted_numbers import read_expression

ROLES = "SNDEFCUO"
_RANKS = "century decade year month fortnight week weekend night day hour minute second".split()  # noqa: SIM905
_LETTERS = {"y": "year", "w": "week", "d": "day", "m": "minute", "s": "second"}
_UNIT = pattern(r"""
    ~ -? ~ (?: (?: full|whole|entire|complete|consecutive|successive|straight|additional|extra|more
              | further|long|short|larg[oa]s ) \s ~ )?
    (?: (?P<sort> business|working|work|calendar|banking|trading|contract|fiscal
                | (?:рабоч|календарн)[а-я]{2,3} ) [\s-] ~ )?
    (?P<unit> [DE]_* | (?<=\d) [ywdmsU] (?![^\W\d]) | (?<=\d[ ]) s \b ) (?:\(s\))?
    (?P<after> \s (?:robocz|kalendarzow|ouvr|habil|laborabl|natural
                      |lavorativ|ut(?=eis)|kerj|lucratoar)[a-z]{1,5} )?
""")
_AND_PART = pattern(r"""
    \s ~ (?: (?P<half> and\s(?:a\s)?half | et\sdemie? | y\smedi[oa] | e\sme(?:zz|i)[oa] | 반 )
           | and\s(?:a\s)?quarter | et\squart | y\s(?:un\s)?cuarto ) \b
""")
# This one is matched in the folded text, as the mask hides some of its words.
_COUNT_WORDS = pattern(r"""
    \b (?: (?P<half> half [\s-] (?:an?\s)? | a\shalf[\s-] | 반\s?
                   | (?:(?:une?|eine[nm]?)\s)? (?:medi[oa]|demie?|halbe[ns]?|pol) [\s-] )
         | (?P<quarter> (?:a\s)? quarter [\s-] )
         | (?P<one> an? | another | all | whole | entire | otr[oa] | tod[oa]\s(?:el|la) ) \s )
    (?: (?:full|whole|entire|single|further|additional|extra) \s )? \Z
""")
_UNCOUNTED = re.compile(r"(?<=[\s-])[DE]|(?<=반)[DE]")
_SHARE = pattern(r"(?P<count>.{3,80}?) (?: \s (?:of\san?|de(?:\sN__?)?) )? (?=\s[DE])")
_ANNIVERSARY = pattern(r"""
    (?: (?P<spelt>[OD]_*+) (?: ~ \( (?P<again>\d\d?) ~ (?:U_|nd|rd|th)? \) )?
      | \b (?P<figure>\d\d?) ~ (?:U_|nd|rd|th) )
    ~ (?: -? ~ (?:annual|(?P<unit>D_*+)) ~ )? anniversary
""")
_RATE = re.compile(r"(?:\d|_|once|twice|times|(?:quarter|third|fifth)s?(?: of)?|_ of)\s\Z")
_FRACTION = re.compile(r"\s(?:and (?!a quarter)\w+ (?:quarter|third)|y \w+ cuartos)")
_CLOCK = re.compile(r"(\d{1,3}) ?h ?([0-5]\d)")
_CLOCKED = re.compile(r"\dh ?\d\d?m|\dm ?\d\d?s")
_DECADE = re.compile(r"\d{3}0s|[\d.,]+ ?[DS]")
_BETWEEN = pattern(r"~ ,? ~ (?: (?:and|und|et|y|con|i|и) \s ~ )?")


def find_durations(view: View, context: Context) -> list[Mention]:
    counts = [*numbers.find_numbers(view, context, "duration"), *_worded_counts(view)]
    found: list[Mention] = []
    last_rank = 0
    for count in longest(counts, len(view.text)):
        if not (unit := _UNIT.match(view.mask, count.end)) or not _is_count(view, count, unit):
            continue
        values, end = _with_part(view, count.readings, unit.end())
        readings = tuple(_written(view, value, unit) for value in values)
        rank = _RANKS.index(_unit(view, unit)[0])
        if found and rank > last_rank and _BETWEEN.fullmatch(view.mask, found[-1].end, count.start):
            joined = tuple(f"{a} {b}" for a in found[-1].readings for b in readings)
            found[-1] = replace(found[-1], end=end, readings=joined)
        else:
            found.append(Mention(count.start, end, readings))
        last_rank = rank
    worded = [*_anniversaries(view), *_day_counts(view)]
    return longest([*worded, *found], len(view.text)) if worded else found


def share_of_unit(view: View, start: int, end: int, context: Context) -> Mention | None:
    """Read "three quarters of an hour", "2h15" or "hora y media", if the quote is all of it."""
    if clock := _CLOCK.fullmatch(view.folded, start, end):
        minutes = f" {int(clock[2])} min" * (clock[2] != "00")
        return Mention(start, end, (f"{int(clock[1])} h{minutes}",))
    if match := _SHARE.match(view.mask, start, end):
        count = read_expression(view, *match.span("count"), context)
        unit = _UNIT.match(view.mask, match.end())
        if count and unit and unit.end() == end and all(0 < float(n) < 1 for n in count.readings):
            return Mention(count.start, end, tuple(_written(view, n, unit) for n in count.readings))
    elif (unit := _UNIT.match(view.mask, start)) and view.folded[unit.end() : end][:7] == " y medi":
        is_uncounted = not re.search(r"[\d_N]\s*\Z", view.mask[max(0, start - 9) : start])
        return Mention(start, end, (_written(view, "1.5", unit),)) if is_uncounted else None
    return None


def _with_part(view: View, counts: tuple[str, ...], end: int) -> tuple[tuple[str, ...], int]:
    """The counts with any "and a half" that follows their unit, and where that ends."""
    part = _AND_PART.match(view.folded, end)
    if not part or _UNIT.match(view.mask, part.end()):  # "a day and a half hour"
        return counts, end
    extra = Decimal("0.5" if part["half"] else "0.25")
    return tuple(f"{Decimal(count) + extra:f}" for count in counts), part.end()


def _worded_counts(view: View) -> Iterator[Mention]:
    """The counts that are no numbers in themselves: "a week", "half an hour", "all day"."""
    for unit in _UNCOUNTED.finditer(view.mask):
        end = unit.start()
        if not (match := _COUNT_WORDS.search(view.folded, max(0, end - 24), end)):
            continue
        # "Twice a year" is a rate, "a second chance" no time, and "at all hours" no one hour.
        is_rate = _RATE.search(view.mask, max(0, match.start() - 16), match.start())
        is_plural = match["one"] and re.match(r"[a-z]+(?<!me)s\b", view.folded[end : end + 12])
        if not (is_rate or is_plural or view.meanings[end][0] == "second"):
            count = "1" if match["one"] else "0.5" if match["half"] else "0.25"
            yield Mention(match.start(), end, (count,))


def _anniversaries(view: View) -> Iterator[Mention]:
    """The term that runs until "the second anniversary" is one of two years."""
    for word in re.finditer("anniversary", view.mask):
        if not (match := _ANNIVERSARY.search(view.mask, max(0, word.start() - 60), word.end())):
            continue
        count = view.value(match, "figure") or view.value(match, "spelt")
        count = 2 if count == ("second", "en") else count
        unit = view.value(match, "unit")[0] if match["unit"] else "year"
        is_count = isinstance(count, int) and view.value(match, "again") in (None, count)
        if is_count and match.end() == word.end():
            yield Mention(*match.span(), (f"{count} {unit}{'s' * (count != 1)}",))


def _day_counts(view: View) -> Iterator[Mention]:
    for word in re.finditer("F_*", view.mask):
        yield Mention(*word.span(), (f"{view.meanings[word.start()]} 일",))


def _unit(view: View, match: re.Match[str]) -> tuple[str, str]:
    """The unit's English name, and the language that it is written in."""
    letter = _LETTERS.get(match["unit"].replace("U", "m"))
    return (letter, "") if letter else view.value(match, "unit")


def _is_count(view: View, count: Mention, unit: re.Match[str]) -> bool:
    """Not negative, nor short of a fraction, nor part of a date ("2026 года", "3월 3일")."""
    is_year = _unit(view, unit)[0] == "year" and re.match(r"[12]\d{3}$", count.readings[0])
    is_day = view.folded[max(0, count.start - 3) : count.start].rstrip()[-2:]
    # "5m" is minutes only beside hours or seconds, and "1990s" and "3D" are no lengths of time.
    if unit["unit"] in "mU" and not _CLOCKED.search(
        view.folded, max(0, count.start - 4), unit.end() + 5
    ):
        return False
    if unit["unit"] in ("s", "d") and _DECADE.fullmatch(view.text, count.start, unit.end()):
        return False
    if _FRACTION.match(view.folded, unit.end()):
        return False
    return not (is_year or re.fullmatch(r"\d[월月]", is_day) or count.readings[0].startswith("-"))


def _written(view: View, count: str, match: re.Match[str]) -> str:
    name, language = _unit(view, match)
    unit = view.text[slice(*match.span("unit"))].lower()
    if not language or (language == "en" and unit.removesuffix("s") == name != "century"):
        unit = name if count == "1" else f"{name}s"
    elif language == "de" and len(unit) > 2:
        unit = unit.capitalize()
    sort, after = (view.text[slice(*match.span(part))].lower() for part in ("sort", "after"))
    return " ".join(f"{count} {sort} {unit} {after}".split())

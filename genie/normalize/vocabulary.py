"""Each language's words for values, gathered from CLDR (Babel, unicode-rbnf) and dateparser.

The roles, as letters in a mask:

    N  cardinal    O  ordinal     S  scale word    C  currency       U  unit of measure
    M  month       W  weekday     R  relative day  D  unit of time   P  part of the day
    T  noon or midnight           X  this, next or last              F  a count of days in one word
    E  a unit that only durations have, as "nights" and "decades"
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from genie.normalize.languages import LANGUAGES, SUPPORTED, function_words
from genie.normalize.phrases import Entry, Phrases, fold
from genie.normalize.words import EXTRA

TIME_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_RARE_UNITS = ("century", "decade", "night")
_MEASURES = """concentr-percent kilometer meter centimeter millimeter mile yard foot inch tonne ton
    kilogram gram milligram microgram pound ounce stone carat liter milliliter centiliter deciliter
    hectoliter gallon quart pint cup tablespoon teaspoon fluid-ounce barrel cubic-meter cubic-foot
    square-kilometer square-meter square-foot square-mile hectare acre terabyte gigabyte megabyte
    kilobyte byte gigabit megabit gigawatt megawatt kilowatt watt horsepower kilowatt-hour joule
    kilojoule kilocalorie calorie kilometer-per-hour mile-per-hour meter-per-second knot
""".split()  # noqa: SIM905
# Only these are known by a bare noun: rarer currencies are called "sum", "real" or "mark".
_MAJOR = "USD EUR GBP JPY CNY CHF PLN RUB KRW INR MXN SEK UAH MYR IDR".split()  # noqa: SIM905
_NOUN_FIRST = ("pl", "fr", "es", "it", "pt", "ro", "id", "vi")
# A noun with several countries, or several meanings, says nothing of the document's country.
_SHARED = ("USD", "GBP", "KRW", "CHF", "INR", "MXN", "SEK")


def _dateparser(language: str) -> dict[str, Any]:
    return import_module(f"dateparser.data.date_translation_data.{language}").info


def _numerals(language: str, locale: Any) -> Iterator[Entry]:
    from unicode_rbnf import RbnfEngine

    for word, size, _ in scale_words(locale):
        if len(word) > 2 or language == "ko":
            yield word, "S", size
    engine = RbnfEngine.for_language({"nb": "no"}.get(language, language))
    for rules in engine.rulesets:
        if rules.startswith(("spellout-cardinal", "spellout-numbering")) and "year" not in rules:
            role, numbers = "N", [*range(100), *range(100, 1000, 100)]
        elif rules.startswith("spellout-ordinal") and language != "ko":
            role, numbers = "O", list(range(1, 100))
        else:
            continue
        for number in numbers:
            spelt = "".join(engine.iter_format_number(number, rules)).replace("\xad", "")
            # "Two hundred" is left to be multiplied out, as "twenty-two hundred" must be.
            if number < 100 or (" " not in spelt and language not in ("de", "ko")):
                yield spelt, role, number
            if role == "N" and language == "es" and 0 < number < 10:  # the older spelling
                yield f"veinte y {spelt}", role, 20 + number
                if number > 5:
                    yield f"diez y {spelt}", role, 10 + number
            if role == "O" and language == "en" and number > 2 and "second" not in spelt:
                yield f"{spelt}s", role, number  # so that "two fifths" is not taken for 2


def _calendar(language: str, locale: Any) -> Iterator[Entry]:
    from babel import Locale

    info, english = _dateparser(language), Locale("en")
    # Korean months are numbers with a suffix, and its short weekdays are common syllables.
    for number, name in english.months["format"]["wide"].items():
        words = (word for word in info[name.lower()] if len(word) > 2 or language in LANGUAGES)
        yield from ((word, "M", number) for word in words if language != "ko")
        if language == "ru":  # the case after "в", which neither library has
            yield locale.months["format"]["wide"][number][:-1] + "е", "M", number
    for number, name in english.days["format"]["wide"].items():
        yield from ((word, "W", number) for word in info[name.lower()] if len(word) > 2)
    for meaning, words in info["relative-type"].items():
        if shift := re.fullmatch(r"(in )?(\d) (day|week|month|year)( ago)?", meaning):
            count = int(shift[2]) if shift[1] else -int(shift[2])
            yield from ((word, "R", (shift[3], count)) for word in words)
    yield from day_periods(locale)


def day_periods(locale: Any) -> Iterator[Entry]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for period, word in locale.day_periods[context][width].items():
                if period in ("noon", "midnight"):
                    yield word, "T", 12 * (period == "noon")
                elif word not in ("AM", "PM"):
                    yield word, "P", period.rstrip("12")


def scale_words(locale: Any) -> Iterator[tuple[str, int, bool]]:
    """Each word, its size, and whether it stands before its count."""
    for width in ("long", "short"):
        for formats in locale.compact_decimal_formats[width].values():
            for size, form in formats.items():
                written = re.sub(r"['.\u200f]|;.*", "", form.pattern).strip()
                if written.count("0") == 1 and "0" not in (word := written.strip("0").strip()):
                    yield word, int(size), not written.startswith("0")


def _units(language: str, locale: Any) -> Iterator[Entry]:
    for unit in TIME_UNITS:
        words = [*unit_names(f"duration-{unit}", locale, "long", "short")]
        words += [w for w in _dateparser(language)[unit] if len(w) > 1 and language != "ko"]
        yield from ((word, "D", (unit, language)) for word in words if word != "m")
    for unit in _RARE_UNITS:
        for word in unit_names(f"duration-{unit}", locale, "long"):
            if word.isalpha() and word not in ("dec", "세기"):
                yield word, "E", (unit, language)
    for unit in _MEASURES:
        yield from ((word, "U", None) for word in unit_names(unit, locale, "long", "short"))


def unit_names(unit: str, locale: Any, *widths: Any) -> Iterator[str]:
    """The words that follow a count of a unit, in every plural form."""
    from babel.units import format_unit

    for width in widths:
        for count in _plural_counts(locale):
            if name := re.fullmatch(
                r"[\d.,]+\s?(.+?)\.?", format_unit(count, unit, width, locale=locale)
            ):
                yield name[1]


def _plural_counts(locale: Any) -> Iterable[float]:
    return {locale.plural_form(count): count for count in (0.5, 0, 1, 2, 3, 5, 11, 21)}.values()


def _currencies(language: str, locale: Any) -> Iterator[Entry]:
    from babel.numbers import get_currency_name

    for code, symbol in locale.currency_symbols.items():
        if not (symbol.isascii() and symbol.rstrip(".").isalpha()):
            yield symbol, "C", code if symbol != "$" else ""
    for code in locale.currencies if language == "en" else ():
        yield code, "C", code
    for code in (*_MAJOR, "CAD", "AUD") if language in LANGUAGES else ("USD", "EUR", "GBP"):
        for name in (get_currency_name(code, n, locale) for n in (None, *_plural_counts(locale))):
            yield name, "C", code
            noun = re.split(r"[\s-]", name)[0 if language in _NOUN_FIRST else -1]
            yield noun, "C", "" if code in _SHARED else code


@cache
def entries(language: str) -> tuple[Entry, ...]:
    from babel import Locale

    if language not in SUPPORTED:
        return ()
    locale = Locale(language)
    found = [
        (phrase, role, meaning)
        for (role, meaning), phrases in EXTRA.get(language, {}).items()
        for phrase in phrases.split("|")
    ]
    for source in (_numerals, _calendar, _units, _currencies):
        found += source(language, locale)
    return tuple(dict.fromkeys(found))


@cache
def phrases(languages: tuple[str, ...], roles: str) -> Phrases:
    """The phrases with these roles in a document's languages; earlier ones of each win.

    Other languages lend only what cannot be mistaken: "once" is not 11 in English.
    """
    own = [entry for language in languages for entry in entries(language)]
    lent = [
        (phrase, role, meaning)
        for language in LANGUAGES
        if language not in languages
        for phrase, role, meaning in entries(language)
        if (language == "en" and role not in "NO")
        or (role in "MDSC" and (len(phrase) > 4 or not phrase.isascii()) and language != "ko")
    ]
    common = function_words(languages)
    return Phrases(
        entry
        for group in (own, lent)
        for role in roles
        for entry in group
        if entry[1] == role and (role in "MX" or fold(entry[0]) not in common)
    )


@cache
def value_words() -> dict[str, list[str]]:
    """The main languages that have each word for a value, other than units and currencies."""
    owners: dict[str, list[str]] = {}
    for language in LANGUAGES:
        known = (fold(phrase) for phrase, role, _ in entries(language) if role in "NOSMWRDPT")
        for word in {word for phrase in known for word in re.findall(r"\w{3,}", phrase)}:
            owners.setdefault(word, []).append(language)
    return owners

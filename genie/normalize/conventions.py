"""How a document writes its values: what the user says, and what the document shows."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import Any

from genie.errors import OptionError
from genie.normalize.languages import detect
from genie.normalize.masking import View
from genie.normalize.phrases import fold
from genie.normalize.vocabulary import value_words
from genie.normalize.words import CENT

_NUMERIC_DATE = re.compile(
    r"""
    (?<![\w./-]) (?: (\d\d?) ([./-]) (\d\d?) \2 (?: \d{4} | (?<=/)\d\d ) (?!\2?\d)
                  | (\d\d) \. ([01]\d) \. [123]\d (?![.:]?\d) )
""",
    re.VERBOSE,
)
_STATES = (
    "A[KLRZ]|C[AT]|DC|FL|GA|HI|I[AL]|K[SY]|LA|M[ADINOST]|N[CDEHJMVY]|O[HK]|RI|S[CD]|"
    "T[NX]|UT|V[AT]|W[AIVY]"
)
# What an address or a telephone number says of the day order. Canada writes every way.
_PLACES = {
    "mdy": re.compile(
        rf"[A-Za-z]{{3}}(?:,? (?:{_STATES})|, (?:CO|DE|I[DN]|ME|OR|PA)),? \d{{5}}\b(?![.,]\d)"
    ),
    "dmy": re.compile(
        r"[a-z],?\s[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|\b(?:NSW|VIC|QLD) \d{4}\b|\bGSTIN\b"
        r"|(?<!\w)\+(?!1|8[126]|886|63|36)\d{2,3}[ (-]{1,2}\d[\d() -]{6}"
    ),
    "": re.compile(r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b|(?<!\w)\+(?:8[126]|886|63|36)[ (-]"),
}
WHOLE_CURRENCIES = frozenset(
    ("JPY", "KRW", "CLP", "COP", "IDR", "VND", "ISK", "HUF", "PYG", "UGX", "XAF", "XOF")
)
"""Currencies whose prices have no decimals."""
_YEAR_FIRST = ("ko", "hu", "sv")
_FIGURE = re.compile(r"(?<![\w.,/:-])\d++(?>(?:[.,]\d+)+)(?![/:-]\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:\1\d{3}|(?!\1)[.,]\d+)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DASHED = re.compile(r"\d(,)-(?!\d)")
_ADDRESS = re.compile(r"(?:(?:1\d\d|2[0-5]\d|[1-9]\d?)(?:\.|$)){4}")
_PRICED = re.compile(r"C_*+(?=\s?\d)|(?:(?<=\d)|(?<=\d\s))C_*+")
# Currency codes that are also English words, which text in capitals would otherwise pay in.
_WORDS = frozenset(("ALL", "TOP", "TRY", "CUP", "PEN", "MAD", "GEL", "SOS", "BOB", "MOP", "AMD"))


@dataclass(frozen=True)
class Conventions:
    """What the user knows and a document may not say.

    locale: how the document writes dates and numbers: "de_DE", "en-GB", "pl".
    reference_date: the day that "today" means; an ISO string or a datetime is converted.
    """

    locale: str | None = None
    reference_date: date | str | None = None

    def __post_init__(self) -> None:
        if self.locale is not None and not (
            isinstance(self.locale, str) and locale_formats(self.locale)
        ):
            raise OptionError(
                f"unknown locale {self.locale!r}. "
                'Give a language and a country, such as "en_US", "en_GB" or "de_DE".'
            )
        object.__setattr__(self, "reference_date", self.today)

    @property
    def today(self) -> date | None:
        return None if self.reference_date is None else _as_date(self.reference_date)


def _as_date(given: Any) -> date:
    try:
        day = given if isinstance(given, date) else datetime.fromisoformat(given)
    except (TypeError, ValueError):
        raise OptionError(
            f"the reference date {given!r} is not a date. Write it as year-month-day: 2026-03-31."
        ) from None
    return day.date() if isinstance(day, datetime) else day


@dataclass(frozen=True)
class Formats:
    """How a locale writes. order: "dmy", "mdy" or "ymd". An empty string says nothing."""

    language: str = ""
    order: str = ""
    decimal: str = ""
    country: str = ""


@lru_cache(maxsize=1024)
def locale_formats(name: str) -> Formats | None:
    """The formats of a locale, or None if there is no such locale."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None
    order = "".join(
        dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower()))
    )
    if locale.language == "en" and not locale.territory:
        order = ""
    return Formats(locale.language, order, get_decimal_symbol(locale), locale.territory or "")


def currency_formats(code: str) -> Formats:
    """The formats of a currency's country, whose code its own begins with."""
    if code == "EUR":
        return Formats(order="dmy")
    known = code.isupper() and not code.startswith("X") and code != "CAD"  # Canada writes every way
    return (known and locale_formats(f"und_{code[:2]}")) or Formats()


def is_currency(view: View, start: int, end: int) -> bool:
    """Whether a phrase marked as a currency is one: most codes count only in capitals."""
    written, code = view.text[start:end], view.meanings[start]
    if written.upper() != code:
        return True
    return (written == code and code not in _WORDS) or code in ("USD", "EUR", "GBP", "PLN", "RUB")


class Context:
    """A text, with its language, day order and decimal mark. An empty answer means unknown."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = text
        self.today: date | None = conventions.today
        self.locale = (conventions.locale and locale_formats(conventions.locale)) or Formats()

    @cached_property
    def _folded(self) -> str:
        return fold(self.text)

    @cached_property
    def detected(self) -> dict[str, int]:
        return detect(self.text, value_words)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The languages whose words are read."""
        given = [self.locale.language] if self.locale.language else []
        found = [*self.detected, *given] or ["en"]
        # Korean words cannot be taken for another language's, however few they are.
        return tuple(dict.fromkeys(found + ["ko"] * bool(re.search("[가-힣]", self.text))))

    @cached_property
    def language_marks(self) -> set[str]:
        # Spanish is written with either mark, depending on the country.
        marks = {
            mark
            for name in self.detected
            for mark in {"en": ".", "ko": ".", "es": ".,"}.get(name, ",")
        }
        return set() if "en" in self.detected and len(marks) > 1 else marks

    @cached_property
    def currencies(self) -> set[str]:
        """The codes of the currencies that stand beside a figure. A bare "$" is an empty one."""
        view = View(self.text, self.languages, "C")
        priced = (m for m in _PRICED.finditer(view.mask) if is_currency(view, *m.span()))
        return {view.meanings[m.start()] for m in priced} - {CENT}

    @cached_property
    def is_year_first(self) -> bool:
        """Whether the language puts the year first, even where it has two digits."""
        return self.languages[0] in _YEAR_FIRST or len(re.findall("[぀-ヿ一-鿿]", self.text)) > 9

    @cached_property
    def day_orders(self) -> set[str]:
        """The orders that the locale, else other dates, else the language, else places point to."""
        if self.locale.order:
            return {self.locale.order}
        pairs = {
            (int(m[1] or m[4]), int(m[3] or m[5])) for m in _NUMERIC_DATE.finditer(self._folded)
        }
        shown = {
            "dmy" if a > b else "mdy" for a, b in pairs if 0 < min(a, b) <= 12 < max(a, b) <= 31
        }
        # A few foreign words may be a name or an address, and Spanish is written in the US too.
        is_foreign = max(self.detected.values(), default=0) > 2
        is_foreign = is_foreign and not {"en", "ko", "hu"} & set(self.detected)
        if shown or (is_foreign and self.languages[0] != "es"):
            return shown or {"dmy"}
        orders = {currency_formats(code).order for code in self.currencies - {""}}
        orders |= {order for order, place in _PLACES.items() if place.search(self.text)}
        if "" in self.currencies and self.currencies & {"GBP", "EUR"}:
            orders.add("")
        return orders or ({"dmy"} if is_foreign and "" not in self.currencies else set())

    @cached_property
    def _figures(self) -> set[str]:
        return set(_FIGURE.findall(self._folded))

    def groups_prices(self, figure: str) -> bool:
        """Whether a price like "25.000" is in thousands, going by the others with its mark.

        Only dinars and fuel have three decimals, and they are seldom round.
        """
        from babel.numbers import get_currency_precision

        mark, codes = figure[-4], self.currencies - WHOLE_CURRENCIES
        alike = [
            one for one in self._figures if one.count(mark) == 1 and one.strip("0123456789") == mark
        ]
        grouped = [one for one in alike if _THOUSANDS.fullmatch(one)]
        is_english = codes and mark == "." and self.languages[0] == "en"
        if is_english or 3 in map(get_currency_precision, codes):
            return False
        if any(re.fullmatch(r"0.\d{3}", one) for one in alike):
            return False
        if len(grouped) > max(2, 2 * (len(alike) - len(grouped))):
            return any(len(one) > 5 and one.endswith("00") for one in grouped)
        return alike == grouped and len(figure) > 5 and figure.endswith("000")

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that the locale, else other numbers, point to."""
        if self.locale.decimal in (".", ","):
            return {self.locale.decimal}
        grouped, plain = set(), set(_DASHED.findall(self._folded))
        for figure in self._figures:
            whole, mark, fraction, *rest = re.split("([.,])", figure)
            if rest:
                if _GROUPED.fullmatch(figure) and not _ADDRESS.fullmatch(figure):
                    grouped.add("," if mark == "." else ".")
            elif len(fraction) != 3 or whole == "0":
                # Where commas are decimal, a dot also writes times, days and section numbers.
                doubtful = len(fraction) != 2 or (len(whole) < 3 and fraction < "60")
                if not (mark == "." and doubtful and self.language_marks == {","}):
                    plain.add(mark)
        return grouped or plain

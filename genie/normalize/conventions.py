"""How a document writes its values: what the user says, and what the document shows."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import Any

from genie.errors import OptionError
from genie.normalize.masking import View
from genie.normalize.phrases import fold
from genie.normalize.vocabulary import LANGUAGES, detect_languages

# Spanish is written with either mark, depending on the country.
DECIMAL_MARKS = {"en": ".", "ko": ".", "de": ",", "fr": ",", "pl": ",", "ru": ",", "es": ".,"}
_NUMERIC_DATE = re.compile(r"(?<![\w./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\2?\d)")
_FIGURE = re.compile(r"(?<![\w.,/:-])\d++(?>(?:[.,]\d+)+)(?![/:-]\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:\1\d{3}|(?!\1)[.,]\d+)")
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
    def detected(self) -> tuple[str, ...]:
        return detect_languages(self._folded)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The languages whose words are read."""
        given = [self.locale.language] if self.locale.language in LANGUAGES else []
        return tuple(dict.fromkeys([*self.detected, *given])) or ("en",)

    @cached_property
    def language_marks(self) -> set[str]:
        marks = {mark for language in self.detected for mark in DECIMAL_MARKS[language]}
        return set() if "en" in self.detected and len(marks) > 1 else marks

    @cached_property
    def currencies(self) -> set[Formats]:
        """The formats of the currencies that stand beside a figure."""
        view = View(self.text, self.languages, "C")
        priced = (m for m in _PRICED.finditer(view.mask) if is_currency(view, *m.span()))
        return {currency_formats(code) for code in {view.meanings[m.start()] for m in priced}}

    @cached_property
    def day_orders(self) -> set[str]:
        """The orders that the locale, else other dates, else the currency, point to."""
        if self.locale.order:
            return {self.locale.order}
        pairs = {(int(m[1]), int(m[3])) for m in _NUMERIC_DATE.finditer(self._folded)}
        shown = {
            "dmy" if a > b else "mdy" for a, b in pairs if 0 < min(a, b) <= 12 < max(a, b) <= 31
        }
        return shown or {currency.order for currency in self.currencies}

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that the locale, else other numbers, point to."""
        if self.locale.decimal in (".", ","):
            return {self.locale.decimal}
        grouped, plain = set(), set()
        for figure in set(_FIGURE.findall(self._folded)):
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

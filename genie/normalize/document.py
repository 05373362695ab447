"""What a whole document shows of its conventions, worked out once and only when needed."""

import re
from datetime import date
from functools import cached_property

from genie.normalize.conventions import (
    DECIMAL_MARKS,
    Conventions,
    Habits,
    currency_habits,
    detect_languages,
    habits,
)
from genie.normalize.page import Page
from genie.normalize.phrases import fold
from genie.normalize.vocabulary import LANGUAGES

_NUMERIC_DATE = re.compile(r"(?<![\w./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\2?\d)")
_FIGURE = re.compile(r"(?<![\w.,/:-])\d++(?:[.,]\d++)++(?![/:-]\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:\1\d{3}|(?!\1)[.,]\d+)")
_ADDRESS = re.compile(r"(?:(?:1\d\d|2[0-5]\d|[1-9]\d?)(?:\.|$)){4}")
_PRICED = re.compile(r"C_*+(?=\s?\d)|(?:(?<=\d)|(?<=\d\s))C_*+")
# Currency codes that are also English words, which text in capitals would otherwise pay in.
_WORDS = frozenset(("ALL", "TOP", "TRY", "CUP", "PEN", "MAD", "GEL", "SOS", "BOB", "MOP", "AMD"))


def is_currency(page: Page, start: int, end: int) -> bool:
    """Whether a phrase marked as a currency is one: most codes count only in capitals."""
    written, code = page.text[start:end], page.meanings[start]
    if written.upper() != code:
        return True
    return (written == code and code not in _WORDS) or code in ("USD", "EUR", "GBP", "PLN", "RUB")


class Document:
    """A text, with its language, day order and decimal mark. An empty answer means unknown."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = text
        self.today: date | None = conventions.today
        self.locale = (conventions.locale and habits(conventions.locale)) or Habits()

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
    def currencies(self) -> set[Habits]:
        """The habits of the currencies that stand beside a figure."""
        page = Page(self.text, self.languages, "C")
        priced = (m for m in _PRICED.finditer(page.mask) if is_currency(page, *m.span()))
        return {currency_habits(code) for code in {page.meanings[m.start()] for m in priced}}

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

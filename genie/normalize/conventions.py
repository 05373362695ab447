"""How a document writes its values: what the user says, and what the document shows."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from genie.errors import OptionError
from genie.normalize.phrases import is_hangul
from genie.normalize.vocabulary import LANGUAGES, telling_words

# Spanish is written with either mark, depending on the country.
DECIMAL_MARKS = {"en": ".", "ko": ".", "de": ",", "fr": ",", "pl": ",", "ru": ",", "es": ".,"}
# Other languages' words that are English too. It takes two of them to point to a language.
_ALSO_ENGLISH = re.compile(
    "am|ago|once|cents?|set|die|den|son|las|los|del|pour|par|con|im|um|do|ten|tag|elf|lip|seize"
    "|media|anterior|premiere?|mil|mars|mayo|sam|dim|dom|sob|mit|fur|bis|est"
    "|el|al|la|en|na|po"
)


@dataclass(frozen=True)
class Conventions:
    """What the user knows and a document may not say.

    locale: how the document writes dates and numbers: "de_DE", "en-GB", "pl".
    reference_date: the day that "today" means; an ISO string or a datetime is converted.
    """

    locale: str | None = None
    reference_date: date | str | None = None

    def __post_init__(self) -> None:
        if self.locale is not None and not (isinstance(self.locale, str) and habits(self.locale)):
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
class Habits:
    """A locale's ways. order: "dmy", "mdy" or "ymd". An empty string says nothing."""

    language: str = ""
    order: str = ""
    decimal: str = ""
    country: str = ""


@lru_cache(maxsize=1024)
def habits(name: str) -> Habits | None:
    """The habits of a locale, or None if there is no such locale."""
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
    return Habits(locale.language, order, get_decimal_symbol(locale), locale.territory or "")


def currency_habits(code: str) -> Habits:
    """The habits of a currency's country, whose code its own begins with."""
    if code == "EUR":
        return Habits(order="dmy")
    known = code.isupper() and not code.startswith("X") and code != "CAD"  # Canada writes every way
    return (known and habits(f"und_{code[:2]}")) or Habits()


def detect_languages(folded: str) -> tuple[str, ...]:
    """The languages that a text gives evidence of, the likeliest first."""
    scores: Counter[str] = Counter()
    for word, count in Counter(re.findall(r"[^\W\d]+", folded)).items():
        owners = _owners(word)
        weight = 1 if _ALSO_ENGLISH.fullmatch(word) else count * (6 if len(owners) == 1 else 2)
        for language in owners:
            scores[language] += weight
    floor = max([2, *scores.values()]) / 2
    ranked = sorted(LANGUAGES, key=lambda language: -scores[language])
    return tuple(language for language in ranked if scores[language] > floor)


def _owners(word: str) -> list[str]:
    if "а" <= word[0] <= "я":
        return ["ru"]
    if is_hangul(word[0]):
        return ["ko"]
    return ["de"] if "tausend" in word or "hundert" in word else telling_words().get(word, [])

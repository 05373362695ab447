"""How a document writes its values: what the user says, and what the document shows."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

from genie.errors import OptionError
from genie.text.forms.vocabulary import LANGUAGES, function_words, telling_words

# Spanish is written with either mark, depending on the country.
DECIMAL_MARKS = {"en": ".", "ko": ".", "de": ",", "fr": ",", "pl": ",", "ru": ",", "es": ".,"}
# Other languages' words that are English too, and so are evidence of nothing.
_ALSO_ENGLISH = frozenset(
    [
        "am",
        "ago",
        "once",
        "cent",
        "cents",
        "set",
        "die",
        "den",
        "son",
        "las",
        "los",
        "del",
        "pour",
        "par",
        "con",
        "im",
        "do",
        "ten",
        "tag",
        "elf",
        "lip",
        "seize",
        "premier",
        "premiere",
        "mil",
        "mars",
        "mayo",
        "sam",
        "dim",
        "dom",
        "sob",
    ]
)


@dataclass(frozen=True)
class Conventions:
    """What the user knows and a document may not say.

    locale: how the document writes dates and numbers: "de_DE", "en-GB", "pl".
    reference_date: the day that "today" means; an ISO string or a datetime is converted.
    """

    locale: str | None = None
    reference_date: date | None = None

    def __post_init__(self) -> None:
        if self.locale is not None and not (isinstance(self.locale, str) and habits(self.locale)):
            raise OptionError(
                f"unknown locale {self.locale!r}. "
                'Give a language and a country, such as "en_US", "en_GB" or "de_DE".'
            )
        if self.reference_date is not None:
            object.__setattr__(self, "reference_date", _as_date(self.reference_date))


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


@cache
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
    return Habits(locale.language, order, get_decimal_symbol(locale))


def currency_habits(code: str) -> Habits:
    """The habits of a currency's country, whose code its own begins with."""
    if code == "EUR":
        return Habits(order="dmy")
    known = code and not code.startswith("X") and code != "CAD"  # Canada writes every way
    return (known and habits(f"und_{code[:2]}")) or Habits()


def detect_languages(folded: str) -> tuple[str, ...]:
    """The languages that a text gives evidence of, the likeliest first."""
    scores: Counter[str] = Counter()
    telling = telling_words()
    common = {language: function_words((language,)) for language in LANGUAGES}
    for word, count in Counter(re.findall(r"[^\W\d]+", folded)).items():
        if word[0] >= "а":
            owners = ["ru"] if word[0] <= "я" else ["ko"] if "가" <= word[0] <= "힣" else []
        elif len(word) == 1 or word in _ALSO_ENGLISH:
            continue
        else:
            owners = [language for language in LANGUAGES if word in common[language]]
            owners = owners or telling.get(word) or (["de"] if "tausend" in word else [])
            owners = owners or (["de"] if "hundert" in word else [])
        for language in owners:
            scores[language] += count * (4 if len(owners) == 1 else 1)
    best = max(scores.values(), default=0)
    ranked = sorted(LANGUAGES, key=lambda language: -scores[language])
    return tuple(language for language in ranked if 2 * scores[language] > best)

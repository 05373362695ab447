"""The dates of the holidays that a text may name in place of a date, from the holidays library."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache, lru_cache, partial

from genie.normalize.date_parts import iso
from genie.normalize.phrases import Phrases

Holiday = Callable[[int | None], tuple[str, ...]]
"""From a year to the date in it. With no year, a holiday that moves has no date."""

# Everyday names of what is one day everywhere, by the official US holiday that they count from.
_EVERYDAY = {
    ("New Year's Day", 0): "new year's day|new year|new year's|año nuevo|neujahr|jour de l'an|신정",
    ("New Year's Day", 5): "epiphany|reyes|reyes magos|epifanía",
    ("Valentine's Day", 0): "valentine's day|saint valentine's day|san valentín|발렌타인데이",
    ("Saint Patrick's Day", 0): "saint patrick's day|san patricio",
    ("Easter Sunday", -46): "ash wednesday|miércoles de ceniza|aschermittwoch",
    ("Easter Sunday", -7): "palm sunday|domingo de ramos",
    ("Easter Sunday", -3): "maundy thursday|jueves santo",
    ("Easter Sunday", -2): "good friday|viernes santo|karfreitag",
    ("Easter Sunday", 0): "easter|easter sunday|easter day|pascua|domingo de pascua|"
    "domingo de resurrección|ostersonntag|pâques|부활절",
    ("Easter Sunday", 1): "easter monday|lunes de pascua|ostermontag|lundi de pâques",
    ("Easter Sunday", 49): "pentecost|pentecostés",
    ("Halloween", 0): "halloween|핼러윈|할로윈",
    ("Halloween", 1): "all saints' day|todos los santos",
    ("Thanksgiving Day", 1): "black friday|viernes negro|블랙 프라이데이",
    ("Thanksgiving Day", 4): "cyber monday",
    ("Christmas Day", -1): "christmas eve|xmas eve|nochebuena|víspera de navidad|heiligabend|"
    "크리스마스 이브",
    ("Christmas Day", 0): "christmas|christmas day|xmas|navidad|noël|크리스마스|성탄절",
    ("Christmas Day", 1): "boxing day",
    ("Christmas Day", 6): "new year's eve|nochevieja|víspera de año nuevo|silvester",
}
_OBSERVANCES = {
    (3, 8): "international women's day|internacional de la mujer",
    (4, 1): "april fools|april fools'|april fools' day|april fool's day|만우절",
    (4, 22): "earth day|día de la tierra|지구의 날",
    (5, 1): "may day|international workers' day|día del trabajador|día de los trabajadores|"
    "día internacional de los trabajadores|día del trabajo|근로자의 날|노동절",
    (6, 19): "juneteenth",
}
_ALSO_CALLED = {
    "Thanksgiving Day": "thanksgiving|acción de gracias",
    "Martin Luther King Jr. Day": "martin luther king day|mlk day",
    "Washington's Birthday": "presidents' day|president's day",
    "Veterans Day": "veterans' day",
}
# Enough years to show a country's names, and whether each moves.
_YEARS = (2021, 2022, 2023, 2024)


@cache
def holidays(country: str) -> Phrases:
    """The holidays of this country, and those that are one day everywhere."""
    official = {name for year in _YEARS for name in _calendar(country, year)}
    rules: list[tuple[str, Holiday]] = [
        *((f"{n}|{_ALSO_CALLED.get(n, n)}", partial(_dates, country, n, 0)) for n in official),
        *((names, partial(_dates, "US", *rule)) for rule, names in _EVERYDAY.items()),
        *((names, partial(iso, month=m, day=d)) for (m, d), names in _OBSERVANCES.items()),
    ]
    return Phrases((name, "H", rule) for names, rule in rules for name in _spellings(names))


def _spellings(names: str) -> Iterator[str]:
    for name in names.lower().split("|"):
        for saint in ("saint ", "st ", "st. "):
            yield from (name.replace("saint ", saint).replace("'", mark) for mark in ("'", ""))


@lru_cache(maxsize=256)
def _calendar(country: str, year: int) -> dict[str, set[date]]:
    """A year's holidays, by their names in English and in the country's language."""
    from holidays import country_holidays, list_supported_countries

    found: dict[str, set[date]] = {}
    if country == "US" or (country and country in list_supported_countries()):
        known = country_holidays(country)
        kinds = tuple({"public", "unofficial"} & set(known.supported_categories))
        for language in {"en_US", known.default_language}:
            days = country_holidays(
                country, years=year, observed=False, language=language, categories=kinds
            )
            for day in days:
                for name in days.get_list(day):
                    found.setdefault(name, set()).add(day)
    return found


def _dates(country: str, name: str, after: int, year: int | None) -> tuple[str, ...]:
    years = _YEARS if year is None else [year]
    days = [day + timedelta(after) for y in years for day in _calendar(country, y).get(name, ())]
    found = {f"{day:--%m-%d}" if year is None else str(day) for day in days}
    # A feast of several days is no one date.
    return tuple(found) if len(found) == 1 else ()

"""The dates of the holidays that a text may name in place of a date."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial

from genie.normalize.date_parts import iso
from genie.normalize.phrases import Phrases
from genie.normalize.relative import nth_day

Holiday = Callable[[int | None], tuple[str, ...]]
"""From a year to the date in it. With no year, a holiday that moves has no date."""

# Lunar holidays are left out: their dates are set by observation or by tables.
_FIXED = {
    (1, 1): "new year's day|new years day|new year|new year's|año nuevo|neujahr|jour de l'an|신정",
    (1, 6): "epiphany|reyes|reyes magos|epifanía",
    (2, 14): "valentine's day|valentines day|st valentine's day|st. valentine's day|"
    "saint valentine's day|san valentín|발렌타인데이",
    (3, 8): "international women's day|internacional de la mujer",
    (3, 17): "st patrick's day|st. patrick's day|saint patrick's day|san patricio",
    (4, 1): "april fools|april fools'|april fools' day|april fool's day|april fools day|만우절",
    (4, 22): "earth day|día de la tierra|지구의 날",
    (5, 1): "may day|international workers' day|international workers day|día del trabajador|"
    "día de los trabajadores|día internacional de los trabajadores|día del trabajo|"
    "근로자의 날|노동절",
    (6, 19): "juneteenth",
    (10, 31): "halloween|핼러윈|할로윈",
    (11, 1): "all saints' day|all saints day|todos los santos",
    (12, 24): "christmas eve|xmas eve|nochebuena|víspera de navidad|heiligabend|크리스마스 이브",
    (12, 25): "christmas|christmas day|xmas|navidad|noël|크리스마스|성탄절",
    (12, 26): "boxing day",
    (12, 31): "new year's eve|new years eve|nochevieja|víspera de año nuevo|silvester",
}
_FROM_EASTER = {
    -46: "ash wednesday|miércoles de ceniza|aschermittwoch",
    -7: "palm sunday|domingo de ramos",
    -3: "maundy thursday|jueves santo",
    -2: "good friday|viernes santo|karfreitag",
    0: "easter|easter sunday|easter day|pascua|domingo de pascua|domingo de resurrección|"
    "ostersonntag|pâques|부활절",
    1: "easter monday|lunes de pascua|ostermontag|lundi de pâques",
    49: "pentecost|pentecostés",
}
# As (month, weekday, nth, days after). No weekday means the nth day.
_BY_COUNTRY: dict[str, dict[tuple[int, int | None, int, int], str]] = {
    "": {
        (11, 3, 4, 1): "black friday|viernes negro|블랙 프라이데이",
        (11, 3, 4, 4): "cyber monday",
    },
    "US": {
        (1, 0, 3, 0): "martin luther king day|martin luther king jr. day|mlk day",
        (2, 0, 3, 0): "presidents' day|presidents day|president's day",
        (5, 6, 2, 0): "mother's day|mothers day",
        (5, 0, -1, 0): "memorial day",
        (6, 6, 3, 0): "father's day|fathers day",
        (7, None, 4, 0): "independence day",
        (9, 0, 1, 0): "labor day",
        (10, 0, 2, 0): "columbus day",
        (11, None, 11, 0): "veterans day|veterans' day",
        (11, 3, 4, 0): "thanksgiving|thanksgiving day|acción de gracias",
    },
    "ES": {(3, None, 19, 0): "día del padre", (5, 6, 1, 0): "día de la madre"},
    "MX": {(5, None, 10, 0): "día de la madre|día de las madres", (6, 6, 3, 0): "día del padre"},
    "KR": {
        (3, None, 1, 0): "삼일절",
        (5, None, 5, 0): "어린이날",
        (6, None, 6, 0): "현충일",
        (8, None, 15, 0): "광복절",
        (10, None, 3, 0): "개천절",
        (10, None, 9, 0): "한글날",
    },
}


@cache
def holidays(country: str) -> Phrases:
    """The holidays of every country that has them on one day, and those of this country."""
    rules: list[tuple[str, Holiday]] = [
        *((names, partial(_nth, month, None, day, 0)) for (month, day), names in _FIXED.items()),
        *((names, partial(_from_easter, days)) for days, names in _FROM_EASTER.items()),
    ]
    for name in {"", country}:
        rules += [
            (names, partial(_nth, *rule)) for rule, names in _BY_COUNTRY.get(name, {}).items()
        ]
    return Phrases((name, "H", rule) for names, rule in rules for name in names.split("|"))


def _nth(
    month: int, weekday: int | None, nth: int, after: int, year: int | None
) -> tuple[str, ...]:
    if weekday is None:
        return iso(year, month, nth)
    days = nth_day(year, month, weekday, nth) if year else ()
    return tuple(str(date.fromisoformat(day) + timedelta(after)) for day in days)


def _from_easter(days: int, year: int | None) -> tuple[str, ...]:
    from dateutil.easter import easter

    return (str(easter(year) + timedelta(days)),) if year and 1583 <= year <= 4099 else ()

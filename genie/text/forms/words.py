"""The words that the libraries lack. vocabulary.py says what the letters of the roles mean."""

from typing import Any

JUST_PAST, JUST_AHEAD = -2, 2
"""What "this past" and "this coming" mean: the nearest one, whichever week it is in."""
CENT = "cent"
"""What stands for a currency's code in the name of its hundredth part."""

# The libraries list no function words. These tell languages apart and are never units.
FUNCTION_WORDS = {
    "en": "the of and to in is are was were for on at by with from this that will be it we you "
    "a an as or has have shall not within until",
    "de": "der die das und ist sind von vom bis zum zur mit fur den dem des am um im wir nicht "
    "wird auf bei uhr in an was betragt",
    "fr": "le la les de des du et est sont pour dans au aux avec nous vous sur par que en a il ce",
    "es": "el la los las de del y es son para por con en que al se hasta a su",
    "pl": "i w z na do od jest sie nie oraz dla przez za o po to ze wynosi",
    "ru": "и в с на по до от не за для что о",
    "ko": "",
}

# As {(role, meaning): phrases}.
EXTRA: dict[str, dict[tuple[str, Any], str]] = {
    "en": {
        ("S", 100): "hundred",
        ("S", 10**5): "lakh|lakhs",
        ("S", 10**6): "mn|mln|mil|mio|millions",
        ("S", 10**7): "crore|crores",
        ("S", 10**9): "bn|bln|billions",
        ("S", 10**12): "tn|trn",
        ("S", 12): "dozen|dozens|doz|dozs|dz|dzs",
        ("N", 0): "nought|naught",
        ("C", CENT): "cent|cents|pence|penny|pennies|paise|paisa|sen|fen|euro cent|euro cents|"
        "centime|centimes|centavo|centavos|rappen|kopek|kopeks|kopecks",
        ("C", ""): "$|¥|¢|rs|rs.|kr|s$|c$|bucks|円|元",
        ("C", "USD"): "us$|us $|u.s. $",
        ("C", "MYR"): "rm",
        ("C", "IDR"): "rp|rp.",
        ("C", "CZK"): "kč",
        ("U", None): "%|percent|per cent|lbs",
        ("D", ("hour", "en")): "h",
        ("D", ("month", "en")): "mos",
        ("E", ("day", "en")): "workday|workdays|weekday|weekdays",
        ("P", "am"): "am|a.m|a.m.|a. m.|a m|in the a.m.|in the am",
        ("P", "pm"): "pm|p.m|p.m.|p. m.|p m|in the p.m.|in the pm",
        ("P", "night"): "tonight|in the night",
        ("T", 12): "midday|mid-day|noonish|noontime",
        ("T", 0): "mid-night",
        ("W", 2): "weds",
        ("W", 3): "thur|thurs",
        ("E", ("weekend", "en")): "weekend|weekends",
        ("E", ("fortnight", "en")): "fortnight|fortnights",
        ("R", ("day", 1)): "tmr|tmrw",
        ("R", ("day", -1)): "last night",
        ("R", ("week", 0)): "current week",
        ("R", ("week", 1)): "coming week|upcoming week|following week",
        ("R", ("week", -1)): "previous week",
        ("R", ("month", 0)): "current month",
        ("R", ("year", 0)): "current year",
        ("R", ("day", 0)): "tonight|this morning|this afternoon|this evening",
        ("X", 0): "this",
        ("X", JUST_AHEAD): "coming|this coming|upcoming|this upcoming",
        ("X", 1): "next|following",
        ("X", -1): "last|previous",
        ("X", JUST_PAST): "past|this past",
    },
    "de": {
        ("S", 100): "hundert",
        ("D", ("day", "de")): "Werktage|Werktagen|Arbeitstage|Arbeitstagen|"
        "Kalendertage|Kalendertagen",
        ("X", 0): "diesen|kommenden",
        ("X", 1): "nächsten",
        ("X", -1): "letzten",
    },
    "fr": {
        ("S", 100): "cent|cents",
        ("X", 0): "ce",
        ("X", 1): "prochain",
        ("X", -1): "dernier",
        ("C", CENT): "centime|centimes",
    },
    "es": {
        ("N", 100): "ciento",
        ("S", 10**9): "millardo|millardos",
        ("S", 10**18): "trillón|trillones",
        ("S", 12): "docena|docenas|dz|dzs",
        ("C", CENT): "céntimo|céntimos|centavo|centavos|peniques",
        ("E", ("weekend", "es")): "fin de semana|fines de semana",
        ("R", ("day", -2)): "antier|antes de ayer",
        ("R", ("day", -1)): "anoche",
        ("R", ("day", 0)): "esta mañana|esta tarde|esta noche",
        ("R", ("week", 1)): "próxima semana|semana próxima|semana que viene|semana siguiente|"
        "siguiente semana",
        ("R", ("week", -1)): "semana pasada|pasada semana|semana anterior",
        ("R", ("month", 1)): "próximo mes|mes próximo|mes que viene",
        ("R", ("month", -1)): "mes pasado|pasado mes",
        ("R", ("year", 1)): "próximo año|año próximo|año que viene",
        ("R", ("year", -1)): "año pasado|pasado año",
        ("R", ("day", 2)): "pasado mañana|día después de mañana",
        ("P", "morning"): "por la mañana|en la mañana|esta mañana",
        ("P", "evening"): "por la tarde|en la tarde|esta tarde",
        ("P", "night"): "por la noche|en la noche|esta noche",
        ("T", 0): "medianoche|media noche",
        ("T", 12): "mediodía|medio día",
        ("X", 0): "este|esta",
        ("X", JUST_AHEAD): "este próximo",
        ("X", 1): "próximo|próxima|que viene|siguiente",
        ("X", -1): "pasado|pasada|anterior|último|última",
        ("X", JUST_PAST): "este pasado",
    },
    "pl": {
        ("R", ("day", 2)): "pojutrze",
        ("R", ("day", -2)): "przedwczoraj",
        ("C", CENT): "grosz|grosze|groszy",
    },
    "ru": {("C", "RUB"): "руб|р.", ("C", CENT): "коп|копеек|копейки|копейка"},
    "ko": {
        ("S", 10): "십",
        ("S", 100): "백",
        ("C", CENT): "센트",
        ("P", "morning"): "새벽",
        ("P", "noonday"): "낮",
        ("R", ("day", 2)): "모레|내일모레",
        ("R", ("day", 3)): "글피",
        ("R", ("day", -2)): "그제|그저께|엊그제",
        ("R", ("day", -3)): "그끄제|그끄저께",
        ("R", ("week", 2)): "다다음 주",
        ("R", ("week", -1)): "저번 주",
        ("R", ("week", -2)): "지지난 주",
        ("X", 0): "이번",
        ("X", JUST_AHEAD): "오는|다가오는",
        ("X", 1): "다음",
        ("X", JUST_PAST): "지난",
        ("D", ("week", "ko")): "주일",
        ("E", ("month", "ko")): "달",
        **{
            ("F", n): word
            for n, word in enumerate(("하루", "이틀", "사흘", "나흘", "닷새", "엿새"), 1)
        },
        ("F", 10): "열흘",
        ("F", 15): "보름",
        ("U", None): "개|명|퍼센트",
    },
}

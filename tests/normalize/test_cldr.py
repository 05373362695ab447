"""What Babel writes in other languages is read in an English sentence."""

from datetime import date, time

import pytest
from babel.dates import format_date, format_time
from babel.numbers import format_compact_decimal
from quotes import read, table

from genie.normalize import Normaliser

NAMES = "nl it pt sv da fi cs sk hu ro tr el bg uk id vi hi ta ar he th ja zh lt lv ca et sw"
LANGUAGES = NAMES.split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_months(language):
    for day in (date(2026, month, 23) for month in range(1, 13)):
        text = f"The invoice is dated «{format_date(day, 'long', language)}» and is not paid."
        assert read(text, "date") == str(day), text


@pytest.mark.parametrize("language", [name for name in LANGUAGES if name != "sw"])
def test_scale_words(language):
    for number in (7 * 10**6, 30 * 10**9):
        written = format_compact_decimal(number, format_type="long", locale=language)
        assert read(f"The total is «{written}» EUR for this order.", "amount") == str(number), (
            written
        )


@pytest.mark.parametrize("language", ["ko", "ja", "zh", "el", "tr", "vi", "ar", "th", "hu", "fi"])
def test_parts_of_the_day(language):
    for form in ("h:mm a", "a h:mm"):
        text = f"It starts at «{format_time(time(19, 30), form, locale=language)}» in the hall."
        assert read(text, "time") == "19:30", text


@table("""
    The total is «3,4» Mrd. EUR for this order => 3400000000
    The total is «25» Tsd. € for this order => 25000
    The total is R$ «18» milhões => 18000000
    The total is Rp «5» juta => 5000000
    The total is «5» bin TL => 5000
    Price: «320»万円 => 3200000
    1億2000万円 => 120000000
    3万5000円 => 35000
    «3» 千葉市 => 3
    The total is «7» G€ => 7000000000
    The total is R$ «18» mil => 18000
    The total is «18» mil EUR =>
    The total is «18 mil» EUR =>
    The total is $«3» mil => 3000000
    Pay $«5» Mr Smith said => 5
    It is a «$5» bill => 5
    There is a «$5» min charge => 5
    It is in the «$5» bin => 5
""")
def test_amounts(text, expected):
    assert read(text, "amount") == expected


@table("""
    23 มีนาคม 2569 => 2026-03-23
    It is due on «30 aprile» => --04-30
    It is dated «Mayo 23, 2026» => 2026-05-23
    It is dated «23 Mac 2026» => 2026-03-23
    03-Mei-24 => 2024-05-03
    Račun je izdan «5. listopada 2025», ukupno s PDV => 2025-10-05
    It is dated «5. listopada 2025». => 2025-11-05 | 2025-10-05
    Termin płatności to «5 listopada 2025» => 2025-11-05
""")
def test_dates(text, expected):
    assert read(text, "date") == expected


def test_english_words_are_no_foreign_values():
    text = "Take 2 set 15, 3 out of 4, the 5 pro plan and 6 led lamps from 7:30 TO 9:00, 3 times."
    normaliser = Normaliser(text)
    assert normaliser.mentions("date") == normaliser.mentions("duration") == []
    assert [m.readings for m in normaliser.mentions("time")] == [("07:30",), ("09:00",)]

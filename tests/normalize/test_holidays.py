import pytest
from quotes import read


def test_a_national_holiday_needs_its_country():
    assert read("Thanksgiving 2030", "date", locale="en_US") == "2030-11-28"
    assert read("Thanksgiving 2030", "date", locale="en_CA") is None


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("Pfingstmontag 2028", "de_DE", "2028-06-05"),
        ("추석 2028", "ko_KR", "2028-10-03"),
        ("Labor Day 2028", "en_US", "2028-09-04"),
        ("Canada Day", "en_CA", "--07-01"),
        ("St. Patricks Day", None, "--03-17"),
        ("Black Friday 2028", None, "2028-11-24"),
        ("Christmas 2150", None, None),
    ],
)
def test_holidays(text, locale, expected):
    assert read(text, "date", locale=locale) == expected

"""What Babel writes is read back, and no text breaks the readers."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from babel.dates import format_date, format_skeleton, format_time, format_timedelta
from babel.numbers import format_compact_decimal, format_currency, format_decimal
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

import genie.normalize
from genie.normalize import KINDS, Conventions, Normaliser, kinds_of
from genie.normalize.vocabulary import TIME_UNITS

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
locales = st.sampled_from(
    ["en_US", "en_GB", "en_IN", "pl_PL", "ru_RU", "ko_KR", "de_DE", "de_CH", "fr_FR", "es_ES"]
)
days = st.dates(date(1969, 1, 1), date(2068, 12, 31))
amounts = st.decimals(-(10**10), 10**10, places=2).filter(bool)


def readings(text, kind, locale=None):
    mention = Normaliser(text, Conventions(locale)).read(0, len(text), kind)
    return mention and mention.readings


@seeded
@given(days, locales, st.sampled_from(["short", "medium", "long", "full"]))
def test_dates_in_their_locale(day, locale, width):
    assert readings(format_date(day, width, locale), "date", locale) == (day.isoformat(),)


@seeded
@given(days, locales, st.sampled_from(["long", "full"]))
def test_named_months_need_no_locale(day, locale, width):
    assert readings(format_date(day, width, locale), "date") == (day.isoformat(),)


@seeded
@given(st.times(), locales)
def test_times(clock, locale):
    for width, form in (("short", "%H:%M"), ("medium", "%H:%M:%S")):
        text = format_time(clock, width, locale=locale)
        assert readings(text, "time", locale) == (f"{clock:{form}}",)


@seeded
@given(days, locales)
def test_partial_dates(day, locale):
    for skeleton, form in (("yMMMM", "%Y-%m"), ("MMMMd", "--%m-%d")):
        text = format_skeleton(skeleton, day, locale=locale)
        assert readings(text, "date", locale) == (f"{day:{form}}",)


@seeded
@given(st.integers(-30, 30).filter(bool), locales)
def test_relative_days(count, locale):
    today, offset = date(2027, 6, 15), timedelta(count)
    text = format_timedelta(offset, "day", threshold=99, add_direction=True, locale=locale)
    mention = Normaliser(text, Conventions(locale, today)).read(0, len(text), "date")
    assert mention.readings == (str(today + offset),)


@seeded
@given(st.integers(11, 999), st.sampled_from([10**5, 10**8]), locales)
def test_compact_numbers(count, size, locale):
    text = format_compact_decimal(
        count * size, format_type="long", locale=locale, fraction_digits=3
    )
    assert readings(text, "number", locale) == (str(count * size),)


@seeded
@given(amounts, locales, st.sampled_from(["USD", "EUR", "PLN", "RUB", "GBP", "CHF"]))
def test_amounts_with_the_currency_spelt_out(amount, locale, currency):
    locale = locale.replace("de_CH", "de_AT")  # Babel groups Swiss figures wrongly in this format
    text = format_currency(amount, currency, locale=locale, format_type="name")
    assert readings(text, "amount", locale) == (str(amount),)


@seeded
@given(amounts, locales, st.sampled_from(["USD", "EUR", "PLN", "RUB", "GBP", "CHF"]))
def test_amounts_need_no_locale(amount, locale, currency):
    assert readings(format_currency(amount, currency, locale=locale), "amount") == (str(amount),)


@seeded
@given(st.decimals(0, 10**7, places=3), locales)
def test_numbers_are_settled_by_their_locale_and_never_wrong_without(number, locale):
    text = format_decimal(number, locale=locale)
    assert [Decimal(value) for value in readings(text, "number", locale)] == [number]
    assert number in map(Decimal, readings(text, "number"))


@seeded
@given(st.integers(2, 999), locales, st.sampled_from(TIME_UNITS))
def test_durations(count, locale, unit):
    text = format_unit(count, f"duration-{unit}", locale=locale)
    assert readings(text, "duration", locale) == (f"{count} {text.lstrip('0123456789').strip()}",)


@pytest.mark.parametrize("language", ["en", "pl", "ru", "ko", "de", "fr", "es"])
def test_spelt_numbers(language):
    engine = RbnfEngine.for_language(language)
    for number in [*range(11, 1300, 37), *(7**power for power in range(4, 12))]:
        text = engine.format_number(number).text
        assert readings(text, "number", language) == (str(number),), text


PIECES = (
    "0|1|12|31|2028|1.234|5,50|٣|½| | |\n|-|/|.|,|:|(|)|'|_|$|EUR|%|k|m|may|March|mars|th|of|one|"
    "twenty|second|hundred|million|point|and|a|half|past|to|pm|noon|h|days|ago|in|next|Friday|"
    "tomorrow|next year|this month|년|월|시|만|이|삼|원|tausend|İ|ß|ﬁ|🧾|\u0301|\ud800|"
    "thirds|over|^|e|⅔|분의|Easter|last|the|after|anniversary|nights|이틀|dollars|MEUR|at|"
    "> |-\n|\t|\xad|´|CR|万|maart|juta|R|−"
)


@seeded
@given(
    st.lists(st.sampled_from(PIECES.split("|")), max_size=12), st.sampled_from(["", " "]), st.data()
)
def test_any_text_gives_canonical_values_inside_it(pieces, gap, data):
    text = gap.join(pieces)
    normaliser = Normaliser(text, Conventions(reference_date=date.max - timedelta(3)))
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    normaliser.auto("total time due", start, end)
    for kind in KINDS:
        quoted = normaliser.read(start, end, kind)
        for mention in filter(None, [quoted, *normaliser.mentions(kind)]):
            assert 0 <= mention.start < mention.end <= len(text)
            if kind != "date":
                assert all(kind in kinds_of(value) for value in mention.readings)


@pytest.mark.parametrize(
    "piece",
    ["7", "7,", "7 ", " ", "one ", "million ", "$", "만", "hundert", "(-", "a-\n>", "\u0301"],
)
def test_a_value_after_a_long_run_is_still_read(piece):
    run = "1 " + piece * (5_000 // len(piece))
    normaliser = Normaliser(f"{run}\nDue on 9 May 2031", Conventions(reference_date="2027-06-15"))
    assert normaliser.mentions("date")[-1].readings == ("2031-05-09",)
    assert normaliser.read(0, len(normaliser.text), "amount") is None


def test_no_group_is_possessive():
    """Python 3.11.2, which Debian 12 ships, mis-matches them. Atomic groups are sound."""
    for file in Path(genie.normalize.__file__).parent.glob("*.py"):
        assert not re.search(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+", file.read_text("utf-8")), file


def test_threads_share_a_normaliser():
    text = "Am 19.07.2029 sind 4.750 Stück fällig. " * 20
    expected = [Normaliser(text).mentions(kind) for kind in KINDS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Normaliser(text).mentions, KINDS)) == expected


def test_importing_loads_no_language_data():
    check = "import sys, genie.normalize; sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0

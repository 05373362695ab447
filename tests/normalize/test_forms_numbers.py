"""Numbers, amounts and durations in their canonical forms. «» mark the quote."""

import pytest
from test_forms import read, table

from genie.normalize import Normaliser


@table("""
    7,654.30 => 7654.30
    7.654,30 => 7654.30
    «7.654»,30 => 7654.30
    7'654.30 => 7654.30
    7\u202f654,30 => 7654.30
    7 654,30 => 7654.30
    the sum is «7 654.30» => 7654.30
    Pens «2» 150.00 => 2
    Pens 2 «150.00» => 150.00
    12,34,567 => 1234567
    ٤٢ => 42
    ４２．５ => 42.5
    $.75 => 0.75
    Rs.500 => 500
    RM9.00 => 9.00
    −3.5 => -3.5
    -$40 => -40
    $(1,200.00) => -1200.00
    4.20- => -4.20
    10-«20» => 20
    minus six => -6
    $«4.2» billion => 4200000000
    €3m => 3000000
    45k => 45000
    3 lakh => 300000
    2½ => 2.5
    2 3/4 => 2.75
    a hundred and six => 106
    twelve hundred => 1200
    two million three hundred thousand and five => 2300005
    three point one four => 3.14
    two point five million => 2500000
    one and a half million => 1500000
    two dozen => 24
    forty (40) => 40
    forty (50) =>
    Six Hundred Dollars ($600.00) => 600.00
    five dollars and ten cents => 5.10
    on 14.07.«2031» => 2031
    on 14 July «2031» => 2031
    «two» fifths =>
    «six» and a fifth =>
    six and a quarter => 6.25
    half a million => 500000
    Six Thousand and 25/100 Dollars => 6000.25
    $«4» to $6 million =>
    $2,400 million => 2400000000
    케이크 «3» 조각 => 3
    «둘»만 주세요 =>
    Długopis 2 «150,00» =>
    the first fee of $30 => 30
    1.2.3 =>
    4 or 5 =>
    we met once =>
    dreitausendzweihundertelf => 3211
    1,5 Mio. Euro => 1500000
    quatre-vingt-douze => 92
    un total de 50 => 50
    veintiún mil => 21000
    dos mil millones => 2000000000
    dwieście trzydzieści tysięcy => 230000
    две тысячи сорок => 2040
    1억 2천만 원 => 120000000
    3만 5000원 => 35000
    삼만오천원 => 35000
    cuatro euros y 30 centavos => 4.30
    ten million and five million =>
    half of 10 =>
    a few hundred =>
    five grand =>
    two dollars and a dime =>
    9 centavos de dólar => 9
""")
def test_numbers(text, expected):
    assert read(text, "number") == expected
    assert read(text, "amount") == expected


@table("""
    4.750 => 4750 | 4.750
    4,750 => 4750 | 4.750
    0.750 => 0.750
    «4.750» / 12,50 => 4750
    «4.750» / 12.50 => 4.750
    «4.750» / 12,50 / 3.75 => 4750 | 4.750
    The hall seats «4,750» => 4750
    Der Saal hat nach Abschnitt 3.1 «4.750» Plätze => 4750
    La sala es para «4.750» => 4750 | 4.750
    4.750 zł => 4750
    4.750 EUR => 4750
    $4,750 => 4750
    $4.750 => 4.750
    El precio es $«4.750» => 4750
    The price is «4.750» EUR => 4750 | 4.750
    KWD 4.750 => 4.750
""")
def test_decimal_mark(text, expected):
    assert read(text, "number") == expected


@table("""
    a period of three (3) years => 3 years
    TWENTY-FOUR (24)↵MONTHS => 24 months
    within «45» days => 45 days
    45 «days» => 45 days
    a two-year term => 2 years
    one (1) year(s) => 1 year
    six months from 1 June 2028 => 6 months
    une durée de deux mois => 2 mois
    for a week => 1 week
    half an hour => 0.5 hours
    two and a half years => 2.5 years
    an hour and a half => 1.5 hours
    ten business days => 10 business days
    1 hour and 20 minutes => 1 hour 20 minutes
    3h => 3 h
    10 рабочих дней => 10 рабочих дней
    90 min => 90 min
    2-3 weeks =>
    three (4) years =>
    twice a year =>
    45 crates =>
    zwölf Monate => 12 Monate
    14 dni roboczych => 14 dni roboczych
    trois ans => 3 ans
    трёх месяцев => 3 месяцев
    8 марта 2029 года =>
    6개월 동안 => 6 개월
    until the second anniversary of this Agreement => 2 years
    the third (3rd)↵anniversary => 3 years
    the 1st anniversary => 1 year
    the fifth (6th) anniversary =>
    two-↵year => 2 years
    two-(2) year => 2 years
    four [4] contract years => 4 contract years
    five nights => 5 nights
    two decades => 2 decades
    all afternoon =>
    the whole week => 1 week
    at all hours =>
    several weeks =>
    2h15 =>
    1/2 hour => 0.5 hours
    una hora menos cuarto =>
    two years and a quarter => 2.25 years
    three quarters of an hour => 0.75 hours
    dos horas y cuarto => 2.25 horas
    un cuarto de hora => 0.25 hora
    hora y media => 1.5 hora
    una hora y media => 1.5 hora
    사흘 => 3 일
""")
def test_durations(text, expected):
    assert read(text, "duration") == expected


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("raised $4.2 billion.", "4.2 billion", "$"),
        ("🧾 7.654,30 EUR", "7.654,30", "EUR"),
        ("it costs a $5 fee", "5", "$"),
        ("weighs 12kg", "12", "kg"),
        ("up 7 %", "7", "%"),
        ("сто рублей", "сто", "рублей"),
        ("put 5 in the box", "5", None),
    ],
)
def test_the_span_is_the_number_and_the_unit_is_beside_it(text, number, unit):
    (mention,) = Normaliser(text).mentions("amount")
    assert (text[mention.start : mention.end], mention.unit) == (number, unit)


def test_brackets_and_letters_that_leave_an_amount_in_doubt():
    assert read("Net (1,200.00)", "amount") is None
    assert read("about 5m", "amount") is None
    assert read("about 5m", "number") == "5"

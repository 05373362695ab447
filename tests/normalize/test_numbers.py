import pytest
from quotes import read, table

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
    cuatro mil docenas => 48000
    ,25 => 0.25
    un par de docenas =>
    dos dólares y un cuarto =>
    half of 10 =>
    a few hundred =>
    five grand =>
    two dollars and a dime =>
    9 centavos de dólar => 9
""")
def test_numbers(text, expected):
    assert read(text, "number") == expected
    assert read(text, "amount") == expected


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


def test_a_letter_that_leaves_an_amount_in_doubt():
    assert read("about 5m", "amount") is None
    assert read("about 5m", "number") is None
    assert read("about 5m long", "number") == read("about 5 m", "number") == "5"

import pytest
from quotes import read, table

from genie.normalize import Normaliser


@table("""
    seven eighths => 0.875
    a two-thirds majority => 0.666666666666667
    six and two fifths => 6.4
    a hundred and three quarters => 100.75
    five thirty-seconds => 0.15625
    nine thousandths => 0.009
    a quarter of a million => 250000
    a million and a half => 1500000
    two hundred forty fifths => 4.44444444444444 | 48
    7 over 8 => 0.875
    3/7 => 0.428571428571429
    -2 3/5 => -2.6
    1⅜ => 1.375
    6 hundred and two => 602
    $7 bil => 7000000000
    thousands =>
    1e5 => 100000
    2.5×10⁻³ => 0.0025
    2^10 => 1024
    9e99 =>
    1/0 =>
    8/10 =>
    four out of five =>
    120/80 =>
    03/07 =>
    Mill Road 7/4 =>
    ------ 4 => 4
    «3/7»/2029 =>
    «two thirds» of a million =>
    six and «a fifth» =>
    a third of 30 =>
    the twenty-third =>
    one hundred third =>
    40 and 2 =>
    - 12 crates => 12
    Change «- 0.02» => -0.02
    nueve con veinticinco => 9.25
    nueve con cinco =>
    siete doceavos de la renta => 0.583333333333333
    docena y media de los huevos => 18
    die drei Viertel => 0.75
    deux tiers de la somme => 0.666666666666667
    две трети => 0.666666666666667
    dosmil quinientos en total => 2500
    dos treintaicincoavos de la renta => 0.0571428571428571
    1k5 =>
    하나 반 => 1.5
    5 위안 5 마오 =>
    1경 =>
    칠분의 이 => 0.285714285714286
    이와 오분의 일 => 2.2
""")
def test_fractions_and_powers(text, expected):
    assert read(text, "number") == expected


@table("""
    40 MEUR => 40000000
    TSEK 2,5 => 2500
    12 euros 40 => 12.40
    a dollar twenty => 1.20
    half a dollar => 0.5
    six pounds and a penny => 6.01
    un euro y medio => 1.5
    9 soles con 30 céntimos => 9.30
    12 euros 40 dollars =>
    «12 euros» 40 => 12
""")
def test_amounts(text, expected):
    assert read(text, "amount") == expected


@pytest.mark.parametrize("text", ["3/4", "half", "1e5"])
def test_neither_a_search_nor_a_label_makes_a_number_of_them(text):
    assert Normaliser(text).mentions("number") == []
    assert Normaliser(text).auto("quantity", 0, len(text)) is None

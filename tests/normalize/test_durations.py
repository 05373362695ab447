from quotes import read, table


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
    2h15 => 2 h 15 min
    1m 48s => 1 minute 48 seconds
    for 10d => 10 days
    5m =>
    the 1990s =>
    Delivery: - «5 days» => 5 days
    Warranty: «24 maanden» => 24 maanden
    最大«30時間» => 30 時間
    Il contratto è di «quattro anni» dalla consegna della merce => 4 anni
    Il contratto della casa è di «un anno e mezzo» dalla consegna => 1.5 anno
    A entrega pelo correio não demora «35 dias úteis» => 35 dias úteis
    about twenty seconds => 20 seconds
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

"""A value is read with the words that alter it, or not at all."""

from quotes import TUESDAY, read, table


@table("""
    twice two hundred =>
    el triple de 8 =>
    three score =>
    $5 (in thousands) =>
    ciento y pico =>
    Rs 500.00 CR => 500.00
    $5,000 gross => 5000
    $40 below cost => 40
    7 EUR million => 7000000
    one point five lakh => 150000
    two point five dozen => 30
    영하 5 => -5
""")
def test_amounts(text, expected):
    assert read(text, "amount") == expected


@table("""
    an hour before noon =>
    two hours after 3pm =>
    half seven pm =>
    dinner at 8:15 =>
    all day from 9:00 => 09:00
    I am free at 15:15 => 15:15
    8:15 (pm) => 20:15
    PM 8:15 => 20:15
    8:15, in the evening => 20:15
    las 7:30 del viernes por la noche => 19:30
    저녁에 7시 => 19:00
    0730 => 07:30
    7p => 19:00
""")
def test_times(text, expected):
    assert read(text, "time") == expected


@table("""
    March 1600 BC =>
    음력 8월 15일 =>
    3월 4일 전날 =>
    March or April 2028 =>
    the second week of March 2028 =>
    half a year ago =>
    el día anterior al 5 de mayo =>
    the month of May 2028 => 2028-05
    for the year ended 31 December => --12-31
    May 4th in 2028 => 2028-05-04
    the day before 4 May 2028 => 2028-05-03
    the last day of this year => 2027-12-31
    a year ago today => 2026-06-15
    next Friday the 25th => 2027-06-25
    Friday the week after next => 2027-07-02
    the week after next Friday =>
    ayer por la mañana => 2027-06-14
    재작년 3월 4일 => 2025-03-04
""")
def test_dates(text, expected):
    assert read(text, "date", reference_date=TUESDAY) == expected

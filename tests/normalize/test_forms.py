"""Values are read in their canonical forms. In each text, «» mark the quote."""

from datetime import date, datetime

import pytest

from genie.errors import OptionError
from genie.normalize import KINDS, Conventions, Mention, Normaliser, kinds_of

TUESDAY = date(2027, 6, 15)


def quoted(marked, **conventions):
    text = marked.replace("«", "").replace("»", "")
    span = (marked.index("«"), marked.index("»") - 1) if "«" in marked else (0, len(text))
    return Normaliser(text, Conventions(**conventions)), *span


def read(marked, kind, **conventions):
    normaliser, start, end = quoted(marked, **conventions)
    mention = normaliser.read(start, end, kind)
    return mention and " | ".join(mention.readings)


def table(rows):
    """Rows of `text => readings`, with nothing after the arrow for no value."""
    pairs = [row.strip().split(" =>") for row in rows.strip().split("\n")]
    cases = [(text.replace("↵", "\n"), expected.strip() or None) for text, expected in pairs]
    return pytest.mark.parametrize(("text", "expected"), cases)


@table("""
    signed on 14 July 2031 => 2031-07-14
    July 14th, 2031 => 2031-07-14
    this 21st day of October, 2030 => 2030-10-21
    THE TWENTY-FIRST DAY OF OCTOBER, 2030 => 2030-10-21
    the second of May, nineteen eighty-four => 1984-05-02
    June first, two thousand and nine => 2009-06-01
    Sept. 9,↵  2028 => 2028-09-09
    Friday, 7 Jan 2028 => 2028-01-07
    07-Jan-28 => 2028-01-07
    07JAN2028 => 2028-01-07
    7 Jan '69 => 1969-01-07
    05 MAR 18 18:24 => 2018-03-05
    2028-01-07T09:15:00Z => 2028-01-07
    2028/1/7 => 2028-01-07
    ２０２８年１月７日 => 2028-01-07
    20280107 => 2028-01-07
    this 6th day of↵March, A.D. 2031 => 2031-03-06
    the sixth (6th) day of the month of March, 2031 => 2031-03-06
    the sixth (7th) day of March, 2031 =>
    a los nueve días del mes de abril del año 2031 => 2031-04-09
    from «14 July» 2031 => 2031-07-14
    in November 2012 => 2012-11
    11/2012 => 2012-11
    on 29 February => --02-29
    on «June 5» two people came => --06-05
    founded in «1987» => 1987
    01.02.2029-«27.02.2029» => 2029-02-27
    «2029-02-01»/2029-02-27 => 2029-02-01
    paid $11 «April 23» => --04-23
    в апреле 2029 года => 2029-04
    od 3 sie 2029 => 2029-08-03
    Mar-26 => --03-26 | 2026-03
    31 February 2028 =>
    2028-13-01 =>
    Clause 3 may apply =>
    3-5 June 2028 =>
    June 3-5, 2028 =>
    1 June 2028 or 2 June 2028 =>
    ten days after 1 June 2028 =>
    tomorrow =>
    17 października 2029 r. => 2029-10-17
    8 марта 2029 года => 2029-03-08
    2029년 3월 8일까지 => 2029-03-08
    am 8. März 2029 => 2029-03-08
    le 1er août 2029 => 2029-08-01
    el ocho de marzo de 2029 => 2029-03-08
    The form was signed in the spring, on «8 kwietnia 2029». => 2029-04-08
""")
def test_dates(text, expected):
    assert read(text, "date") == expected


@table("""
    06/07/2029 => 2029-07-06 | 2029-06-07
    06/06/29 => 2029-06-06
    19/07/2029 => 2029-07-19
    Sent 07/19/2029, due «06/07/2029» => 2029-06-07
    Sent 19.07.2029, due «06.07.2029» => 2029-07-06
    19/07/2029 and 07/19/2029 and «06/07/2029» => 2029-07-06 | 2029-06-07
    Pay £12 by «06/07/2029» => 2029-07-06
    Pay RM 12.00 by «06/07/2029» => 2029-07-06
    Pay USD 12 by «06/07/2029» => 2029-06-07
    Pay $12 by «06/07/2029» => 2029-07-06 | 2029-06-07
    TOP 10 UNTIL «06/07/2029» => 2029-07-06 | 2029-06-07
    Die Ware kommt am «06.07.2029» => 2029-07-06
    It is due on «06.07.2029» => 2029-07-06 | 2029-06-07
    It weighs 5 pounds on «06/07/2029» => 2029-07-06 | 2029-06-07
    납기일 «29/07/06» => 2029-07-06
    29. 7. 23. => 2029-07-23 | 2023-07-29
    납기일 «29.07.06» => 2029-07-06
""")
def test_day_order(text, expected):
    assert read(text, "date") == expected


@table("""
    tomorrow => 2027-06-16
    the day after tomorrow => 2027-06-17
    this Friday => 2027-06-18
    next Monday => 2027-06-21
    next Friday => 2027-06-18 | 2027-06-25
    Friday next week => 2027-06-25
    next Friday, 18 June 2027 => 2027-06-18
    last Thursday => 2027-06-10
    the 11th of this month => 2027-06-11
    the 31st of this month =>
    next month => 2027-07
    4 May next year => 2028-05-04
    4 May => --05-04
    in three weeks => 2027-07-06
    2 days ago => 2027-06-13
    two days after tomorrow => 2027-06-18
    next week =>
    this coming Monday => 2027-06-21
    this past Monday => 2027-06-14
    in 1 year and 2 months => 2028-08-15
    a fortnight ago => 2027-06-01
    in five days, on Sunday => 2027-06-20
    in five days, on Monday =>
    tomorrow, 16 June => 2027-06-16
    tomorrow, «16 June» => --06-16
    «next year» may be better => 2028
    Founders' Day next year =>
    four days later =>
    a week tomorrow =>
    the eve of 4 July 2028 =>
    el día después de mañana => 2027-06-17
    jueves de la semana que viene => 2027-06-24
    내년 2월 9일 => 2028-02-09
    내일부터 사흘 뒤 => 2027-06-19
    übermorgen => 2027-06-17
    pasado mañana => 2027-06-17
    wczoraj => 2027-06-14
    через 2 дня => 2027-06-17
    다음 주 금요일 => 2027-06-25
""")
def test_relative_dates(text, expected):
    assert read(text, "date", reference_date=TUESDAY) == expected


@table("""
    at 18:05 => 18:05
    9:15 => 09:15
    2028-01-07T09:15:42+02:00 => 09:15:42
    6.45 P.M. => 18:45
    12 am => 00:00
    12:10pm => 12:10
    at «7»:20 pm => 19:20
    half past eight in the evening => 20:30
    half past 10 => 10:30
    half past four => 04:30 | 16:30
    quarter to 6 pm => 17:45
    a quarter to one in the afternoon => 12:45
    ten to nine in the morning => 08:50
    20 minutes past 3 pm => 15:20
    seven forty-five pm => 19:45
    evening 5:30 => 17:30
    afternoon 3 => 15:00
    5 o'clock in the morning => 05:00
    11 at night => 23:00
    2 at night => 02:00
    12 noon => 12:00
    midnight => 00:00
    9 to 5 pm =>
    10-11 am =>
    June 10 11 am => 11:00
    June 3 evening =>
    «7:30»-9:00 pm => 19:30
    «11:30»-1:00 pm => 11:30
    «8:15» on Friday evening => 20:15
    Good evening, «9:15» suits => 09:15
    1045 pm => 22:45
    25:10 =>
    14:30 am =>
    12.50 =>
    3 people =>
    um 12:30 am Montag => 12:30
    um 17.30 Uhr => 17:30
    3. Mai «halb neun» => 08:30
    halb acht abends => 19:30
    à 18h45 => 18:45
    huit heures et demie du soir => 20:30
    a las cinco y cuarto de la tarde => 17:15
    o godz. 17.30 => 17:30
    в 7 часов вечера => 19:00
    오후 3시 20분에 => 15:20
    낮 2시 => 14:00
    9시 5분 전 => 08:55
    8:40p => 20:40
    at «9» => 09:00 | 21:00
    at «9» 15 =>
    room «9» =>
    at 1745 hours => 17:45
    cuarto para las nueve => 08:45
""")
def test_times(text, expected):
    assert read(text, "time") == expected


def test_offsets_are_the_documents():
    text = "x " * 900 + "by 14 July 2031."
    assert Normaliser(text).read(1806, 1810, "date") == Mention(1803, 1815, ("2031-07-14",))


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_read_from_nothing(kind):
    assert Normaliser("").mentions(kind) == []
    assert Normaliser("12 days").read(1, 1, kind) is None


def test_a_locale_comes_before_the_document():
    assert read("19/07/2029 «06/07/2029»", "date", locale="en-US") == "2029-06-07"
    assert read("19/07/2029", "date", locale="en_US") == "2029-07-19"
    assert read("06/07/2029", "date", locale="en") == "2029-07-06 | 2029-06-07"
    assert read("The hall seats 4.750", "number", locale="de") == "4750"


@pytest.mark.parametrize("day", ["2027-06-15", datetime(2027, 6, 15, 8), TUESDAY])
def test_a_reference_date_is_converted(day):
    assert Conventions(reference_date=day).reference_date == TUESDAY


@pytest.mark.parametrize(
    "options",
    [{"locale": "xx_YY"}, {"locale": ""}, {"locale": "../en"}, {"locale": 7}]
    + [{"reference_date": day} for day in ("15/06/2027", "", 2027)],
)
def test_bad_conventions_name_the_remedy(options):
    with pytest.raises(OptionError, match=r"such as|year-month-day"):
        Conventions(**options)


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("delivery_date", "Friday, 7 Jan 2028", ("date", "2028-01-07")),
        ("invoiceDate", "19/07/2029 10:15", ("date", "2029-07-19")),
        ("When does it open?", "at 9 am", ("time", "09:00")),
        ("When does it open?", "7 Jan 2028 at 9 am", None),
        ("How much is owed?", "EUR 7.654,30", ("amount", "7654.30")),
        ("amount due", "$1,000.05", ("amount", "1000.05")),
        ("number of guests", "twelve", ("number", "12")),
        ("notice period", "sixty (60) days", ("duration", "60 days")),
        ("payment due", "7 Jan 2028", ("date", "2028-01-07")),
        ("payment", "30 days", None),
        ("invoice number", "1,234", None),
        ("tax_id", "12.345", None),
        ("total", "007", None),
        ("vat", "123456789", None),
        ("Who paid?", "12", None),
        ("version", "1.10", None),
        ("title", "7 Jan 2028", None),
        ("date", "whichever working day follows 7 Jan 2028", None),
        ("total", "not yet known", None),
    ],
)
def test_auto_needs_the_label_and_the_value_to_agree(label, text, expected):
    found = Normaliser(text).auto(label, 0, len(text))
    assert (found and (found[0], *found[1].readings)) == expected


@table("""
    2031-07-14 => date
    2031-07 => date
    --07-14 => date
    2031-02-30 =>
    18:05 => time
    9.00 => number amount
    -3 => number amount
    007 =>
    1,000 =>
    6 weeks => duration
    6 miesięcy => duration
    6 crates =>
""")
def test_kinds_of(text, expected):
    assert kinds_of(text) == tuple((expected or "").split())

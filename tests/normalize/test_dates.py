from quotes import read, table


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

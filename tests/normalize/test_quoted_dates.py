from quotes import TUESDAY, read, table


@table("""
    Easter 1987 => 1987-04-19
    «Christmas» 2029 => 2029-12-25
    Boxing Day => --12-26
    Good Friday =>
    Thanksgiving 2030 =>
    the third Friday of June 2028 => 2028-06-16
    the fifth Monday of June 2028 =>
    the last day of February 2028 => 2028-02-29
    2031 7 14 => 2031-07-14
    July-2031-14 => 2031-07-14
    Friday 14.7 => --07-14
    14.7 =>
    3-5 =>
    Friday =>
    the 18th =>
""")
def test_dates(text, expected):
    assert read(text, "date") == expected


@table("""
    Friday => 2027-06-11 | 2027-06-18
    the 3rd => 2027-06-03 | 2027-07-03
    Thursday the 24th => 2027-06-24
    Saturday the 24th => 2027-04-24 | 2027-07-24
    second Sunday =>
    next Easter => 2028-04-16
    Good Friday => 2027-03-26 | 2028-04-14
    the first Monday of next month => 2027-07-05
    two days before yesterday => 2027-06-12
    ten days after 1 June 2028 => 2028-06-11
    ten days after 1 June =>
    ten business days after 1 June 2028 =>
    within ten days after 1 June 2028 =>
    a week after next Friday => 2027-06-25 | 2027-07-02
""")
def test_dates_from_a_reference_date(text, expected):
    assert read(text, "date", reference_date=TUESDAY) == expected

from quotes import TUESDAY, read, table


@table("""
    20 March => --03-20
    Friday 20 March => --03-20
    «in 30 days» from delivery =>
    «in 30 days» from today => 2027-07-15
    the «last Friday» of each month =>
    the «last month» of the lease =>
    in the «next year» =>
    your «last month» with us =>
    Come «tomorrow».↵↵> Earlier words => 2027-06-16
    Fine.↵↵> Come «tomorrow». =>
    Fine.↵↵On 3 June, Ana wrote:↵Come «tomorrow». =>
    Fine.↵-----Original Message-----↵Come «tomorrow». =>
    Fine.↵↵From: Ana↵Sent: 3 June↵↵Come «tomorrow». =>
    From: Ana↵Date: 15 June↵↵Come «tomorrow». => 2027-06-16
    Fine.↵↵> Come on «4 May 2028». => 2028-05-04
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

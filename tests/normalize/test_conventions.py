from datetime import datetime

import pytest
from quotes import TUESDAY, read, table

from genie.errors import OptionError
from genie.normalize import Conventions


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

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
    Due «03/05/24», period to 30.11.24 => 2024-05-03
    Due «03/05/24», sent 02/27/24 => 2024-03-05
    Thursday «02/10/2025» => 2025-10-02
    Pay $12 (USD 12) by «06/07/2029» => 2029-06-07
    Tulsa, OK 74103↵Pay $12 by «06/07/2029» => 2029-06-07
    Leeds LS1 4AP↵«06/07/2029» => 2029-07-06
    Leeds LS1 4AP↵Tulsa, OK 74103↵«06/07/2029» => 2029-07-06 | 2029-06-07
    Tel +65 6123 4567↵Tulsa, OK 74103↵«06/07/2029» => 2029-07-06 | 2029-06-07
    ORDER ID 74103 «06/07/2029» => 2029-07-06 | 2029-06-07
    Hotel de la Paix «06/07/2029» => 2029-07-06 | 2029-06-07
    Fattura del «06/07/2029», importo totale => 2029-07-06
    Der Betrag von USD 12 ist am «06/07/2029» fällig => 2029-07-06
    Kvitto och summa «23-11-04» => 2023-11-04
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

import pytest

from genie.normalize import Normaliser

QUOTES = {
    "date": (
        "on delivery|upon receipt|end of next month|Whitsun|3-5 June|04/05/2026|2009/10|Q3|"
        "tomorrow|31 February 2028|the 1st|Friday|giovedì|Net 30|09-JNR-24",
        "me|571.04|London|$20.12|10:30|Acme Ltd|INV-88213|20%|1,250.00|Total|88213|"
        "INV-2024-001|90.00|506-555-0190|a@example.net|50mg",
    ),
    "time": ("9 to 5|after lunch|evening|12.50|noon", "me|571.04|3 March 2026|$12.50|Ana"),
    "amount": (
        "free|12.00|$5-10|RM 9.00|20% 16.38|500zork|1.234",
        "RM|$|20%|12.50%|5-10%|20 percent|3 March 2026|12/03/2026|10:30|Total|30 days|NB-341|05/14|"
        "730 Paxton Mill Road",
    ),
    "number": ("3-4|a few|12|20%|8/10", "John Smith|kg|3 March 2026"),
    "duration": ("two or three weeks|perpetual|3:58|Net 30", "Acme|$400|3 March 2026|571.04"),
}


@pytest.mark.parametrize("kind", QUOTES)
def test_a_quote_is_plausible_if_it_has_something_of_its_kind(kind):
    fitting, others = (quotes.split("|") for quotes in QUOTES[kind])
    found = [
        q for q in fitting + others if Normaliser(f"It is {q}").is_plausible(6, 6 + len(q), kind)
    ]
    assert found == fitting


@pytest.mark.parametrize(("text", "end"), [("20% off", 2), ("12 March 2026", 2), ("10:30", 2)])
def test_part_of_another_kind_of_value_is_no_amount(text, end):
    assert not Normaliser(text).is_plausible(0, end, "amount")

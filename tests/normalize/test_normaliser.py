import pytest
from quotes import table

from genie.normalize import KINDS, Mention, Normaliser, kinds_of


def test_offsets_are_the_documents():
    text = "x " * 900 + "by 14 July 2031."
    assert Normaliser(text).read(1806, 1810, "date") == Mention(1803, 1815, ("2031-07-14",))


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_read_from_nothing(kind):
    assert Normaliser("").mentions(kind) == []
    assert Normaliser("12 days").read(1, 1, kind) is None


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

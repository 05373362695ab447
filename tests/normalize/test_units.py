from quotes import quoted, table


def with_unit(marked, kind):
    normaliser, start, end = quoted(marked)
    mention = normaliser.read(start, end, kind)
    return mention and " ".join(filter(None, (*mention.readings, mention.unit)))


@table("""
    £«36.20» CR => 36.20 £ CR
    £36.20 CR => 36.20 £ CR
    330.00CR => 330.00 CR
    «1,424.00» DR => 1424.00 DR
    «12.00»→Dr => 12.00 Dr
    12,00 EUR Cr => 12.00 EUR Cr
    Balance: CR «45.00» => 45.00 CR
    pay «$50» Dr Smith said => 50 $
    85p => 85 p
    «85»p each => 85 p
    Rs «1.8» Cr => 18000000 Rs
    ₹5 cr => 50000000 ₹
    ₹5 L => 500000 ₹
    Rs 12,500.00 Cr => 12500.00 Rs Cr
    Balance Rs 250.75 Cr => 250.75 Rs Cr
    $15.000 CLP => 15000 CLP
    Fr. «160.–» => 160 Fr.
    Milch «1,19» B↵Brot 2,89 B => 1.19
    Ser «16,20»B => 16.20 B
    «552.00»↵B LINE => 552.00
    sales of «1.25»B => 1250000000
    «9.00»SR => 9.00 SR
    VAT «20% 16.38» => 16.38
    500zork =>
    «500»zork =>
""")
def test_amounts(text, expected):
    assert with_unit(text, "amount") == expected


@table("""
    «1»→€ 64,00 => 1
    «12» m→€ 3,00 => 12 m
    «20»→doz => 20
    bowl x«2» => 2
    «120»mmHg => 120 mmHg
    «5»zork => 5 zork
    «5»jt =>
""")
def test_numbers(text, expected):
    assert with_unit(text, "number") == expected

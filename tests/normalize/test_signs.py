import pytest
from quotes import read, table

from genie.normalize import Normaliser


@pytest.mark.parametrize(
    "written",
    [
        *(
            "($82.15)",
            "$(82.15)",
            "(82.15)",
            "( 82.15 )",
            "(82,15 €)",
            "(82,15) EUR",
            "(EUR 82.15)",
        ),
        *("-82.15", "- 82.15", "- £82.15", "-£82.15", "£-82.15", "£ -82.15", "EUR - 82,15"),
        *("−82.15", "– € 82,15", "‒82.15", "－82.15", "\u200e-82.15", "minus $82.15", "-$\t82.15"),
        *("82.15-", "82,15- EUR", "82,15 EUR-", "82,15-€", "82,15 -", "82.15–", "€ 82,15-"),
    ],
)
@pytest.mark.parametrize("line", ["Balance: {}", "Item\t{}\t10.00", "Paid\n{}\nThanks"])
def test_a_sign_is_read_whether_or_not_the_quote_holds_it(line, written):
    if written.endswith(" -") and "\t" in line:
        line = "Item\t{}"
    text = line.format(written)
    start, figure = text.index(written), text.index("82")
    for span in ((start, start + len(written)), (figure, figure + 5)):
        assert Normaliser(text).read(*span, "amount").readings == ("-82.15",)


@table("""
    Closing balance («$245.10») => -245.10
    COUPON T5 («5.00»)↵TOTAL 9.00 => -5.00
    Gross 200.00 («180.00») 20.00 => -180.00
    a result of $(«790»). => -790
    flows were («4.6 billion») in June => -4600000000
    Variance («14K») => -14000
    Loss→(«235») => -235
    Total: «(7 654.30)» => -7654.30
    Total: -«7 654.30» => -7654.30
    Total: «- $3 million» => -3000000
    Rounding - «0.02» => -0.02
    Saldo: € «121,00-» incl. btw => -121.00
    COUPON «2.00»- F => -2.00
    Returned→«25»-→kg => -25
    差額 △«1,200»円 => -1200
    Total: «-0.00» => 0.00
""")
def test_negative(text, expected):
    assert read(text, "amount") == expected


@table("""
    Total - «45.00» => 45.00
    Total «- 45.00» => 45.00
    Total «– $3 million» => 3000000
    Total «- 3 million» => 3000000
    Cash - 50.00↵Change - «5.00» => 5.00
    Total:- «500.00» => 500.00
    Name:-Asha↵Total:-«500.00» => 500.00
    TOTAL-«45.00» => 45.00
    Fees:↵- «$10.00»↵- $20.00 => 10.00
    Fees:↵«- $10.00» for the room => 10.00
    -«5» apples↵-some pears => 5
    $10.00 - «$20.00» => 20.00
    «10.00» - 20.00 => 10.00
    «10.00»-20.00 => 10.00
    «$10.00»-$20.00 => 10.00
    10 EUR-«20» EUR => 20
    «10.00» EUR-20.00 EUR => 10.00
    Rent→-→«45.00» => 45.00
    Rent→«45.00»→- => 45.00
    It costs «$5.00» -↵which is fair => 5.00
    the price —«$45»— was fair => 45
    «9,-» => 9
    CHF «45.-» => 45
    Rs «30,000»/- => 30000
    合計 ¥«5,000»- => 5000
    Invoice 77 («$4,812.60») is not paid => 4812.60
    I took the bag («7.50»). Don't worry => 7.50
    It cost £160 («$200») => 200
    Six Hundred Dollars↵(«$600.00») => 600.00
    («1»)→The tenant pays => 1
    Parties (1) to («3») shall sell => 3
    Steps: («1») sign => 1
    Mill→(«306») 555-0118 => 306
    Extra cheese («$1.50») =>
""")
def test_dashes_and_brackets_that_are_no_signs(text, expected):
    assert read(text, "amount") == expected


@table("""
    Rating 4.6 («212») => 212
    Tel: («020») 555 0101 => 20
    Units→(«1,047»)→900.5 => -1047
    Temperature: - «4.5» => -4.5
""")
def test_counts(text, expected):
    assert read(text, "number") == expected

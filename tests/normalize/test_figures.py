from quotes import read, table


@table("""
    4.750 => 4750 | 4.750
    4,750 => 4750 | 4.750
    0.750 => 0.750
    «4.750» / 12,50 => 4750
    «4.750» / 12.50 => 4.750
    «4.750» / 12,50 / 3.75 => 4750 | 4.750
    The hall seats «4,750» => 4750
    Der Saal hat nach Abschnitt 3.1 «4.750» Plätze => 4750
    La sala es para «4.750» => 4750 | 4.750
    4.750 zł => 4750
    4.750 EUR => 4750
    $4,750 => 4750
    $4.750 => 4.750
    El precio es $«4.750» => 4750
    The price is «4.750» EUR => 4750 | 4.750
    KWD 4.750 => 4.750
""")
def test_decimal_mark(text, expected):
    assert read(text, "number") == expected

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


@table("""
    25.000 => 25000
    The total is «25.000» => 25000
    Tea 3.50↵Fuel «25.000»↵Bun 1.80 => 25.000
    Ramen 58.182↵Gyoza 30.000↵Tax «7.273» => 7273
    Rice 52,400↵Tea 3,400↵Total «55,800» => 55800
    Rice KD 12.500↵Tea 0.750↵Total «13.250» => 13.250
    Diesel 1.459↵Super 1.529↵Plus «1.619» => 1619 | 1.619
    Rate 95,-→«2.280»,- => 2280
    Fee 12.50, total $«15.000» CLP => 15000
    Fee 12.50, total Rp «15.000» => 15000
    The dollar was at «149.825» yen => 149.825
    ¥1.500 => 1500
    ₦4,500 => 4500
    kr 1.234 => 1234
    1 234,50 => 1234.50
    1,23,456.00 => 123456.00
    9,- => 9
    R«4 800.00» => 4800.00
    R450 => 450
    1,234→.50 => 1234.50
    9. 00 => 9.00
    2→150,00 =>
""")
def test_prices(text, expected):
    assert read(text, "amount") == expected

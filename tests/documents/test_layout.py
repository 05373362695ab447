"""Reading order, from words with boxes."""

import cmath
import math
import random

import pytest

from genie.documents.layout import PageWords, Word, from_words


def block(text, x, y=0, pitch=14, column=110):
    """Letters are 5 wide and 10 high. A tab moves on by a column."""
    words = []
    for row, line in enumerate(text.split("\n")):
        for place, cell in enumerate(line.split("\t")):
            left, top = 100 + x + place * column, 100 + y + row * pitch
            for word in cell.split():
                words.append(Word.upright(word, left, top, left + 5 * len(word), top + 10))
                left += 5 * len(word) + 3
    return words


def read(*blocks):
    words = [word for words in blocks for word in words]
    random.Random(0).shuffle(words)
    return from_words([PageWords(words, 1000, 1000)]).text.removesuffix("\f")


BILL_TO = "Bill to\nDorna AG\nSeestrasse 12\n8002 Zürich"
SHIP_TO = "Ship to\nDorna Ltd\n4 Mill Lane\nLeeds LS1 4AB"
PAIRS = "Invoice no:\t4471\nDate:\t3 March 2026\nTerms:\t30 days"
ITEMS = "Item\tQty\tAmount\nOak shelf\t2\t36.00\nBracket 10115 Zinc\t4\t9.60\nScrews\t16\t1.20"
PROSE = (
    "The supplier shall deliver all of the\ngoods to the place that the buyer has\n"
    "named in writing, and shall bear the\ncost of their carriage."
)
MORE = (
    "The buyer shall pay for each delivery\nwithin thirty days, and shall return\n"
    "any goods that it finds to be faulty\nwithin ten."
)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (BILL_TO, SHIP_TO),
        (BILL_TO, PAIRS),
        (PAIRS, SHIP_TO),
        (BILL_TO, PAIRS.replace(":", "")),
        (BILL_TO, PAIRS.replace("\t", " ")),
        (BILL_TO, "Invoice no\tDate\n4471\t03/03/2026"),
        ("Brixa Inc\n11150 Fairfax Blvd\nFairfax, VA 22030", "INVOICE\n4471\n2026-03-03"),
        ("From:\nAmina Okello\nKampala", "To:\nJoseph Mwangi\nNairobi"),
        (
            "Bill to:\tDorna AG\n\tSeestrasse 12\n\t8002 Zürich",
            "Ship to:\tAnn\n\tMill 4\n\t0150 Oslo",
        ),
        ("BRIXA LTD\nBy:\tAnn Berg\nTitle:\tDirector", "DORNA AG\nBy:\tJo Kim\nTitle:\tManager"),
        ("From\nAcme\nPlot 14 Kampala Road\nKampala", "To\nLodges Ltd\nMoi Avenue\nNairobi"),
        (PROSE, MORE),
    ],
)
def test_blocks_side_by_side_come_whole_and_the_table_under_them_by_rows(left, right):
    text = read(block(left, 0), block(right, 300), block(ITEMS, 0, 90, column=300))
    assert text == f"{left}\n{right}\n{ITEMS}".replace("\n\t", "\n")


@pytest.mark.parametrize(
    "rows",
    [
        ITEMS,
        "Name\tDorna AG\nStreet\tSeestrasse 12\nCity\t8002 Zürich\nPhone\t044 123",
        "Name:\tDorna AG\nAddress 1:\tSeestrasse 12\nAddress 2:\t8002 Zürich",
        "Customer\tCity\nDorna 24 AG\t8002 Zürich\nBrixa\t0150 Oslo\nKim\t10115 Berlin",
        "Name\tRole\nAnn Berg\tDirector\nJo Kim\tManager",
        "\n".join(f"{line}\t{n}.50" for n, line in enumerate(PROSE.split("\n"))),
        "\n".join(f"A-{n}\t{line}" for n, line in enumerate(PROSE.split("\n"))),
    ],
)
def test_labels_and_tables_keep_their_rows(rows):
    assert read(block(rows, 0, column=250)) == rows


def test_a_table_close_under_two_addresses_keeps_its_rows():
    text = read(block(BILL_TO, 0), block(SHIP_TO, 300), block(ITEMS, 0, 56, column=300))
    assert text == f"{BILL_TO}\n{SHIP_TO}\n{ITEMS}"


def test_columns_of_prose_run_on_past_their_paragraphs_under_one_title():
    title = "Terms of supply that were agreed between Brixa Ltd and Dorna AG in March"
    left, right = f"{PROSE}\n\n{MORE}", f"{MORE}\n\n{PROSE}"
    text = read(block(title, 0), block(left, 0, 30), block(right, 190, 30))
    assert text == "\n".join([title, PROSE, MORE, MORE, PROSE])


def test_headings_stay_with_their_blocks():
    left, right = (text.split("\n", 1) for text in (BILL_TO, SHIP_TO))
    parts = block(left[0], 0), block(right[0], 300), block(left[1], 0, 26), block(right[1], 300, 26)
    assert read(*parts) == f"{BILL_TO}\n{SHIP_TO}"


@pytest.mark.parametrize(("degrees", "level"), [(2, True), (-3, True), (12, False), (185, False)])
def test_a_skewed_page_keeps_its_rows(degrees, level):
    """level: each word has only moved, as where boxes are given without their angle."""
    turn, words = cmath.rect(1, math.radians(degrees)), []
    for word in block(ITEMS, 0, column=200):
        corners = [complex(*corner) for corner in word.corners]
        centre = sum(corners) / 4
        moved = [centre * turn + (at - centre) * (1 if level else turn) for at in corners]
        words.append(Word(word.text, [(at.real, at.imag) for at in moved]))
    assert read(words) == ITEMS


def test_words_printed_twice_and_scripts_from_the_right():
    assert read(block("Total 9.00", 0), block("Total 9.00", 0.4, 0.3)) == "Total 9.00"
    assert read(block("145 מספר חשבונית", 0)) == "חשבונית מספר 145"


def test_a_quote_has_a_box_for_each_line_and_its_least_confidence():
    words = block("Dorna AG\nZürich", 0)
    words[1] = words[1]._replace(confidence=0.7)
    document = from_words([PageWords([], 1, 1), PageWords(words, 1000, 500)])
    assert document.text == "\fDorna AG\nZürich\f"
    assert document.boxes(1, 16) == ((2, 0.1, 0.2, 0.138, 0.22), (2, 0.1, 0.228, 0.13, 0.248))
    assert (document.confidence(1, 6), document.confidence(1, 16)) == (1, 0.7)

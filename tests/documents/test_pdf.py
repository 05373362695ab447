"""PDFs: pages, words, forms, encryption and limits."""

import io
import zlib
from concurrent.futures import ThreadPoolExecutor

import made_files
import pypdfium2 as pdfium
import pytest
from made_files import SENTENCE, pdf, place, words
from reportlab import rl_config
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase.pdfmetrics import stringWidth

from genie import DataError
from genie.documents import Document, draw_page, read_stream


@pytest.fixture(autouse=True)
def binary_streams(monkeypatch):
    monkeypatch.setattr(rl_config, "useA85", 0)


def read(data):
    return made_files.read(data).text


def width(text, size=12):
    return stringWidth(text, "Helvetica", size)


def by_hand(content, page=b"", objects=b"", about=b""):
    return b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources 5 0 R%s>> endobj
4 0 obj <</Length %d%s>> stream\n%s\nendstream endobj
5 0 obj <</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>> endobj
%s
trailer <</Root 1 0 R>>""" % (page, len(content), about, content, objects)


def test_every_page_ends_with_a_form_feed():
    data = pdf([words("one"), words("Café €9", y=580)], [], [words("three")])
    assert read(data) == "one\nCafé €9\f\fthree\f"
    assert read_stream(io.BytesIO(b"\r\n" + data), "a.PDF").text == read(data)


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("Ann Smith-", "Jones", "Ann Smith-Jones"),
        ("on 30 Septem-", "ber 2028", "on 30 September 2028"),
        ("a third party, or third-", "party", "a third party, or third-party"),
        ("ann@brixa-", "group.com", "ann@brixa-group.com"),
        ("Paid 12 -", "none", "Paid 12 -\nnone"),
    ],
)
def test_a_word_broken_at_the_end_of_a_line(first, second, text):
    document = made_files.read(pdf([words(first), words(second, y=586)]))
    assert document.text == f"{text}\f"
    assert len(document.boxes(0, len(text))) == 2


def test_values_stored_after_their_labels_stand_beside_them():
    cells = [("Tax", 72, 600), ("Total", 72, 586), ("17.92", 400, 600), ("241.92", 394, 586)]
    margin = words("Printed by Brixa", 30, 560, angle=90)
    assert read(pdf([margin, *(words(*cell) for cell in cells)])) == (
        "Tax\t17.92\nTotal\t241.92\nPrinted by Brixa\f"
    )


@pytest.mark.parametrize(
    ("rotate", "matrix"),
    [
        (0, "1 0 0 1 150 650"),
        (90, "0 1 -1 0 150 150"),
        (180, "-1 0 0 -1 450 150"),
        (270, "0 -1 1 0 450 650"),
    ],
)
def test_boxes_and_form_values_on_a_turned_and_cropped_page(rotate, matrix):
    a, b, c, d, x, y = map(int, matrix.split())
    fields = b"".join(
        b"<</Subtype/Widget/T(f)/V(%s)/Rect[%d %d %d %d]>>"
        % (
            value,
            x + 60 * a + low * c,
            y + 60 * b + low * d,
            x + 200 * a + (low + 16) * c,
            y + 200 * b + (low + 16) * d,
        )
        for value, low in ((b"Ann", -4), (b"Oslo", -34))
    )
    content = b"BT /F1 10 Tf %s Tm (Name) Tj 0 -30 Td (City) Tj ET" % matrix.encode()
    page = b"/Rotate %d/CropBox[50 50 550 750]/Annots[%s]" % (rotate, fields)
    document = made_files.read(by_hand(content, page))
    assert document.text == "Name\tAnn\nCity\tOslo\f"
    (box,), (across, down) = document.boxes(0, 4), (700, 500) if rotate % 180 else (500, 700)
    points = box.left * across, box.top * down, box.right * across, box.bottom * down
    assert points == pytest.approx((100, 91, 127, 102), abs=2)


@pytest.mark.parametrize(
    ("base", "mark", "note", "text"),
    [
        ("Fee $450", "2", "", "Fee $450 [2]."),
        ("Fee $34", "95", "", "Fee $34.95."),
        ("Fee $34", "12", "12", "Fee $34 [12].\n[12] Net"),
        ("Area 80 m", "2", "", "Area 80 m²."),
        ("On the 1", "st", "", "On the 1st."),
    ],
)
def test_raised_figures(base, mark, note, text):
    x = 72 + width(base)
    page = [words(base), words(mark, x, 604, 8), words(".", x + width(mark, 8))]
    page += [words(note, 72, 104, 7), words("Net", 82, 100)] * bool(note)
    assert read(pdf(page)) == f"{text}\f"


def test_struck_words_go_but_underlines_and_rules_strike_nothing():
    def lines(canvas):
        canvas.line(72 + width("In "), 603.5, 72 + width("In 30 days"), 603.5)
        canvas.line(72, 578, 72 + width("Underlined"), 578)
        canvas.line(20, 563.5, 500, 563.5)

    page = [words("In 30 days 90 days"), words("Underlined", y=580), words("Ruled", y=560), lines]
    assert read(pdf(page)).split() == ["In", "90", "days", "Underlined", "Ruled"]
    strike = b"/Annots[<</Subtype/StrikeOut/Rect[71 597 86 611]>>]"
    assert read(by_hand(b"BT /F1 12 Tf 72 600 Td (30 90) Tj ET", strike)) == "90\f"


def test_accents_stored_apart_join_their_letters():
    content = rb"[(18 f)-110(\302)443(evrier, M)-110(\310)443(uller d\302Arc)]"
    assert (
        read(by_hand(b"BT /F1 12 Tf 72 600 Td %s TJ ET" % content)) == "18 février, Müller d´Arc\f"
    )


def test_letters_set_wide_are_one_word():
    assert read(by_hand(b"BT /F1 12 Tf 3 Tc 72 600 Td (TOTAL DUE) Tj ET")) == "TOTAL DUE\f"


def test_a_stamp_is_read():
    drawing = b"BT /F1 14 Tf 4 4 Td (PAID 3 May) Tj ET"
    stamp = (
        b"6 0 obj <</Subtype/Form/BBox[0 0 100 20]/Resources 5 0 R/Length %d>> "
        b"stream\n%s\nendstream endobj" % (len(drawing), drawing)
    )
    page = b"/Annots[<</Subtype/Stamp/Rect[300 300 400 320]/AP<</N 6 0 R>>>>]"
    assert (
        read(by_hand(b"BT /F1 12 Tf 72 600 Td (Bill) Tj ET", page, stamp)) == "Bill\nPAID 3 May\f"
    )


def test_a_quote_from_the_stored_order_is_found_again():
    page = [words("Oak 19.90"), words("Total", y=580), words("19.90", 300, 580)]
    document = made_files.read(pdf(page, [words("19.90 by Septem-"), words("ber", y=586)]))
    assert document.find("Total\n19.90") == place(document, "Total\t19.90")
    assert document.find("Septem-ber") == place(document, "September")
    assert [document.find("19.90", 14), document.find("19.90", page=2)] == [(16, 21), (22, 27)]
    assert document.find("91.90") is None
    assert Document("12.50 Annual 50 Ann").find("50") == (13, 15)


def test_only_a_page_that_exists_is_drawn(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf([words()]))
    with pytest.raises(DataError, match="no page 2"):
        draw_page(path, 2)


def test_what_is_filled_in_follows_its_label():
    def fields(canvas):
        form, size = canvas.acroForm, {"width": 150, "height": 18}
        form.textfield(name="f1", value="Ann Berg", x=130, y=695, **size)
        form.textfield(name="f2", value="", x=130, y=665, **size)
        form.textfield(name="f3", value="Oslo", x=72, y=615, **size)
        form.checkbox(name="f4", checked=True, x=72, y=577, size=12)
        form.checkbox(name="f5", checked=False, x=172, y=577, size=12)
        form.choice(name="f6", value="no", options=[("Norway", "no")], x=130, y=535, **size)
        form.textfield(name="f7", tooltip="Reference", value="00123", x=300, y=100, **size)
        canvas.freeTextAnnotation("3 March", "/Helv 10 Tf", (130, 495, 280, 513))
        canvas.textAnnotation("Check this", (400, 400, 420, 420))

    labels = [("Name:", 72, 700), ("Phone:", 72, 670), ("City", 72, 638), ("Paid", 90, 580)]
    labels += [("Open", 190, 580), ("Country:", 72, 540), ("Date:", 72, 500)]
    assert read(pdf([*(words(*label) for label in labels), fields])).split("\n") == [
        *("Name:\tAnn Berg", "Phone:", "City", "Oslo", "☒ Paid\t☐ Open", "Country:\tNorway"),
        *("Date:\t3 March", "Reference: 00123", "Comment: Check this\f"),
    ]


def test_only_a_password_to_open_is_refused():
    with pytest.raises(DataError, match=r"encrypted.*no password"):
        read(pdf([words()], encrypt="secret"))
    assert SENTENCE in read(pdf([words()], encrypt=StandardEncryption("", "owner", canPrint=0)))


def test_a_damaged_page_is_refused_and_not_cut():
    data = pdf([words()], [words()])
    hole = data.rindex(b"endstream") - 30
    with pytest.raises(DataError, match="damaged"):
        read(data[:hole] + bytes(9) + data[hole + 9 :])


def test_a_stream_cut_short_is_refused_but_a_bad_checksum_is_not():
    def page(stream):
        return by_hand(stream, about=b"/Filter/FlateDecode")

    packed = zlib.compress(b"BT /F1 12 Tf 72 600 Td (%s) Tj ET" % SENTENCE.encode())
    with pytest.raises(DataError, match="damaged"):
        read(page(packed[:-20]))
    for checksum, doubts in (b"", 0), (bytes(4), 0), (packed[-4:-1] + b"!", 0), (b"oops", 1):
        document = made_files.read(page(packed[:-4] + checksum))
        assert (document.text, len(document.unread)) == (f"{SENTENCE}\f", doubts)


def test_an_attached_file_is_unread():
    document, saved = pdfium.PdfDocument(pdf([words()])), io.BytesIO()
    document.new_attachment("lines.xml").set_data(b"<a/>")
    document.save(saved)
    document.close()
    assert made_files.read(saved.getvalue()).unread == ("attachment lines.xml",)


@pytest.mark.parametrize(("limit", "unit"), [("PAGES", "pages"), ("UNPACKED_PDF", "bytes unp")])
def test_limits(monkeypatch, limit, unit):
    monkeypatch.setattr(f"genie.documents.limits.MAX_{limit}", 2)
    with pytest.raises(DataError, match=f"limit of 2 {unit}"):
        read(pdf([], [], []))


def test_threads_read_at_once():
    files = [pdf(*[[words(f"file {n}")]] * 20) for n in range(8)] * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, files)) == [f"file {n}\f" * 20 for n in range(8)] * 5

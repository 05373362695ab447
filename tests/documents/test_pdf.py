"""PDFs: pages, scans, forms, encryption and limits."""

import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw
from reportlab import rl_config
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from genie import DataError
from genie.documents.reading import read_stream

SENTENCE = "Brixa Ltd shall pay Dorna AG the sum of 1,200.00 EUR by 3 March 2026."


@pytest.fixture(autouse=True)
def binary_streams(monkeypatch):
    monkeypatch.setattr(rl_config, "useA85", 0)


def pdf(*pages, **options):
    """Each page is a list of things that draw on it."""
    saved = io.BytesIO()
    canvas = Canvas(saved, **options)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def read(data):
    return read_stream(io.BytesIO(data), "standard input").text


def words(text=SENTENCE, x=72, y=600, mode=None):
    return lambda canvas: canvas.drawString(x, y, text, mode=mode)


def picture(x=0, y=0, width=595, height=842, text=SENTENCE):
    image = Image.new("L", (400, 560), 245)
    ImageDraw.Draw(image).text((40, 100), text, fill=0)
    return lambda canvas: canvas.drawImage(ImageReader(image), x, y, width, height)


def enclosed(canvas):
    canvas.beginForm("scan")
    picture(width=59, height=84)(canvas)
    canvas.endForm()
    canvas.scale(10, 10)
    canvas.doForm("scan")


def outlines(canvas):
    for n in range(300):
        canvas.circle(80 + n % 50 * 8, 700 - n // 50 * 14, 3)


def test_every_page_ends_with_a_form_feed():
    data = pdf([words("one"), words("Café €9", y=580)], [], [words("three")])
    assert read(data) == "one\nCafé €9\f\fthree\f"
    assert read_stream(io.BytesIO(b"\r\n" + data), "a.PDF").text == read(data)


def test_a_hyphen_at_the_end_of_a_line_stays():
    assert read(pdf([words("Ann Smith-"), words("Jones", y=586)])) == "Ann Smith-Jones\f"


@pytest.mark.parametrize(
    "page",
    [
        [picture()],
        [picture(), words("Page 2 of 2", y=30)],
        [picture(), words(f"Case 1:26-cv-00417 Document 12 {SENTENCE}", y=820)],
        [picture(), words("CONFIDENTIAL")],
        [picture(200, 400, 150, 300)],
        [picture(y=n * 84, height=84) for n in range(10)],
        [enclosed],
        [outlines],
    ],
)
def test_a_scanned_page_is_named(page):
    with pytest.raises(DataError, match=r"page 2 of 2 is scanned.*OCR"):
        read(pdf([words()], page))


def test_scanned_pages_are_named_in_runs():
    scan = [picture()]
    with pytest.raises(DataError, match="pages 1-3, 5 of 5 are scanned"):
        read(pdf(scan, scan, scan, [words()], scan))
    with pytest.raises(DataError, match="page 1 of 1 is scanned"):
        read(pdf([picture(text="")]))


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ([picture(40, 720, 200, 100), words("Total 9.00", y=780)], "Total 9.00"),
        ([picture(150, 300, 300, 300), words("Annual report")], "Annual report"),
        ([picture(), words()], SENTENCE),
        ([picture(text=""), words("Total 9.00")], "Total 9.00"),
        ([picture(), words("Signed", mode=3)], "Signed"),
        ([picture(text="")], ""),
        ([words("2", y=30)], "2"),
    ],
)
def test_logos_backgrounds_ocr_and_blank_sides_are_no_scans(page, text):
    assert read(pdf([words()], page)) == f"{SENTENCE}\f{text}\f"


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


def test_a_font_without_letters_is_refused():
    glyphs = b"BT /F1 12 Tf 72 600 Td <" + b"0003001400150016" * 10 + b"> Tj ET"
    data = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type0
/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/A>>]>>>>>>>> endobj
4 0 obj <</Length %d>> stream\n%s\nendstream endobj
trailer <</Root 1 0 R>>""" % (len(glyphs), glyphs)
    with pytest.raises(DataError, match=r"page 1 of 1 is set in a font.*OCR"):
        read(data)


def test_an_attached_file_is_reported(caplog):
    document, saved = pdfium.PdfDocument(pdf([words()])), io.BytesIO()
    document.new_attachment("lines.xml").set_data(b"<a/>")
    document.save(saved)
    document.close()
    assert read(saved.getvalue()) == f"{SENTENCE}\f"
    assert "'lines.xml' was not read" in caplog.text


@pytest.mark.parametrize(("limit", "unit"), [("PAGES", "pages"), ("UNPACKED_PDF", "bytes unp")])
def test_limits(monkeypatch, limit, unit):
    monkeypatch.setattr(f"genie.documents.limits.MAX_{limit}", 2)
    with pytest.raises(DataError, match=f"limit of 2 {unit}"):
        read(pdf([], [], []))


def test_threads_read_at_once():
    files = [pdf(*[[words(f"file {n}")]] * 20) for n in range(8)] * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, files)) == [f"file {n}\f" * 20 for n in range(8)] * 5

"""Scans and photographs, alone and within other files."""

import io
import os
import subprocess
import sys
from email.message import EmailMessage

import docx
import numpy as np
import pytest
from made_files import BILL, SENTENCE, forget_files, pdf, picture, place, read, saved, scan, words  # noqa: F401
from PIL import Image, ImageDraw

from genie import DataError
from genie.documents import draw_page, ocr, on_ocr_page, tesseract
from genie.documents.layout import Word
from genie.documents.lines import Line, Span

RUSSIAN = "Счёт на оплату от 3 марта\nПоставщик: ООО Ромашка\nИтого к оплате:\t12 500,00"


def ink_is_boxed(path, document, quote):
    """Whether a quote's box on the drawn page has ink in it, and no ink along its edge."""
    (box,) = document.boxes(*place(document, quote))
    page = np.asarray(Image.open(io.BytesIO(draw_page(path, box.page))).convert("L")) < 128
    left, top, right, bottom = (np.array(box[1:]) * np.tile(page.shape[::-1], 2)).astype(int)
    inside = page[top:bottom, left:right]
    around = page[top - 4 : bottom + 4, left - 4 : right + 4]
    return inside.mean() > 0.04 and inside.sum() > 0.97 * around.sum()


@pytest.mark.parametrize("angle", [0, 6, 90, 180, 270])
def test_a_picture_is_read_however_it_lies(tmp_path, angle):
    image = scan().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    (path := tmp_path / "a.png").write_bytes(data := saved(image))
    document = read(data)
    assert (document.text, document.unread) == (f"{BILL}\f", ())
    assert 0.8 < document.confidence(0, len(BILL)) < 1
    assert ink_is_boxed(path, document, "1,240.50")


def test_a_lone_line_on_an_empty_page():
    image = Image.new("L", (2480, 3508), 250)
    ImageDraw.Draw(image).text((300, 400), "Sheet 3 of the scan", 0, font_size=50)
    assert read(saved(image, "PDF", resolution=300)).text == "Sheet 3 of the scan\f"


def test_boxes_are_on_the_picture_as_its_exif_turns_it(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(scan().rotate(90, expand=True), "JPEG", exif=exif)
    (path := tmp_path / "a.jpg").write_bytes(data)
    document = read(data)
    (box,) = document.boxes(*place(document, "1,240.50"))
    assert box == pytest.approx((1, 0.71, 0.58, 0.87, 0.7), abs=0.03)
    assert ink_is_boxed(path, document, "1,240.50")


@pytest.fixture
def seen(monkeypatch):
    """The pictures that OCR is given. In its place, each reads as its number."""
    images = []

    def recognise(image):
        images.append(image)
        return ocr.Recognised([Word.upright(f"scan{len(images)}", 9, 9, 99, 29)])

    monkeypatch.setattr(ocr, "recognise", recognise)
    return images


def test_every_way_of_saving_gives_the_same_picture(seen):
    grey = scan().convert("L")
    clear = Image.merge("LA", [Image.new("L", grey.size), grey.point(lambda level: 255 - level)])
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    fax = saved(grey.resize((760, 130)), "TIFF", dpi=(200, 100))
    kinds = [saved(grey, kind) for kind in ("WEBP", "GIF", "BMP")]
    for data in *kinds, saved(clear), saved(deep), saved(grey.convert("CMYK"), "JPEG"), fax:
        read(data)
        assert abs(np.asarray(seen.pop().convert("L"), float) - np.asarray(grey)).mean() < 3


def test_a_tiff_has_pages_shows_progress_and_is_read_once(seen):
    data = saved(scan("one"), "TIFF", save_all=True, append_images=[scan("two")])
    steps = []
    with on_ocr_page(lambda *step: steps.append(step)):
        document = read(data, "a.tif")
        assert read(data, "copy.tif") == document
    assert (document.text, document.page_at(7)) == ("scan1\fscan2\f", 2)
    assert steps == [("a.tif", 1, 2), ("a.tif", 2, 2)]


def test_huge_and_damaged_pictures_are_refused(seen):
    for side in 9_000, 14_000:
        with pytest.raises(DataError, match="limit of 80,000,000 pixels"):
            read(saved(Image.new("1", (side, side))))
    with pytest.raises(DataError, match="damaged"):
        read(saved(scan(), "JPEG")[:3000])
    assert not seen


def test_a_picture_with_no_text_says_so():
    photo = Image.radial_gradient("L")
    document = read(saved(photo))
    assert (document.text, document.unread[-1]) == ("\f", "the picture, in which OCR found no text")
    document = read(pdf([words()], [picture(photo, 100, 100, 200, 200)]))
    assert document.unread == ("page 2: a picture in which OCR found no text",)


@pytest.mark.parametrize("turn", [0, 90])
def test_a_scan_pasted_among_text(tmp_path, turn):
    page = [words(y=700), picture(scan(), 60, 400, 380, 130), words("Signed", y=300)]
    (path := tmp_path / "a.pdf").write_bytes(data := pdf(page, rotate=turn))
    document = read(data)
    assert document.text == f"{SENTENCE}\n{BILL}\nSigned\f"
    assert document.confidence(*place(document, SENTENCE)) == 1
    assert ink_is_boxed(path, document, "1,240.50")
    assert ink_is_boxed(path, document, "Signed")


def enclosed(canvas):
    canvas.beginForm("scan")
    picture(scan(), width=59, height=84)(canvas)
    canvas.endForm()
    canvas.scale(10, 10)
    canvas.doForm("scan")


def outlines(canvas):
    for n in range(300):
        canvas.circle(80 + n % 50 * 8, 700 - n // 50 * 14, 3)


def crop_marks(canvas):
    for n in range(300):
        canvas.circle(20 + n, 12, 2)


@pytest.mark.parametrize(
    ("page", "is_scan"),
    [
        ([picture(scan())], True),
        ([picture(scan()), words(f"Case 1:26-cv-00417 {SENTENCE}", y=780)], True),
        ([words(), *(picture(scan(), y=n * 20, height=20) for n in range(10))], True),
        ([enclosed], True),
        ([outlines], True),
        ([picture(scan(), 40, 720, 200, 100), words()], False),
        ([picture(scan()), *(words(y=600 - 14 * n) for n in range(9))], False),
        ([picture(scan()), words("Signed", mode=3)], False),
        ([crop_marks, words("2", y=30)], False),
        ([], False),
    ],
)
def test_scans_are_told_from_logos_stationery_and_blank_sides(seen, page, is_scan):
    document = read(pdf([words()], page))
    assert (len(seen), "scan1" in document.text, document.unread) == (is_scan, is_scan, ())


@pytest.mark.parametrize("codes", [b"0003001400150016" * 10, b"0037005200570044004f"])
def test_a_font_without_letters_is_read_from_its_picture(seen, codes):
    glyphs = b"BT /F1 12 Tf 72 600 Td <%s> Tj ET" % codes
    data = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type0
/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/A>>]>>>>>>>> endobj
4 0 obj <</Length %d>> stream\n%s\nendstream endobj
trailer <</Root 1 0 R>>""" % (len(glyphs), glyphs)
    assert read(data).text == "scan1\f"


@pytest.mark.parametrize(
    ("text", "inches", "expected"),
    [("", 1, "scan1\n"), ("Bill", 6, "Bill\nscan1\n"), ("Bill", 1, "Bill\n")],
)
def test_pictures_in_word_are_read_unless_they_are_logos(seen, text, inches, expected):
    document = docx.Document()
    document.add_paragraph(text)
    document.add_picture(io.BytesIO(saved(scan())), docx.shared.Inches(inches))
    document.save(file := io.BytesIO())
    assert read(file.getvalue()).text == expected


def test_pictures_in_mail_keep_their_confidence():
    mail = EmailMessage()
    mail.set_content("See below.")
    mail.add_related(saved(scan("Logo").resize((190, 65))), "image", "png", cid="<1>")
    mail.add_related(saved(scan()), "image", "png", cid="<2>", disposition="inline")
    mail.add_attachment(b"\xff\xd8\xff", "image", "jpeg", filename="cut.jpg")
    document = read(bytes(mail), "a.eml")
    assert f"See below.\n\nAttachment: unnamed.png\n{BILL}\n\n" in document.text
    assert document.confidence(0, 9) == 1 > document.confidence(*place(document, BILL))
    assert [part[:42] for part in document.unread] == ["attachment cut.jpg: this is not a picture,"]


def test_another_script_is_refused_or_named_and_never_garbled(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_scripts", list)
    with pytest.raises(DataError, match=r"page 1: OCR cannot read it.*install Tesseract"):
        read(saved(scan(RUSSIAN, "DejaVuSans.ttf")))
    document = read(saved(scan(f"{BILL}\nПокупатель", "DejaVuSans.ttf")))
    assert document.text == f"{BILL}\f"
    assert document.unread == ("page 1: 1 line that OCR could not read",)


@pytest.mark.parametrize("angle", [0, 180])
def test_tesseract_reads_cyrillic(angle):
    if not any("rus" in languages for languages in tesseract.installed_scripts()):
        pytest.skip("Tesseract with Russian is not installed")
    document = read(saved(scan(RUSSIAN, "DejaVuSans.ttf").rotate(angle)))
    assert (document.text, document.unread) == (f"{RUSSIAN}\f", ())


def test_one_foreign_line_does_not_change_the_latin_ones(monkeypatch):
    def cyrillic(strips, _):
        return [Line([Span("Вох", 0, 1, 0.9)])] * len(strips)

    monkeypatch.setattr(tesseract, "installed_scripts", lambda: ["rus"])
    monkeypatch.setattr(tesseract, "read_lines", cyrillic)
    assert read(saved(scan(f"{BILL}\nДолг", "DejaVuSans.ttf"))).text == f"{BILL}\nВох\f"


def test_a_smudged_figure_is_less_sure():
    image = scan()
    ImageDraw.Draw(image).ellipse((566, 154, 590, 180), "black")
    document = read(saved(image))
    total = document.text.rindex("\t")
    assert document.confidence(total, len(document.text)) < 0.8 < document.confidence(0, total)


def test_ocr_opens_no_socket_and_prints_nothing():
    code = """
import os, sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from genie.documents import read_stream
print(read_stream(sys.stdin.buffer, "a").text.strip(), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("ORT_")}
    run = subprocess.run(
        [sys.executable, "-c", code],
        input=saved(scan("Total")),
        capture_output=True,
        env=environment,
    )
    assert (run.stdout.strip(), run.stderr) == (b"Total 1", b"")

"""Small PDFs and pictures for the readers' tests."""

import io
from pathlib import Path

import pytest
import reportlab
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from genie.documents import read_stream, reading

SENTENCE = "Brixa Ltd shall pay Dorna AG the sum of 1,200.00 EUR by 3 March 2026."
BILL = "Invoice 4471\nOak shelf\t36.00\nTotal due\t1,240.50"
VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"


def read(data, name="standard input"):
    return read_stream(io.BytesIO(data), name)


@pytest.fixture(autouse=True)
def forget_files():
    """Tests change limits and engines, so none may get another's reading of the same bytes."""
    reading._read_once.cache_clear()


def pdf(*pages, rotate=0, **options):
    """Each page is a list of things that draw on it."""
    canvas = Canvas(io.BytesIO(), **options)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    if not rotate:
        return canvas.getpdfdata()
    return canvas.getpdfdata().replace(b"/Rotate 0 ", b"/Rotate %d" % rotate)


def words(text=SENTENCE, x=72, y=600, size=12, mode=None, angle=0):
    def draw(canvas):
        canvas.saveState()
        canvas.setFontSize(size)
        canvas.translate(x, y)
        canvas.rotate(angle)
        canvas.drawString(0, 0, text, mode=mode)
        canvas.restoreState()

    return draw


def picture(image, x=0, y=0, width=595, height=842):
    return lambda canvas: canvas.drawImage(ImageReader(image), x, y, width, height)


def scan(text=BILL, font=VERA):
    image = Image.new("RGB", (760, 260), "white")
    try:
        letters = ImageFont.truetype(font, 26)
    except OSError:
        pytest.skip(f"the font {font} is not installed")
    for row, line in enumerate(text.split("\n")):
        for column, cell in enumerate(line.split("\t")):
            ImageDraw.Draw(image).text((40 + 500 * column, 50 + 50 * row), cell, "black", letters)
    return image


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def place(document, quote):
    start = document.text.index(quote)
    return start, start + len(quote)

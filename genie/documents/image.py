"""Scans and photographs: JPEG, PNG, WebP, TIFF of any number of pages, GIF and BMP."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageOps

from genie.documents import limits, ocr, progress
from genie.documents.document import Document
from genie.documents.layout import PageWords, from_words
from genie.errors import DataError

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP")
_WORKING_PIXELS = 16_000_000  # more tell OCR nothing


def read(data: bytes, name: str, depth: int) -> Document:
    with _opened(data, name) as file:
        frames = _frames(file, name)
        animated = file.format not in ("TIFF", "MPO") and getattr(file, "is_animated", False)
    unread = ["the frames of the animation after its first"] * animated

    def pages() -> Iterator[PageWords]:
        for number, frame in enumerate(frames, 1):
            progress.report(name, number, len(frames))
            with _opened(data, name) as file:
                image = _upright(file, frame)
            found = ocr.recognise(image)
            if not found.legible:
                raise DataError(f"{name}, page {number}: {ocr.ILLEGIBLE}")
            unread.extend(found.unread(f"page {number}"))
            yield PageWords(found.words, *image.size)

    document = from_words(pages())
    if not document.words:
        unread.append("the picture, in which OCR found no text")
    return document.with_unread(unread)


def draw(data: bytes, name: str, page: int, side: int) -> Image.Image:
    with _opened(data, name) as file:
        frames = _frames(file, name)
        limits.check_page(name, page, len(frames))
        image = _upright(file, frames[page - 1])
    image.thumbnail((side, side))
    return image


def size_of(data: bytes, name: str) -> tuple[int, int]:
    with _opened(data, name) as file:
        return file.size


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    try:
        # Pillow warns of what is refused here in any case: huge pictures and broken tags.
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(io.BytesIO(data), formats=_FORMATS)
        with file:
            yield file
    except Image.DecompressionBombError:
        raise limits.too_many_pixels(name) from None
    except DataError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error):
        raise DataError(
            f"{name}: this is not a picture, or it is damaged. Save it again as JPEG or PNG."
        ) from None


def _frames(file: Image.Image, name: str) -> list[int]:
    """The frames that are pages, checked against the limits before any is unpacked."""
    frames: list[int] = []
    for frame in range(limits.MAX_PAGES + 1):
        try:
            file.seek(frame)
        except EOFError:
            return frames
        if file.width * file.height > limits.MAX_PIXELS:
            raise limits.too_many_pixels(name)
        if file.format != "TIFF":
            return [0]
        is_thumbnail = file.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
        if not (is_thumbnail and frames):
            frames.append(frame)
    raise limits.past(name, limits.MAX_PAGES, "pages")


def _upright(file: Image.Image, frame: int) -> Image.Image:
    """As a viewer shows it, in RGB on white."""
    file.seek(frame)
    across, down = (float(dots) or 1.0 for dots in file.info.get("dpi", (1, 1)))
    image = ImageOps.exif_transpose(file)
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16 bits to 8, and not scale them
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels * (255 / max(levels.max(), 1e-6))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    stretch = across / down if 1.5 < across / down < 4.5 else 1  # a fax's pixels are tall
    scale = min(1, (_WORKING_PIXELS / (image.width * image.height * stretch)) ** 0.5)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale * stretch))
    return image.resize(size).convert("RGB")

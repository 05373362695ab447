"""What a PDF's page draws beside its text: pictures, thin lines and other shapes."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from genie.documents.letters import Bounds

_THIN = 4  # points
_MOST_NESTED = 15
_MOST_STROKES = 5_000  # more make a drawing, not corrections


@dataclass
class Graphics:
    """pixels: of the largest picture. shapes: the bounds and segments of paths that are no line."""

    pictures: list[Bounds] = field(default_factory=list)
    pixels: int = 0
    strokes: list[Bounds] = field(default_factory=list)
    shapes: list[tuple[Bounds, int]] = field(default_factory=list)


def graphics_of(page: pdfium.PdfPage) -> Graphics:
    found = Graphics()
    items = (raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page)))
    for item, kind, bounds in _drawn(items, None, 0):
        short, long = sorted((bounds[2] - bounds[0], bounds[3] - bounds[1]))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            width, height = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(item, width, height)
            found.pixels = max(found.pixels, width.value * height.value)
            found.pictures.append(bounds)
        elif (segments := raw.FPDFPath_CountSegments(item)) > 5 or short > _THIN:
            found.shapes.append((bounds, segments))
        elif long > 2 * short and len(found.strokes) < _MOST_STROKES:
            found.strokes.append(bounds)
    return found


def _drawn(
    items: Iterator[Any], outer: pdfium.PdfMatrix | None, depth: int
) -> Iterator[tuple[Any, int, Bounds]]:
    """Pictures and paths, also within forms, with their bounds on the page."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for item in items:
        kind = raw.FPDFPageObj_GetType(item)
        if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH):
            raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
            bounds = left.value, bottom.value, right.value, top.value
            yield item, kind, outer.on_rect(*bounds) if outer else bounds
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MOST_NESTED:
            raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(own)
            count = raw.FPDFFormObj_CountObjects(item)
            inner = (raw.FPDFFormObj_GetObject(item, n) for n in range(count))
            yield from _drawn(inner, matrix.multiply(outer) if outer else matrix, depth + 1)

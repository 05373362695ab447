"""A PDF's annotations: what was filled in, typed, stamped or struck out on top of a page."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from genie.documents.layout import Word
from genie.documents.letters import Bounds
from genie.documents.markup import box

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NEAR = 24  # points between an entry and a label above it, or after its box
_SIZE = 11  # points, of an entry's letters


class Entry(NamedTuple):
    """name: stands in for a label on the page. bounds: None for what belongs to no label."""

    text: str
    name: str
    bounds: Bounds | None


def entries_of(page: pdfium.PdfPage) -> list[Entry]:
    entries = (_entry(note, page.formenv) for note in _annotations(page))
    return [entry for entry in entries if entry.text.strip()]


def strikes_of(page: pdfium.PdfPage) -> list[Bounds]:
    """The lines that a reader drew with the tool for striking text out."""
    strikes: list[Bounds] = []
    for note in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            spans = []
            for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, index, quad := raw.FS_QUADPOINTSF())
                xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
                spans.append((min(xs), min(ys), max(xs), max(ys)))
            strikes += spans or [_bounds(note)]
    return strikes


def files_of(page: pdfium.PdfPage) -> list[str]:
    return [
        _string(raw.FPDFAttachment_GetName, raw.FPDFAnnot_GetFileAttachment(note))
        for note in _annotations(page)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FILEATTACHMENT
    ]


def print_stamps(page: pdfium.PdfPage) -> bool:
    """Make any stamps a part of the page, which must then be loaded again.

    A stamp's words are only in its drawing. The file itself is not changed.
    """
    if raw.FPDF_ANNOT_STAMP not in list(map(raw.FPDFAnnot_GetSubtype, _annotations(page))):
        return False
    for note in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(note) != raw.FPDF_ANNOT_STAMP:
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS


def placed(
    entries: Sequence[Entry], words: Sequence[Word], turns: int, named: bool
) -> tuple[list[Word], list[str]]:
    """Entries as words that run the way of the page's own, and those with no place as lines.

    turns: the page's rotation in quarters. named: whether a field's name stands in for a missing
    label, which is not so where the labels are in a scan.
    """
    if not entries:
        return [], []
    corners = np.array([word.corners for word in words], float).reshape(-1, 4, 2) @ (1, 1j)
    along = (corners[:, 1] - corners[:, 0]).sum()
    direction = 1j ** (round(np.angle(along) / (np.pi / 2)) if along else turns)
    labels = corners.mean(1) / direction
    filled, notes = [], []
    for text, name, bounds in entries:
        lines = [line for line in text.splitlines() if line.strip()]
        if bounds is None:
            notes.append("\n".join([f"{name}: {lines[0]}", *lines[1:]]))
            continue
        ends = np.array([complex(*bounds[:2]), complex(*bounds[2:])]) / direction
        (left, right), (bottom, top) = sorted(ends.real), sorted(ends.imag)
        if named and name and not _has_label(labels, (left, bottom, right, top), text):
            lines[0] = f"{name}: {lines[0]}"
        size = min(_SIZE, (top - bottom) / len(lines)) or _SIZE
        if len(lines) == 1 and top - bottom < 3 * size:
            top = (top + bottom + size) / 2
        for row, line in enumerate(lines):
            high, end = top - row * size, min(right, left + size * max(1, 0.55 * len(line)))
            points = np.array([left, end, end, left]) + 1j * (high - np.array([0, 0, size, size]))
            filled.append(Word(line, (points * direction).view(float).reshape(4, 2).tolist()))
    return filled, notes


def _has_label(labels: NDArray[np.complex128], bounds: Bounds, text: str) -> bool:
    left, bottom, right, top = bounds
    x, y = labels.real, labels.imag
    beside = (bottom <= y) & (y <= top) & ((x < left) | (text in (box(True), box(False))))
    return bool((beside | ((top < y) & (y < top + _NEAR) & (left <= x) & (x <= right))).any())


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(note) & _UNSHOWN:
                yield note
        finally:
            raw.FPDFPage_CloseAnnot(note)


def _bounds(note: Any) -> Bounds:
    raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF())
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    return left, bottom, right, top


def _entry(note: Any, form: Any) -> Entry:
    kind, bounds = raw.FPDFAnnot_GetSubtype(note), _bounds(note)
    stored = partial(_string, raw.FPDFAnnot_GetStringValue, note)
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return Entry(stored(b"Contents"), "", bounds)
    if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return Entry("", "", None)
    if kind != raw.FPDF_ANNOT_WIDGET:
        return Entry(stored(b"Contents"), "Comment", None)
    field = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if field < 0:  # merging files often loses the form, and leaves its fields
        return Entry(stored(b"V"), stored(b"T"), bounds)
    name = stored(b"TU") or _string(raw.FPDFAnnot_GetFormFieldName, form, note)
    if field in _BOXES:
        return Entry(box(raw.FPDFAnnot_IsChecked(form, note)), name, bounds)
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, note, option)
        for option in range(raw.FPDFAnnot_GetOptionCount(form, note))
        if raw.FPDFAnnot_IsOptionSelected(form, note, option)
    ]
    value = ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
    return Entry(value, name, bounds)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")

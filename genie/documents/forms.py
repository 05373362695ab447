"""What was filled in or typed on a PDF's page, which is stored apart from the page's text."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from genie.documents.markup import box

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NEAR = 24  # points between an entry and a label above it, or after its box
_OVERLAP = 4  # points by which an entry may cover its label


class _Entry(NamedTuple):
    """name: stands in for a label on the page. bounds: None for what belongs to no label."""

    text: str
    name: str
    bounds: Bounds | None


def filled_text(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> str:
    """The page's text with each entry beside its label or, if it has none, at the end."""
    entries = [entry for entry in _entries(page) if entry.text.strip()]
    if not entries:
        return letters.get_text_range()
    places = {
        index: letters.get_charbox(index, loose=True)
        for index in range(letters.count_chars())
        if raw.FPDFText_GetUnicode(letters, index) > ord(" ")
    }
    placed, loose = [], []
    for entry in sorted(entries, key=lambda entry: entry.bounds or ()):
        if (index := _place(entry, places)) is None:
            loose.append(f"\n{entry.name}: {entry.text}" if entry.name else f"\n{entry.text}")
        else:
            placed.append((index, entry.text))
    text, start = "", 0
    for index, value in sorted(placed, key=lambda pair: pair[0]):
        text += letters.get_text_range(start, index - start) if index > start else ""
        text += " " * (not text[-1:].isspace()) + value + " " * (index in places)
        start = index
    return text + letters.get_text_range(start) + "".join(loose)


def _place(entry: _Entry, places: dict[int, Bounds]) -> int | None:
    """The index of the letter before which an entry belongs."""
    if entry.bounds is None:
        return None
    left, bottom, right, top = entry.bounds
    line = {i: at for i, at in places.items() if bottom <= (at[1] + at[3]) / 2 <= top}
    after = [(at[0], i) for i, at in line.items() if -_OVERLAP <= at[0] - right <= _NEAR]
    if after and entry.text in (box(True), box(False)):
        return min(after)[1]
    if before := [(at[2], i) for i, at in line.items() if at[2] <= left + _OVERLAP]:
        return max(before)[1] + 1
    above = [
        (-round(at[1] / _OVERLAP), at[2], i)
        for i, at in places.items()
        if -_OVERLAP <= at[1] - top <= _NEAR and left - _OVERLAP <= at[0] <= right
    ]
    return max(above)[2] + 1 if above else None


def _entries(page: pdfium.PdfPage) -> Iterator[_Entry]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                yield _entry(note, page.formenv)
        finally:
            raw.FPDFPage_CloseAnnot(note)


def _entry(note: Any, form: Any) -> _Entry:
    kind, rect = raw.FPDFAnnot_GetSubtype(note), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    bounds, stored = (
        (left, bottom, right, top),
        partial(_string, raw.FPDFAnnot_GetStringValue, note),
    )
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _Entry(stored(b"Contents"), "", bounds)
    if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return _Entry("", "", None)
    if kind != raw.FPDF_ANNOT_WIDGET:
        return _Entry(stored(b"Contents"), "Comment", None)
    field = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if field < 0:  # merging files often loses the form, and leaves its fields
        return _Entry(stored(b"V"), stored(b"T"), bounds)
    name = stored(b"TU") or _string(raw.FPDFAnnot_GetFormFieldName, form, note)
    if field in _BOXES:
        return _Entry(box(raw.FPDFAnnot_IsChecked(form, note)), name, bounds)
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, note, option)
        for option in range(raw.FPDFAnnot_GetOptionCount(form, note))
        if raw.FPDFAnnot_IsOptionSelected(form, note, option)
    ]
    value = ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
    return _Entry(value, name, bounds)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")

"""Paragraphs, table rows, tick boxes and raised digits as text, alike for every format."""

import re
from collections.abc import Iterable, Sequence

_DIGITS, _SUPERSCRIPTS = "0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"
_RAISE = str.maketrans(_DIGITS, _SUPERSCRIPTS, "()")
_LOWER = str.maketrans(_SUPERSCRIPTS, _DIGITS)
_MARK = re.compile(r"[-−]?\d+(,\s?\d+)*|\(?\d+\)")
_RAISED = re.compile(f"[{_SUPERSCRIPTS}]+(?:,\\s?[{_SUPERSCRIPTS}]+)*")
_UNIT = re.compile(r"((?<![^\W\d])([kcdm]?m|ft|in|yd|mi|s|[xyz])|\([^()]*[-+][^()]*\))\Z")
_TEN = re.compile(r"[×x·*]\s?10\Z")
# A year with a mark after it has no cents.
_WHOLE_NUMBER = re.compile(
    r"(?<![\d.,/-])(?!(?<![$£€])(19|20)\d\d[.,]?\Z)\d+([.,']\d{3})*(?P<point>[.,])?\Z"
)


def paragraphs(texts: Iterable[str]) -> str:
    """Those that hold anything, with an empty line between them."""
    return "\n\n".join(text.strip("\r\n") for text in texts if text.strip())


def row(cells: Sequence[str], nested: bool) -> str:
    """One line, with a tab between cells. Empty cells stay, so that columns can be counted.

    A row that holds another table, or just one cell of text, only frames a part of the page, and
    so keeps its lines.
    """
    filled = [cell.strip("\n") for cell in cells if cell.strip()]
    if not filled or nested or (len(filled) == 1 and "\n" in filled[0]):
        return "\n".join(filled)
    return "\t".join(" ".join(cell.split()) for cell in cells)


def box(ticked: bool) -> str:
    return "☒" if ticked else "☐"


def superscript(text: str) -> str:
    """Raised text. Only digits change: the raised letters of "1st" belong to their word."""
    return text.translate(_RAISE) if _MARK.fullmatch(text.strip()) else text


def without_superscripts(texts: Sequence[str], gaps: Sequence[str]) -> list[str]:
    """Pieces of a text, each after its gap, with raised digits written as what they stand for.

    Cents get a decimal point, a note's mark gets brackets, and a power stays raised.
    """
    whole = "".join(gap + text for gap, text in zip(gaps, texts, strict=True))
    if not _RAISED.search(whole):
        return list(texts)
    notes = set(re.findall(rf"(?:^|\t) *({_RAISED.pattern})", whole, re.MULTILINE))
    start = 0

    def written(mark: re.Match[str]) -> str:
        at, digits = start + mark.start(), mark[0].translate(_LOWER)
        before = whole[max(0, at - 30) : at]
        after = whole[start + mark.end() : start + mark.end() + 2]
        if _TEN.search(before) or "⁻" in mark[0] or (mark[0] in "²³" and _UNIT.search(before)):
            return mark[0]
        if re.match(r"[/⁄]\d", after):  # a fraction
            return " " * before[-1:].isdigit() + digits
        figure = _WHOLE_NUMBER.search(before)
        if figure and re.fullmatch(r"\d\d", digits) and mark[0] not in notes:
            return ("" if figure["point"] else "," if "." in figure[0] else ".") + digits
        return " " * bool(before[-1:].strip()) + f"[{digits}]" + " " * after[:1].isalnum()

    rewritten = []
    for gap, text in zip(gaps, texts, strict=True):
        start += len(gap)
        rewritten.append(_RAISED.sub(written, text))
        start += len(text)
    return rewritten

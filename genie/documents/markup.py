"""Paragraphs and table rows as lines of text, alike for every format."""

from collections.abc import Iterable, Sequence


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

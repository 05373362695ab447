"""Tables of texts and their readings. «» mark the quote, ↵ ends a line and → is a tab."""

from datetime import date

import pytest

from genie.normalize import Conventions, Normaliser

TUESDAY = date(2027, 6, 15)


def quoted(marked, **conventions):
    text = marked.replace("«", "").replace("»", "")
    span = (marked.index("«"), marked.index("»") - 1) if "«" in marked else (0, len(text))
    return Normaliser(text, Conventions(**conventions)), *span


def read(marked, kind, **conventions):
    normaliser, start, end = quoted(marked, **conventions)
    mention = normaliser.read(start, end, kind)
    return mention and " | ".join(mention.readings)


def table(rows):
    """Rows of `text => readings`, or of `text =>` for no value. ↵ ends a line; → is a tab."""
    pairs = [row.strip().split(" =>") for row in rows.strip().split("\n")]
    cases = [
        (text.replace("↵", "\n").replace("→", "\t"), expected.strip() or None)
        for text, expected in pairs
    ]
    return pytest.mark.parametrize(("text", "expected"), cases)

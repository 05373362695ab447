"""Users' text on a terminal, where control characters would otherwise act."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

OCR_SECONDS = 10
# C0 and C1 controls, the marks that reorder a line, and surrogates, which cannot be printed.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with each control character but the line feed spelt out, as in `\\x1b`."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def tell(message: str) -> None:
    """Say something to the user, apart from the command's output."""
    print(inert(message), file=sys.stderr)


@contextmanager
def telling_ocr() -> Iterator[None]:
    """For a command with no bar while it reads: now and then, the page that OCR is at."""
    from genie.documents import on_ocr_page

    done, told = count(), time.monotonic()

    def at_page(name: str, page: int, pages: int) -> None:
        nonlocal told
        before = next(done)
        if time.monotonic() - told >= OCR_SECONDS:
            tell(f"OCR: page {page:,} of {pages:,}, {name}. Pages done in all: {before:,}.")
            told = time.monotonic()

    with on_ocr_page(at_page):
        yield

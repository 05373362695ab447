"""Users' text on a terminal, where control characters would otherwise act."""

import re
import sys

# C0 and C1 controls, the marks that reorder a line, and surrogates, which cannot be printed.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with each control character but the line feed spelt out, as in `\\x1b`."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def tell(message: str) -> None:
    """Say something to the user, apart from the command's output."""
    print(inert(message), file=sys.stderr)

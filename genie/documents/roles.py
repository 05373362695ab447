"""What cells are, by their words: labels, figures, the lines of an address, or prose."""

from collections import Counter
from itertools import pairwise
from statistics import fmean
from typing import Literal

import regex

from genie.documents.cells import Cell, Row

Kind = Literal["address", "prose"] | None  # of a running text

_POSTCODE = regex.compile(
    r"""(^|,\ )(\p{Lu}{1,2}-)?(\d{4,6}|\d{2}-\d{3}|\d{3}\ \d{2}|\d{4,5}-\d{3}),?\ \p{Lu}
    | \p{L}[.,]?\ (-\ )?(\d{5,6}(-\d{3,4})?|\d{3}[ -]\d{3,4}|(?!19|20)\d{4})(,?\ [\p{L} ]+)?$
    | \b(NSW|ACT)\ \d{4}\b | 〒
    | \b[A-Z]{1,2}\d[A-Z\d]?\ (\d[A-Z]{2}|\d[A-Z]\d|[A-Z][A-Z\d]\d[A-Z\d])\b""",
    regex.VERBOSE,
)
_STREET = regex.compile(
    r"\b(street|st|road|rd|avenue|ave|lane|blvd|p\.? ?o\.? box|rue|calle|rua|jalan|ul)\b"
    r"|stra(ß|ss)e\b",
    regex.IGNORECASE,
)
_MAIL = regex.compile(r"\w@\w+\.\w")
PAIR = regex.compile(r"\p{L}[^:：]{0,30}[:：]\s*\S")
AMOUNT = regex.compile(r"\p{Sc}\s?\d|\d\s?[\p{Sc}%]|\d[.,]\d{2,3}(?![\d.,/-])")


def kind_of(lines: list[Cell]) -> Kind:
    return "prose" if is_prose(lines) else "address" if _is_address(lines) else None


def _is_address(lines: list[Cell]) -> bool:
    """A name, and under it a postcode, a street or an e-mail. A table's column would have many."""
    found = [None if ":" in line.text else _POSTCODE.search(line.text) for line in lines]
    # A house number may look like a postcode that leads its line.
    leading = Counter(code.start() == 0 for code in found if code)
    if any(found[1:8]):
        return max(leading.values()) <= min(2, max(1, len(lines) / 2))
    signs = ([bool(sign.search(line.text)) for line in lines] for sign in (_STREET, _MAIL))
    return 2 < len(lines) < 8 and any(sum(hits) == 1 and not hits[0] for hits in signs)


def is_prose(lines: list[Cell]) -> bool:
    """Long lines that fill their column, with sentences that run from one to the next."""
    width = max(line.right - line.left for line in lines)
    full = [line.right - line.left > max(0.75 * width, 8 * line.size) for line in lines[:-1]]
    run_on = [regex.match(r"[\p{Ll}\p{Lo}]", line.text) is not None for line in lines[1:]]
    return len(lines) > 2 and fmean(full) > 0.6 and fmean(run_on) >= 0.4


def is_labelled(cell: Cell) -> bool:
    return has_colon(cell) or bool(PAIR.match(cell.text))


def is_item(row: Row) -> bool:
    """Whether a row has an amount and another figure side by side, after its description."""
    return any(
        is_figure(a) and is_figure(b) and (is_amount(a) or is_amount(b))
        for a, b in pairwise(row[1:])
    )


def is_priced(row: Row) -> bool:
    """Whether this is the end of a table's row: figures, with no label of their own."""
    figures = sum(map(is_figure, row))
    unlabelled = is_figure(row[0]) or (figures > 1 and not is_labelled(row[0]))
    return unlabelled and any(map(is_amount, row))


def is_amount(cell: Cell) -> bool:
    return is_figure(cell) and bool(AMOUNT.search(cell.text))


def has_colon(cell: Cell) -> bool:
    return cell.text.endswith((":", "："))


def is_label(cell: Cell) -> bool:
    return len(cell.text) < 40 and not regex.search(r"\d\d|^\d", cell.text)


def is_figure(cell: Cell) -> bool:
    """A number, a date or a code, with no more letters than a currency or a month needs."""
    return sum(map(str.isalpha, cell.text)) <= 3 and any(map(str.isdigit, cell.text))

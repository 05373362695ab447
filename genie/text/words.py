"""Cut text into words: the smallest pieces at which a quote may start or end."""

from collections.abc import Iterator

import regex

Span = tuple[int, int]

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
MOST_BORDERS = 4
# These scripts put no space before a particle or between words, so any letter may end a value.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Runs are bounded so that no word outgrows a window.
_WORD = regex.compile(
    rf"[{LINE_BREAKS}]\s*"
    rf"|[{_UNSPACED}]\p{{M}}{{0,8}}"
    rf"|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]{{1,32}}"
    r"|\p{N}{1,32}"
    r"|([^\s\p{Cc}\p{Cf}])(?:\1{2,}+|\p{M}{0,8})",
    regex.V1,
)
_LINE = regex.compile(rf"[^{LINE_BREAKS}]+")
_CELL = regex.compile(rf"[^\t{LINE_BREAKS}]+")
_SPACES = regex.compile(r"\s+")


def word_spans(text: str) -> Iterator[Span]:
    """Runs of letters, runs of digits, single signs, rules such as `-----`, and line breaks."""
    return (match.span() for match in _WORD.finditer(text))


def in_capitals(text: str, cells: bool) -> Iterator[Span]:
    """The lines, or the cells, that are written wholly in capitals."""
    return (one.span() for one in (_CELL if cells else _LINE).finditer(text) if one[0].isupper())


def cell_borders(gap: str) -> int:
    """How many cell borders the space between two words of a line stands for."""
    return min(gap.count("\t"), MOST_BORDERS) or int("   " in gap)


def as_written(quote: str) -> str:
    """A quote as a text value: each line break, with the space around it, becomes one space."""
    return _SPACES.sub(lambda gap: gap[0] if set(gap[0]).isdisjoint(LINE_BREAKS) else " ", quote)


def glue(text: str, start: int, end: int) -> int:
    """How tightly a span is joined to its neighbours.

    0: it stands alone. 1: it touches a letter or digit, as the 9 of RM9. 2: it is a part of a
    longer number, as the 30 of 60.30.
    """
    before = text[max(start - 2, 0) : start][::-1]
    return max(_glue(text[start], before), _glue(text[end - 1], text[end : end + 2]))


def _glue(edge: str, outward: str) -> int:
    beyond = outward[1:] if outward[:1] in ".,:/-" else outward
    if edge.isdigit() and beyond[:1].isdigit():
        return 2
    return int(edge.isalnum() and outward[:1].isalnum())


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]

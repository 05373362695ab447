"""The numbers that Word puts before clauses and list items, which are not stored as text."""

import re
from string import ascii_lowercase

from lxml.etree import _Element

from genie.documents.styles import Styles, children_by, setting

_ROMAN = ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i")
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)


class Numbering:
    """Counts a document's numbered paragraphs, which it must be shown in order."""

    def __init__(self, numbering: _Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = children_by(numbering, "num", "numId")
        self._kinds = children_by(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: _Element) -> str:
        key = self._inherited(paragraph, "pPr/numPr/numId")
        if key is None or key not in self._lists:
            return ""
        kind = setting(self._lists[key], "abstractNumId")
        if style := setting(self._kinds.get(kind), "numStyleLink"):  # a list style holds the levels
            linked = self._lists.get(self._styles.value(style, "pPr/numPr/numId"))
            kind = setting(linked, "abstractNumId")
        overrides = children_by(self._lists[key], "lvlOverride", "ilvl")
        levels = children_by(self._kinds.get(kind), "lvl", "ilvl")
        for override in overrides.values():
            levels |= children_by(override, "lvl", "ilvl")
        at = _number(self._inherited(paragraph, "pPr/numPr/ilvl"))
        level = levels.get(str(at))
        if setting(level, "numFmt") == "bullet":
            return "• "

        # Lists of one kind count on from each other, unless one says where it starts.
        counts = {n: count for n, count in self._counts.get(kind, {}).items() if n <= at}
        restart = setting(overrides.get(str(at)), "startOverride")
        if restart and (key, at) not in self._begun:
            counts[at] = _number(restart)
        else:
            counts[at] = counts[at] + 1 if at in counts else _number(setting(level, "start"))
        self._begun.add((key, at))
        self._counts[kind] = counts

        def written(place: re.Match[str]) -> str:
            above = levels.get(str(n := int(place[1]) - 1))
            style = None if setting(level, "isLgl") is not None else setting(above, "numFmt")
            return _written(counts.setdefault(n, _number(setting(above, "start"))), style or "")

        label = re.sub(r"%(\d)", written, (setting(level, "lvlText") or "")[:100])
        return label and f"{label} "

    def _inherited(self, paragraph: _Element, path: str) -> str | None:
        return setting(paragraph, path) or self._styles.value(
            setting(paragraph, "pPr/pStyle"), path
        )


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,5}", text) else 0


def _written(count: int, style: str) -> str:
    if style.endswith("Letter") and count:
        text = ascii_lowercase[(count - 1) % 26] * ((count + 25) // 26)
    elif style.endswith("Roman"):
        text = ""
        for numeral, value in zip(_ROMAN, _ROMAN_VALUES, strict=True):
            times, count = divmod(count, value)
            text += numeral * times
    else:
        text = "" if style == "none" else f"{count:02}" if style == "decimalZero" else str(count)
    return text.upper() if style.startswith("upper") else text

"""The numbers that Word puts before clauses and list items, which are not stored as text."""

import re
from functools import cache
from string import ascii_lowercase

from lxml.etree import _Element

_ROMAN = ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i")
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)


def setting(element: _Element | None, path: str = ".", key: str = "val") -> str | None:
    """An attribute of a descendant, in either of the standard's namespaces."""
    found = None if element is None else element.find(_any_namespace(path))
    if found is None:
        return None
    return next((value for name, value in found.items() if name.rpartition("}")[2] == key), "")


@cache
def _any_namespace(path: str) -> str:
    return re.sub(r"\w+", r"{*}\g<0>", path)


class Numbering:
    """Counts a document's numbered paragraphs, which it must be shown in order."""

    def __init__(self, numbering: _Element | None, styles: _Element | None) -> None:
        self._styles = _index(styles, "style", "styleId")
        self._lists = _index(numbering, "num", "numId")
        self._kinds = _index(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: _Element) -> str:
        key = self._inherited(paragraph, "pPr/numPr/numId")
        if key is None or key not in self._lists:
            return ""
        kind = setting(self._lists[key], "abstractNumId")
        overrides = _index(self._lists[key], "lvlOverride", "ilvl")
        levels = _index(self._kinds.get(kind), "lvl", "ilvl")
        for override in overrides.values():
            levels |= _index(override, "lvl", "ilvl")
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
        value, style = setting(paragraph, path), setting(paragraph, "pPr/pStyle")
        seen = set()
        while value is None and style in self._styles and style not in seen:
            seen.add(style)
            value = setting(self._styles[style], path)
            style = setting(self._styles[style], "basedOn")
        return value


def _index(parent: _Element | None, tag: str, key: str) -> dict[str | None, _Element]:
    children = () if parent is None else parent.iterfind(f"{{*}}{tag}")
    return {setting(child, key=key): child for child in children}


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

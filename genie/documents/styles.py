"""How a Word document's text is set: directly, or by styles that build on each other."""

import re
from functools import cache
from typing import NamedTuple

from lxml.etree import _Element

_OFF = (None, "0", "false", "off")


def setting(element: _Element | None, path: str = ".", key: str = "val") -> str | None:
    """An attribute of a descendant, in either of the standard's namespaces."""
    found = None if element is None else element.find(_any_namespace(path))
    if found is None:
        return None
    return next((value for name, value in found.items() if name.rpartition("}")[2] == key), "")


@cache
def _any_namespace(path: str) -> str:
    return re.sub(r"\w+", r"{*}\g<0>", path)


def is_on(element: _Element, path: str) -> bool:
    return setting(element, path) not in _OFF


def children_by(parent: _Element | None, tag: str, key: str) -> dict[str | None, _Element]:
    children = () if parent is None else parent.iterfind(f"{{*}}{tag}")
    return {setting(child, key=key): child for child in children}


class Look(NamedTuple):
    """gone: hidden or struck out. symbol: set in the font Symbol, which has letters of its own."""

    gone: bool
    raised: bool
    symbol: bool


class Styles:
    def __init__(self, styles: _Element | None) -> None:
        self._styles = children_by(styles, "style", "styleId")
        self._known: dict[tuple[str | None, str, str], str | None] = {}

    def value(self, style: str | None, path: str, key: str = "val") -> str | None:
        """A style's own setting, or that of the nearest style that it is based on."""
        if (asked := (style, path, key)) not in self._known:
            value, seen = None, set()
            while value is None and style in self._styles and style not in seen:
                seen.add(style)
                value = setting(self._styles[style], path, key)
                style = setting(self._styles[style], "basedOn")
            self._known[asked] = value
        return self._known[asked]

    def look(self, own: _Element | None, paragraph_style: str | None) -> Look:
        """own: the settings of a run, or of a paragraph's end."""
        styles = setting(own, "rStyle"), paragraph_style

        def toggled(name: str) -> bool:
            if (direct := setting(own, name)) is not None:
                return direct not in _OFF
            # In Word, a character style undoes what the paragraph's style turned on.
            return sum(self.value(style, f"rPr/{name}") not in _OFF for style in styles) == 1

        def nearest(name: str, key: str = "val") -> str | None:
            inherited = (self.value(style, f"rPr/{name}", key) for style in styles)
            return setting(own, name, key) or next(filter(None, inherited), None)

        lifted = re.fullmatch(r"[4-9]|[1-9]\d", nearest("position") or "")  # half-points
        return Look(
            gone=any(map(toggled, ("vanish", "strike", "dstrike"))),
            raised=nearest("vertAlign") == "superscript" or bool(lifted),
            symbol=nearest("rFonts", "ascii") == "Symbol",
        )

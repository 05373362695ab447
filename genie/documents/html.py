"""The text that a browser would show of a page. Nothing is run and nothing is fetched."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml import etree

from genie.documents import css, limits
from genie.documents.document import Document
from genie.documents.encoding import decode
from genie.documents.markup import box, row, superscript, without_superscripts

_UNSHOWN = {"script", "style", "template", "datalist", "iframe", "noembed", "noframes", "xml"}
_STRUCK = {"del", "s", "strike"}
_PARAGRAPHS = {*"p h1 h2 h3 h4 h5 h6 title blockquote pre table ul ol dl hr".split()}  # noqa: SIM905
_LINES = {
    *("div", "li", "dt", "dd", "tr", "caption", "section", "article", "header", "footer", "main"),
    *("nav", "aside", "address", "form", "fieldset", "legend", "figure", "figcaption", "details"),
    *("summary", "center", "body", "text"),
}
_APART = {"label", "button", "select", "textarea", "input", "img", "td", "th"}
_VALUELESS = {"hidden", "password", "submit", "reset", "button", "image", "file"}
_HIDDEN = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_STEP = 1 << 16
_SPACE = re.compile(r"[ \t\r\n\f]+")
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)


def read(data: bytes, name: str, depth: int) -> Document:
    declared = _CHARSET.search(data[:4096])
    return Document(shown(decode(data, name, declared and declared[1].decode()), name))


def shown(markup: str, name: str) -> str:
    if not markup.strip():
        return ""
    # Events, not a tree: libxml2 cuts a tree short where it is deep, and raises nothing.
    parser = etree.HTMLParser(target=_Page(name), encoding="utf-8", huge_tree=True)
    for start in range(0, len(markup), _STEP):  # in steps, or it would parse on past an error
        parser.feed(markup[start : start + _STEP].encode("utf-8", "replace"))
    return parser.close()


class _Text:
    """Words and the breaks between them. Of breaks that meet, the widest stands."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.label = ""  # a list item's number, which waits for the item's first words
        self._gap = ""

    def gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=("", " ", "\n", "\n\n").index)

    def newline(self) -> None:
        self.gap("\n\n" if "\n" in self._gap else "\n")

    def add(self, words: str) -> None:
        if words:
            self._pieces.append(self._gap * bool(self._pieces) + self.label + words)
            self._gap = self.label = ""

    def __str__(self) -> str:
        return "".join(self._pieces)


@dataclass
class _Open:
    """An element that has begun. cells, nested: of a row. number: of a list's next item."""

    tag: str
    text: _Text
    hidden: bool = False
    verbatim: bool = False
    raised: bool = False
    cells: list[_Text] = field(default_factory=list)
    nested: bool = False
    number: int = 1


class _Page:
    """lxml's parser target."""

    def __init__(self, name: str) -> None:
        self._name, self._open = name, [_Open("", _Text())]
        self._size = 0
        self._sheet, self._css = css.Sheet(), list[str]()
        self._ancestors: list[css.Names] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        if len(self._open) > limits.MAX_HTML_DEPTH:
            raise limits.too_deep(self._name, limits.MAX_HTML_DEPTH)
        style = attributes.get("style", "")
        names = css.names_of(tag, attributes)
        look = f"{self._sheet.style(names, self._ancestors)};{style}"
        self._ancestors.append(names)
        struck = tag in _STRUCK or bool(css.STRUCK.search(look))
        hidden = parent.hidden or struck or _is_hidden(tag, attributes, style)
        verbatim = parent.verbatim or tag in ("pre", "textarea") or bool(_KEEPS_LINES.search(style))
        element = _Open(tag, parent.text, hidden, verbatim)
        element.raised = parent.raised or tag == "sup" or bool(css.RAISED.search(look))
        if not hidden or (struck and tag in ("td", "th") and not parent.hidden):
            self._begin(element, attributes)
        self._open.append(element)

    def _begin(self, element: _Open, attributes: Mapping[str, str]) -> None:
        tag, text, parent = element.tag, element.text, self._open[-1]
        text.gap(_gap(tag))
        if tag in ("td", "th") and (outer := self._nearest("tr")):
            element.text = _Text()
            outer.cells.append(element.text)
        elif tag == "table" and (outer := self._nearest("tr", through="table")):
            outer.nested = True
        elif tag == "br":
            text.newline()
        elif tag == "input":
            text.add(_value(attributes))
        elif tag == "ol" and re.fullmatch(r"\d{1,9}", attributes.get("start", "")):
            element.number = int(attributes["start"])
        elif tag == "li" and parent.tag == "ol":
            text.label = f"{parent.number}. "
            parent.number += 1

    def _nearest(self, tag: str, through: str = "") -> _Open | None:
        for element in reversed(self._open):
            if element.tag == tag:
                return element
            if element.tag == "table" != through:
                break
        return None

    def data(self, data: str) -> None:
        element = self._open[-1]
        if element.tag == "style":
            self._css.append(data)
        if element.hidden:
            return
        if element.raised:
            data = superscript(data)
        if element.verbatim:
            words = data.replace("\f", "\n")
            element.text.add(words)
        else:
            spaced = _SPACE.sub(" ", data)
            words = spaced.strip(" ")
            element.text.gap(" " * spaced.startswith(" "))
            element.text.add(words)
            element.text.gap(" " * spaced.endswith(" "))
        self._size += len(words)
        if self._size > limits.MAX_CHARACTERS:
            raise limits.past(self._name, limits.MAX_CHARACTERS, "characters")

    def end(self, tag: str) -> None:
        element = self._open.pop()
        self._ancestors.pop()
        if element.tag == "style":
            self._sheet.add("".join(self._css))
            self._css.clear()
        if element.cells:
            element.text.add(row([str(cell) for cell in element.cells], element.nested))
        if not element.hidden:
            element.text.gap(_gap(element.tag))

    def close(self) -> str:
        return without_superscripts([str(self._open[0].text)], [""])[0]


def _gap(tag: str) -> str:
    return "\n\n" if tag in _PARAGRAPHS else "\n" if tag in _LINES else " " * (tag in _APART)


def _is_hidden(tag: str, attributes: Mapping[str, str], style: str) -> bool:
    if tag == "option":
        return "selected" not in attributes
    # A script shows a page that hides all of itself while it loads.
    hides = tag not in ("html", "body") and ("hidden" in attributes or _HIDDEN.search(style))
    return tag in _UNSHOWN or bool(hides)


def _value(attributes: Mapping[str, str]) -> str:
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return box("checked" in attributes)
    return "" if kind in _VALUELESS else attributes.get("value", "")

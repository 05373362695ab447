"""All the text of a Word document, as it reads with its tracked changes accepted.

python-docx passes over text boxes, notes, content controls and insertions. This walks every
element instead, and leaves out only what it knows not to be shown.
"""

import re
from collections.abc import Iterator

from lxml.etree import QName, _Element

from genie.documents import limits
from genie.documents.document import Document
from genie.documents.markup import box, paragraphs, row, superscript, without_superscripts
from genie.documents.numbering import Numbering
from genie.documents.package import Link, Package
from genie.documents.reading import document_in, enclosed_in
from genie.documents.styles import Styles, is_on, setting
from genie.errors import DataError

_ORDER = ("header", "officeDocument", "footnotes", "endnotes", "footer", "comments")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = {"del", "moveFrom", "pPr", "rPr", "rt"}
# The setting by which an element is hidden, deleted, or a prompt that no one has filled in.
_GONE = {"tr": "trPr/del", "tc": "tcPr/cellDel", "sdt": "sdtPr/showingPlcHdr"}
_UNREAD = {
    "oleObject": "embedded file",
    "package": "embedded file",
    "chart": "chart",
    "chartEx": "chart",
}
_PICTURE = 30 * 360_000**2  # 30 cm², a twentieth of a page, in Word's square units
_ENCLOSED = re.compile("\x01(\\d+)\x01")  # holds the place of a file, in signs that XML forbids
# Symbol fonts have letters of their own. These are the boxes of Wingdings.
_BOXES = {"F06F": False, "F071": False, "F0A8": False, "F078": True, "F0FD": True, "F0FE": True}
_SYMBOL = {
    **dict(
        zip(
            range(0x20, 0x7F),
            " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
            "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            strict=True,
        )
    ),
    **dict(zip(range(0xA0, 0xBF), "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐—", strict=True)),
    **dict(zip(b"\xd2\xd3\xd4\xd6\xd7\xe2\xe3\xe4\xe5", "®©™√⋅®©™∑", strict=True)),
}
_SYMBOL |= {0xF000 + code: sign for code, sign in _SYMBOL.items()}


def read(data: bytes, name: str, depth: int) -> Document:
    package = Package(data, name)
    main = next((to for to in package.links("").values() if to.kind == "officeDocument"), None)
    if not main or QName(body := package.xml(main.part)).localname != "document":
        raise DataError(
            f"{name}: this is a zip or Office file, but no DOCX. Unpack it, or save it as PDF."
        )
    links = [main, *package.links(main.part).values()]
    parts = {link.kind: link.part for link in links}
    numbering, styles = (
        package.xml(parts[kind]) if kind in parts else None for kind in ("numbering", "styles")
    )
    reader = _Reader(package, numbering, Styles(styles), name, depth)
    texts = {
        link: reader.part(link.part, body if link is main else package.xml(link.part))
        for kind in _ORDER
        for link in links
        if link.kind == kind
    }
    # Sections often repeat one header.
    text = without_superscripts([paragraphs(dict.fromkeys(texts.values()))], [""])[0]
    only_pictures = not _ENCLOSED.sub("", texts[main]).strip()
    return Document.joined(reader.filled(text, only_pictures)).with_unread(reader.unread)


class _Reader:
    def __init__(
        self, package: Package, numbering: _Element | None, styles: Styles, name: str, depth: int
    ) -> None:
        self._package, self._styles, self._name, self._depth = package, styles, name, depth
        self._numbering = Numbering(numbering, styles)
        self._links: dict[str, Link] = {}
        self._notes: dict[tuple[str, str | None], int] = {}
        self._labelled = 0  # characters of numbers, which the file's own size does not bound
        self._enclosed: dict[tuple[Link, bool], int] = {}  # each with whether it is shown large
        self.unread: list[str] = []

    def part(self, part: str, root: _Element) -> str:
        self._links = self._package.links(part)
        self.unread += (
            f"{_UNREAD[link.kind]} {link.file}"
            for link in self._links.values()
            if link.kind in _UNREAD
        )
        return self._text(root)

    def filled(self, text: str, only_pictures: bool) -> Iterator[str | Document]:
        """The text with its pictures and pasted files. Among text, small pictures are logos."""
        enclosed, read = list(self._enclosed), {}
        size = 0
        for n, piece in enumerate(_ENCLOSED.split(text)):
            if n % 2 == 0:
                yield piece
                continue
            link, large = enclosed[int(piece)]
            if link not in read and (large or only_pictures):
                read[link] = self._file(link)
            if link in read:
                size += len(read[link].text)
                if size > limits.MAX_CHARACTERS:
                    raise limits.past(self._name, limits.MAX_CHARACTERS, "characters")
                yield read[link]

    def _file(self, link: Link) -> Document:
        content = self._package.content(link.part, counted=link.kind != "image")
        if link.kind == "image":
            return enclosed_in(content, f"picture {link.file}", self._name, self._depth)
        kind = "mail" if link.part.endswith((".mht", ".mhtml")) else None
        return document_in(content, f"{self._name}, {link.part}", self._depth + 1, kind)

    def _place_of(self, link: Link, large: bool = True) -> str:
        return f"\x01{self._enclosed.setdefault((link, large), len(self._enclosed))}\x01"

    def _text(self, element: _Element) -> str:
        tag = _tag(element)
        if tag == "t":
            return element.text or ""
        if tag == "r":
            return self._run(element)
        if tag in _UNSHOWN or (tag in _GONE and is_on(element, _GONE[tag])):
            return ""
        if (special := self._special(tag, element)) is not None:
            return special
        label = self._label(element) if tag == "p" else ""
        inner = list(map(self._text, element))
        text = "".join(inner)
        self._labelled += len(label)
        if max(len(text), self._labelled) > limits.MAX_CHARACTERS:
            raise limits.past(self._name, limits.MAX_CHARACTERS, "characters")
        match tag:
            case "p":
                return label + text + "\n" * (not _is_joined(element))
            case "tc":  # a character that XML cannot hold, as content controls may wrap cells
                return text + "\0"
            case "tr":
                line = row(text.split("\0")[:-1], element.find(".//{*}tbl") is not None)
                return line and f"{line}\n"
            case "txbxContent":
                return f"\n{text}"
            case "AlternateContent":  # one thing, written for newer and for older programs
                return next((choice for choice in inner if choice.strip()), "")
            case "footnote" | "endnote" | "comment" if not text.strip():
                return ""
            case "footnote" | "endnote":
                return f"{self._mark(tag, element)} {text.lstrip()}"
            case "comment":
                return f"Comment: {text}"
        return text.replace("\0", "\t") if tag == "tbl" else text

    def _run(self, run: _Element) -> str:
        style = setting(next(run.iterancestors("{*}p"), None), "pPr/pStyle")
        look = self._styles.look(run.find("{*}rPr"), style)
        if look.gone:
            return ""
        text = "".join(map(self._text, run))
        if look.symbol and run.find("{*}t") is not None:
            text = text.translate(_SYMBOL)
        return superscript(text) if look.raised else text

    def _label(self, paragraph: _Element) -> str:
        if paragraph.find("{*}pPr") is None or _is_joined(paragraph):
            return ""
        mark, style = paragraph.find("{*}pPr/{*}rPr"), setting(paragraph, "pPr/pStyle")
        if self._styles.look(mark, style).gone:
            return ""
        older = next(paragraph.iterancestors("{*}Fallback"), None) is not None
        return "" if older else self._numbering.label(paragraph)

    def _special(self, tag: str, element: _Element) -> str | None:
        """The text of an element that holds none, but stands for some."""
        match tag:
            case "footnoteReference" | "endnoteReference":
                return f" {self._mark(tag.removesuffix('Reference'), element)}"
            case "checkBox":
                chosen = "checked" if setting(element, "checked") is not None else "default"
                return box(is_on(element, chosen))
            case "ddList":
                entries = [setting(entry) or "" for entry in element.iterfind("{*}listEntry")]
                by_place = {str(place): entry for place, entry in enumerate(entries)}
                return by_place.get(setting(element, "result") or "0", "")
            case "sym":
                return _symbol(setting(element, key="char") or "", setting(element, key="font"))
            case "textpath":  # WordArt and watermarks
                return element.get("string", "")
            case "relIds" if link := self._links.get(setting(element, key="dm") or ""):
                shapes = self._package.xml(link.part).iterfind(".//{*}p")  # SmartArt
                return "\n" + "".join("".join(shape.itertext()) + "\n" for shape in shapes)
            case "altChunk" if link := self._links.get(setting(element, key="id") or ""):
                # Another file, which Word pastes in when it opens this one.
                return self._place_of(link) + "\n"
            case "blip" | "imagedata":
                key = setting(element, key="embed") or setting(element, key="id")
                if (link := self._links.get(key or "")) and link.kind == "image":
                    return self._place_of(link, _is_large(element))
        return _SIGNS.get(tag)

    def _mark(self, kind: str, element: _Element) -> str:
        key = kind, setting(element, key="id")
        return f"[{self._notes.setdefault(key, len(self._notes) + 1)}]"


def _tag(element: _Element) -> str:
    return element.tag.rpartition("}")[2]


def _is_large(picture: _Element) -> bool:
    frame = next(picture.iterancestors("{*}inline", "{*}anchor", "{*}shape"), None)
    if frame is None or next(frame.iterancestors("{*}object"), None) is not None:
        return False  # an embedded file's icon, which is named as unread
    extent = " ".join(setting(frame, "extent", key) or "" for key in ("cx", "cy"))
    sides = [float(side) for side in re.findall(r"\d+", extent)]
    for size, unit in re.findall(r"\b(?:width|height):(\d+\.?\d*)(pt|in)", frame.get("style", "")):
        sides.append(float(size) * (12_700 if unit == "pt" else 914_400))
    return len(sides) != 2 or sides[0] * sides[1] >= _PICTURE


def _is_joined(paragraph: _Element) -> bool:
    """Whether a tracked change took away the paragraph's end."""
    return is_on(paragraph, "pPr/rPr/del") or is_on(paragraph, "pPr/rPr/moveFrom")


def _symbol(code: str, font: str | None) -> str:
    if font == "Wingdings" and code.upper() in _BOXES:
        return box(_BOXES[code.upper()])
    try:
        sign = bytes.fromhex(code).decode("utf-16-be").strip("\0\x01")
        return sign.translate(_SYMBOL) if font == "Symbol" else sign
    except ValueError:
        return "\ufffd"

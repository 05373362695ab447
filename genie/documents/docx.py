"""All the text of a Word document, as it reads with its tracked changes accepted.

python-docx passes over text boxes, notes, content controls and insertions. This walks every
element instead, and leaves out only what it knows not to be shown.
"""

from lxml.etree import QName, _Element

from genie.documents import limits
from genie.documents.document import Document
from genie.documents.markup import box, paragraphs, row
from genie.documents.numbering import Numbering, setting
from genie.documents.package import Link, Package
from genie.documents.reading import document_in
from genie.errors import DataError

_ORDER = ("header", "officeDocument", "footnotes", "endnotes", "footer", "comments")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = {"del", "moveFrom", "pPr", "rPr", "rt"}
# The setting by which an element is hidden, deleted, or a prompt that no one has filled in.
_GONE = {"r": "rPr/vanish", "tr": "trPr/del", "tc": "tcPr/cellDel", "sdt": "sdtPr/showingPlcHdr"}
_OFF = (None, "0", "false", "off")
_UNREAD = {"oleObject", "package", "chart"}
# Symbol fonts have letters of their own. These are the boxes of Wingdings.
_BOXES = {"F06F": False, "F071": False, "F0A8": False, "F078": True, "F0FD": True, "F0FE": True}


def read(data: bytes, name: str, depth: int) -> Document:
    package = Package(data, name)
    main = next((to for to in package.links("").values() if to.kind == "officeDocument"), None)
    if not main or QName(body := package.xml(main.part)).localname != "document":
        raise DataError(
            f"{name}: this is a zip or Office file, but no DOCX. Unpack it, or save it as PDF."
        )
    links = [main, *package.links(main.part).values()]
    parts = {link.kind: link.part for link in links}
    lists = (
        package.xml(parts[kind]) if kind in parts else None for kind in ("numbering", "styles")
    )
    reader = _Reader(package, Numbering(*lists), name, depth)
    texts = {
        link: reader.part(link.part, body if link is main else package.xml(link.part))
        for kind in _ORDER
        for link in links
        if link.kind == kind
    }
    if not texts[main].strip() and "image" in parts:
        raise DataError(
            f"{name}: this document holds pictures, and no text. Save it as PDF and run OCR on "
            "that, for example with OCRmyPDF."
        )
    # Sections often repeat one header.
    return Document(paragraphs(dict.fromkeys(texts.values())))


class _Reader:
    def __init__(self, package: Package, numbering: Numbering, name: str, depth: int) -> None:
        self._package, self._numbering, self._name, self._depth = package, numbering, name, depth
        self._links: dict[str, Link] = {}
        self._notes: dict[tuple[str, str | None], int] = {}
        self._labelled = 0  # characters of numbers, which the file's own size does not bound

    def part(self, part: str, root: _Element) -> str:
        self._links = self._package.links(part)
        for link in self._links.values():
            if link.kind in _UNREAD:
                limits.report_unread(self._name, f"embedded {link.part.rpartition('/')[2]}")
        return self._text(root)

    def _text(self, element: _Element) -> str:
        tag = _tag(element)
        if tag == "t":
            return element.text or ""
        if tag in _UNSHOWN or (tag in _GONE and _is_on(element, _GONE[tag])):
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

    def _label(self, paragraph: _Element) -> str:
        if paragraph.find("{*}pPr") is None or _is_joined(paragraph):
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
                return box(_is_on(element, chosen))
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
                content, name = self._package.content(link.part), f"{self._name}, {link.part}"
                kind = "mail" if link.part.endswith((".mht", ".mhtml")) else None
                return (
                    document_in(content, name, self._depth + 1, kind).text.replace("\f", "\n")
                    + "\n"
                )
        return _SIGNS.get(tag)

    def _mark(self, kind: str, element: _Element) -> str:
        key = kind, setting(element, key="id")
        return f"[{self._notes.setdefault(key, len(self._notes) + 1)}]"


def _tag(element: _Element) -> str:
    return element.tag.rpartition("}")[2]


def _is_on(element: _Element, path: str) -> bool:
    return setting(element, path) not in _OFF


def _is_joined(paragraph: _Element) -> bool:
    """Whether a tracked change took away the paragraph's end."""
    return _is_on(paragraph, "pPr/rPr/del") or _is_on(paragraph, "pPr/rPr/moveFrom")


def _symbol(code: str, font: str | None) -> str:
    if font == "Wingdings" and code.upper() in _BOXES:
        return box(_BOXES[code.upper()])
    try:
        return bytes.fromhex(code).decode("utf-16-be").strip("\0")
    except ValueError:
        return "\ufffd"

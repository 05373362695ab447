"""The zip of XML parts that an Office file is."""

import io
import posixpath
import zipfile
import zlib
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element

from genie.documents import limits
from genie.errors import DataError


class Link(NamedTuple):
    """From one part to another. kind: "header", "footnotes" and so on."""

    kind: str
    part: str

    @property
    def file(self) -> str:
        return posixpath.basename(self.part)


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self._name, self._unpacked = name, 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise self._damaged() from None
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist()}

    def links(self, part: str) -> dict[str, Link]:
        """A part's links within the file, by id. The part "" is the file itself."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing.lower() not in self._entries:
            return {}
        return {
            link.get("Id"): Link(
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self.xml(listing)
            if link.get("TargetMode") != "External"
        }

    def xml(self, part: str) -> _Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(self.content(part), parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise limits.too_deep(self._name, limits.MAX_XML_DEPTH) from None
            raise self._damaged() from None
        if root.getroottree().docinfo.doctype:  # the standard forbids it, and entities with it
            raise self._damaged()
        return root

    def content(self, part: str, counted: bool = True) -> bytes:
        """counted: towards the limit of all parts. A picture need only keep to it alone."""
        entry = self._entries.get(part.lower()) or self._entries.get(unquote(part).lower())
        # Only deflate, the standard's one method, can be stopped at the size that is declared.
        if not entry or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._damaged()
        self._unpacked += entry.file_size * counted
        if max(self._unpacked, entry.file_size) > limits.MAX_UNPACKED:
            raise limits.past(self._name, limits.MAX_UNPACKED, "bytes unpacked")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise self._damaged() from None

    def _damaged(self) -> DataError:
        return DataError(
            f"{self._name}: this is not a DOCX file, or it is damaged. Save it again from Word."
        )

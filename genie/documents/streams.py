"""PDFium unpacks a page of any size, and says nothing if it breaks off, so both are checked."""

import base64
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from genie.documents import limits
from genie.errors import DataError

DAMAGED = "this is not a PDF, or it is damaged. Download or save it again."
_STREAM = re.compile(rb">>\s*stream\r?\n")
_FLATE = re.compile(rb"/Filter\s*\[?\s*(/ASCII85Decode\s*)?/FlateDecode")
_NOT_TEXT = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_NO_PAGE = re.compile(rb"/Length1|/Subtype\s*/(XML|Type1C|CIDFontType0C|OpenType)|/Type\s*/XRef")
_OPERAND = re.compile(
    rb"\((?>(?:\\.|[^\\()]|\([^()]*\))*)\)|<[\s\da-fA-F]*>|/[^\s/()<>\[\]]*|%[^\r\n]*"
    rb"|(?<![a-z])[\d.+-]+|<<|>>|[\[\]]|true|false|null",
    re.DOTALL,
)
_OPERATOR = re.compile(
    rb"[bBfWT]\*|T[cdDfjJLmrswz]|[BE][TX]|B[DM]C|EMC|[DM]P|Do|d[01]|cm|cs|CS|gs|re|ri|rg|RG|sh|scn?"
    rb"|SCN?|[bBcdfFgGhijJkKlmMnqQsSvwWy'\"]"
)
_STEP = 1 << 14


def check_streams(data: bytes, name: str) -> list[str]:
    """Refuse a file that is too large or cut short, and give any lesser doubt as unread."""
    size, encrypted, doubts = 0, b"/Encrypt" in data, []
    for about, stream in _deflated(data):
        # Without its header and checksum, which some writers get wrong and no viewer minds.
        unpacker, checksum = zlib.decompressobj(-zlib.MAX_WBITS), 1
        with suppress(zlib.error):
            for at in range(2, len(stream), _STEP):
                unpacked = unpacker.decompress(stream[at : at + _STEP])
                size, checksum = size + len(unpacked), zlib.adler32(unpacked, checksum)
                if size > limits.MAX_UNPACKED_PDF:
                    raise limits.past(name, limits.MAX_UNPACKED_PDF, "bytes unpacked")
                if unpacker.eof and len(unpacker.unused_data) >= 4:
                    break
        flushed = stream.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")  # whole, with no mark of its end
        if encrypted or flushed or not stream.strip() or _NO_PAGE.search(about):
            continue
        if not unpacker.eof:
            raise DataError(f"{name}: {DAMAGED}")
        # Damage to the data changes both halves of the sum.
        stored, summed = unpacker.unused_data[:4], checksum.to_bytes(4)
        if (
            len(stored) == 4
            and any(stored)
            and stored[:2] != summed[:2]
            and stored[2:] != summed[2:]
        ):
            if _is_broken(zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream[2:])):
                raise DataError(f"{name}: {DAMAGED}")
            doubts = ["a page whose data fails its checksum, and may be incomplete"]
    return doubts


def _is_broken(content: bytes) -> bool:
    """Whether this draws text, but not in PDF's own operators."""
    words = _OPERAND.sub(b" ", content).split()
    if b"BT" not in words or b"BI" in words:  # no text, or the bytes of a picture
        return False
    return words.count(b"BT") != words.count(b"ET") or not all(map(_OPERATOR.fullmatch, words))


def _deflated(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each stream packed by Flate, after its dictionary. Pictures and attachments are left out."""
    end = 0
    while start := _STREAM.search(data, end):
        about = data[max(end, start.start() - 4096) : start.start()].rpartition(b" obj")[2]
        end = found if (found := data.find(b"endstream", start.end())) >= 0 else len(data)
        if (packed := _FLATE.search(about)) and not _NOT_TEXT.search(about):
            stream = data[start.end() : end]
            with suppress(ValueError):
                stream = base64.a85decode(stream.partition(b"~")[0]) if packed[1] else stream
            yield about, stream

"""An e-mail's headers, its body, and then its attachments."""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import errors, message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import count
from mimetypes import guess_extension
from pathlib import PurePath
from typing import Any, cast

from genie.documents import limits
from genie.documents.document import Document
from genie.documents.encoding import decode, legacy_codec
from genie.documents.html import shown
from genie.documents.reading import SUFFIXES, enclosed_in
from genie.errors import DataError

_HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject")
_BODIES = ("text/plain", "text/html")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_ENCODED_WORD = re.compile(r"=\?([\w-]+)(?=(\*[\w-]+)?\?[bq]\?)", re.IGNORECASE)
_LOGO_SIDE, _LOGO_PIXELS = 150, 150_000  # a picture in the body that is smaller holds no document
_MIME = re.compile("^content-(type|transfer-encoding):", re.IGNORECASE | re.MULTILINE)
_CUT = {
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
}


def read(data: bytes, name: str, depth: int) -> Document:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved by a text editor
        data = decode(data, name).encode()
    message = _parse(data.lstrip(), name, depth)
    return replace(_joined(_message(message, name, depth), name), date=_date(message))


def _date(message: Message) -> datetime.date | None:
    """The day where the sender was."""
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(str(message["Date"])).date()
    return None


def _joined(parts: Iterable[Document], name: str) -> Document:
    """With an empty line between them."""
    size, pieces = 0, list[str | Document]()
    for part in parts:
        text = part.text.rstrip("\r\n\f") if part.text.strip() else ""
        if not part.words:  # no offsets count into it
            text = re.sub(r"\r\n?", "\n", text).lstrip("\n")
        pieces += "\n\n" * bool(size and text), replace(part, text=text)
        size += len(text)
        if size > limits.MAX_CHARACTERS:
            raise limits.past(name, limits.MAX_CHARACTERS, "characters")
    return Document.joined(pieces)


def _parse(data: bytes, name: str, depth: int) -> Message:
    parts = count(1)

    class Part(Message):
        """Stops the parser as soon as it passes a limit."""

        level = depth

        def attach(self, payload: Any) -> None:
            payload.level = self.level + 1
            if payload.level > limits.MAX_ENCLOSED:
                raise limits.too_deep(name, limits.MAX_ENCLOSED)
            if next(parts) > limits.MAX_PARTS:
                raise limits.past(name, limits.MAX_PARTS, "parts")
            super().attach(payload)

        def get_content_maintype(self) -> str:
            """The parser would take a message in base64 for one with no headers."""
            kind = super().get_content_maintype()
            coding = str(self["Content-Transfer-Encoding"]).strip().lower()
            encoded = kind == "message" and coding in ("base64", "quoted-printable")
            return "application" if encoded else kind

        def set_raw(self, header: str, value: str) -> None:
            if len(value) > limits.MAX_HEADER:
                raise limits.past(name, limits.MAX_HEADER, "characters a header", "Shorten it.")
            super().set_raw(header, value)

    # The older policy, as the newer rewrites dates and addresses, and raises on odd ones.
    return message_from_bytes(data, Part)


def _message(message: Message, name: str, depth: int) -> Iterator[Document]:
    charset = next(filter(None, message.get_charsets()), None)
    headers = (
        f"{header}: {_header(value, name, charset)}"
        for header in _HEADERS
        for key, value in message.raw_items()
        if key.lower() == header.lower()
    )
    yield Document("\n".join(headers))
    yield from _content(message, name, depth)


def _header(value: str, name: str, charset: str | None) -> str:
    text = decode(value.encode("utf-8", "surrogateescape"), name, charset)
    # Python knows fewer labels than mail programs write, and takes some too narrowly.
    text = _ENCODED_WORD.sub(lambda word: f"=?{legacy_codec(word[1], name) or word[1]}", text)
    # Any header read as a subject is free text, with its encoded words decoded.
    return " ".join(policy.default.header_factory("subject", " ".join(text.split())).split())


def _content(part: Message, name: str, depth: int) -> Iterator[Document]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise DataError(f"{name}: this message is encrypted or sealed. Save a decrypted copy.")
    if not part.is_multipart():
        yield from _leaf(part, name, depth)
        return
    _check_whole(part, name)
    children = cast(list[Message], part.get_payload())
    if kind.startswith("message/"):
        for child in children:
            yield Document("Attached message:")
            yield from _message(child, name, depth + 1)
        return
    if kind == "multipart/alternative":
        # The body, written several ways. Mail programs show the last; the first may be a stub.
        ways = [c for c in children if c.is_multipart() or c.get_content_type() in _BODIES]
        bodies = (_joined(_content(way, name, depth + 1), name) for way in reversed(ways))
        unread: list[str] = []
        for body in bodies:
            unread += body.unread
            if body.text:
                yield body
                break
        yield Document("", unread=tuple(unread))
        children = [child for child in children if child not in ways]
    for child in children:
        yield from _content(child, name, depth + 1)


def _leaf(part: Message, name: str, depth: int) -> Iterator[Document]:
    kind, charset = part.get_content_type(), part.get_content_charset()
    data = cast(bytes, part.get_payload(decode=True))
    _check_whole(part, name)
    file, attached = _file_name(part, name), part.get_content_disposition() == "attachment"
    if kind in _BODIES and not file and not attached:
        yield Document(_body(part, decode(data, name, charset), name))
    elif kind in ("message/rfc822", "message/global"):
        yield Document("Attached message:")
        yield from _message(_parse(data.lstrip(), name, depth + 1), name, depth + 1)
    elif not _SIGNATURE.fullmatch(kind) and (attached or not _is_logo(part, data)):
        if not PurePath(file).suffix:
            file = (file or "unnamed") + (guess_extension(kind) or "")
        read = _attachment(part, data, file, name, depth)
        heading = "Attachment, not read" if read.unread and not read.text.strip() else "Attachment"
        yield Document.joined([f"{heading}: {file}\n", read])


def _body(part: Message, text: str, name: str) -> str:
    if part.get_content_type() == "text/html":
        return shown(text, name)
    if str(part.get_param("format")).lower() == "flowed":
        spaces = str(part.get_param("delsp")).lower() != "yes"
        return re.sub(r"(?<!^--) \r?\n(?![>\r\n])", " " * spaces, text, flags=re.MULTILINE)
    return text


def _file_name(part: Message, name: str) -> str:
    given = part.get_param("filename", header="content-disposition") or part.get_param("name", "")
    if isinstance(given, tuple):  # percent-encoded, with a charset of its own
        codec = legacy_codec(given[0] or "", name) or "utf-8"
        return given[2].encode("latin-1", "replace").decode(codec, "replace")
    return _header(given.strip(), name, part.get_content_charset())


def _is_logo(part: Message, data: bytes) -> bool:
    if part.get_content_maintype() != "image" or "Content-ID" not in part:
        return False
    from genie.documents.image import size_of

    try:
        width, height = size_of(data, "")
    except DataError:
        return len(data) < _LOGO_PIXELS / 10
    return min(width, height) < _LOGO_SIDE or width * height < _LOGO_PIXELS


def _attachment(part: Message, data: bytes, file: str, name: str, depth: int) -> Document:
    kind, suffix, label = (
        part.get_content_type(),
        PurePath(file).suffix.lower(),
        f"attachment {file}",
    )
    plain = suffix == ".txt" or suffix not in SUFFIXES
    if plain and kind.startswith("text/") and kind not in ("text/rtf", "text/html"):
        try:
            return Document(decode(data, label, part.get_content_charset()))
        except DataError as error:
            return Document("", unread=(str(error),))
    if suffix in SUFFIXES or kind.startswith("image/") or data.startswith(b"%PDF-"):
        return enclosed_in(data, label, name, depth)
    return Document("", unread=(label,))


def _check_whole(part: Message, name: str) -> None:
    defects = set(map(type, part.defects))
    # After a line that is no header, the remaining headers are taken for the body.
    spilt = errors.MissingHeaderBodySeparatorDefect in defects
    if defects & _CUT or (spilt and _MIME.search(str(part.get_payload()))):
        raise DataError(f"{name}: this message is cut short or damaged. Save it again.")

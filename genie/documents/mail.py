"""An e-mail's headers, its body, and then its attachments."""

import re
from collections.abc import Iterator
from email import errors, message_from_bytes, policy
from email.message import Message
from itertools import count
from mimetypes import guess_extension
from pathlib import PurePath
from typing import Any, cast

from genie.documents import limits
from genie.documents.document import Document
from genie.documents.encoding import decode
from genie.documents.html import shown
from genie.documents.markup import paragraphs
from genie.documents.reading import SUFFIXES, document_in
from genie.errors import DataError

_HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject")
_BODIES = ("text/plain", "text/html")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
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
    size, texts = 0, []
    for text in _message(_parse(data.lstrip(), name, depth), name, depth):
        # A message has no pages, so those of an attached PDF must not be counted as its own.
        texts.append(re.sub(r"\r\n?|\f", "\n", text))
        size += len(text)
        if size > limits.MAX_CHARACTERS:
            raise limits.past(name, limits.MAX_CHARACTERS, "characters")
    return Document(paragraphs(texts))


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

        def set_raw(self, header: str, value: str) -> None:
            if len(value) > limits.MAX_HEADER:
                raise limits.past(name, limits.MAX_HEADER, "characters a header", "Shorten it.")
            super().set_raw(header, value)

    # The older policy, as the newer rewrites dates and addresses, and raises on odd ones.
    return message_from_bytes(data, Part)


def _message(message: Message, name: str, depth: int) -> Iterator[str]:
    charset = next(filter(None, message.get_charsets()), None)
    yield "\n".join(
        f"{header}: {_header(value, name, charset)}"
        for header in _HEADERS
        for key, value in message.raw_items()
        if key.lower() == header.lower()
    )
    yield from _content(message, name, depth)


def _header(value: str, name: str, charset: str | None) -> str:
    text = decode(value.encode("utf-8", "surrogateescape"), name, charset)
    # Any header read as a subject is free text, with its encoded words decoded.
    return " ".join(policy.default.header_factory("subject", " ".join(text.split())).split())


def _content(part: Message, name: str, depth: int) -> Iterator[str]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise DataError(f"{name}: this message is encrypted or sealed. Save a decrypted copy.")
    if not part.is_multipart():
        yield _leaf(part, name, depth)
        return
    _check_whole(part, name)
    children = cast(list[Message], part.get_payload())
    if kind.startswith("message/"):
        for child in children:
            yield "Attached message:"
            yield from _message(child, name, depth + 1)
        return
    if kind == "multipart/alternative":
        # The body, written several ways. Mail programs show the last; the first may be a stub.
        ways = [c for c in children if c.is_multipart() or c.get_content_type() in _BODIES]
        texts = (paragraphs(_content(way, name, depth + 1)) for way in reversed(ways))
        yield next(filter(None, texts), "")
        children = [child for child in children if child not in ways]
    for child in children:
        yield from _content(child, name, depth + 1)


def _leaf(part: Message, name: str, depth: int) -> str:
    kind, charset = part.get_content_type(), part.get_content_charset()
    data = cast(bytes, part.get_payload(decode=True))
    _check_whole(part, name)
    file = _header(part.get_filename(""), name, charset)
    attached = part.get_content_disposition() == "attachment"
    if kind in _BODIES and not file and not attached:
        text = decode(data, name, charset)
        if kind == "text/html":
            return shown(text, name)
        if str(part.get_param("format")).lower() == "flowed":
            spaces = str(part.get_param("delsp")).lower() != "yes"
            return re.sub(r"(?<!^--) \r?\n(?![>\r\n])", " " * spaces, text, flags=re.MULTILINE)
        return text
    decoration = kind.startswith("image/") and "Content-ID" in part and not attached
    if decoration or _SIGNATURE.fullmatch(kind):
        return ""
    if not PurePath(file).suffix:
        file = (file or "unnamed") + (guess_extension(kind) or "")
    inner, suffix = f"{name}, attachment {file}", PurePath(file).suffix.lower()
    plain = suffix == ".txt" or suffix not in SUFFIXES
    if plain and kind.startswith("text/") and kind not in ("text/rtf", "text/html"):
        text = decode(data, inner, charset)
    elif suffix in SUFFIXES or data.startswith(b"%PDF-"):
        text = document_in(data, inner, depth + 1).text
    else:
        limits.report_unread(name, file)
        return f"Attachment, not read: {file}"
    return f"Attachment: {file}\n{text}"


def _check_whole(part: Message, name: str) -> None:
    defects = set(map(type, part.defects))
    # After a line that is no header, the remaining headers are taken for the body.
    spilt = errors.MissingHeaderBodySeparatorDefect in defects
    if defects & _CUT or (spilt and _MIME.search(str(part.get_payload()))):
        raise DataError(f"{name}: this message is cut short or damaged. Save it again.")

"""A plain file's bytes as text: Unicode exactly, and a code page only where it is clear which."""

import codecs
import json
import re

import webencodings

from genie.errors import DataError

SAVE_AS_UTF8 = "Save the file as UTF-8 (in Excel: CSV UTF-8)."
_CODE_PAGES = [*(f"cp{page}" for page in range(1250, 1258)), "cp932", "cp949", "gb18030"]
_WIDER = {"gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "big5": "big5hkscs"}
# How many times likelier than any other reading the best must be.
_LEAD = 1.25
# Every code page would garble such a letter.
_UTF8_LETTER = re.compile(
    rb"[A-Za-z][\xc3-\xc5][\x80-\xbf](?![\x80-\xff])|(?:[\xd0\xd1][\x80-\xbf]){4}"
)


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """The text of a file, without its byte order mark.

    declared: the encoding that a page or a message names. UTF-8 outranks it, as tools that
    convert a file leave the label behind.
    """
    legacy = legacy_codec(declared or "", name)
    codec = (data.isascii() and legacy) or json.detect_encoding(data)
    if b"\0" in data and codec == "utf-8":
        raise _binary(name)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        if codec.endswith(("-be", "-le")):  # with no byte order mark, only a zero byte spoke for it
            raise _binary(name) from None
        if codec != "utf-8" or _UTF8_LETTER.search(data):
            raise _damaged(error, name) from None
        try:
            text = data.decode(legacy or _code_page(data, name))
        except UnicodeDecodeError as other:
            raise _damaged(other, name) from None
    if "\0" in text:
        raise _binary(name)
    return text


def legacy_codec(label: str, name: str) -> str | None:
    """Python's codec for a label, as browsers take it: "gb2312" means all that came after it."""
    found = webencodings.lookup(label)
    if found and found.name == "replacement":  # browsers gave these up, but old mail has them
        try:
            return codecs.lookup(label).name
        except LookupError:
            raise DataError(f"{name}: Genie cannot decode {label}. {SAVE_AS_UTF8}") from None
    if not found or found.name.startswith(("utf", "x-user")):
        return None
    return _WIDER.get(found.codec_info.name, found.codec_info.name)


def _code_page(data: bytes, name: str) -> str:
    import chardet

    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=_CODE_PAGES
    )
    if best["encoding"] is None:
        raise _binary(name)
    words = sample.decode(best["encoding"], "replace").split()
    for rival in (one for one in others if one["confidence"] * _LEAD > best["confidence"]):
        rivals = sample.decode(str(rival["encoding"]), "replace").split()
        for one, other in zip(words, rivals, strict=False):
            if one != other:
                raise DataError(
                    f"{name}: this is not UTF-8, and its encoding is unclear: {one[:40]!r} "
                    f"could be {other[:40]!r}. {SAVE_AS_UTF8}"
                )
    return best["encoding"]


def _damaged(error: UnicodeDecodeError, name: str) -> DataError:
    line = error.object[: error.start].count(b"\n") + 1
    return DataError(
        f"{name}, line {line}: the file is damaged here, or mixes encodings. {SAVE_AS_UTF8}"
    )


def _binary(name: str) -> DataError:
    return DataError(f"{name}: this is binary data, not text. {SAVE_AS_UTF8}")

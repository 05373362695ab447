"""A plain file's bytes as text: Unicode exactly, and a code page only where it is clear which."""

import codecs
import re
from itertools import islice
from typing import NamedTuple

import regex

from genie.errors import DataError

SAVE_AS_UTF8 = "Save the file as UTF-8 (in Excel: CSV UTF-8)."
_BINARY = f"this is binary data, not text. {SAVE_AS_UTF8}"

# UTF-32 comes first, as its little-endian mark begins with that of UTF-16.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
# Each with how readily it is believed: the rare ones win only on strong evidence.
_CODE_PAGES = {
    **dict.fromkeys(("cp1250", "cp1251", "cp1252"), 1.0),
    **dict.fromkeys(("cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"), 0.7),
    **dict.fromkeys(("cp932", "cp949", "gb18030", "big5hkscs"), 0.7),
    **dict.fromkeys(("iso8859-2", "koi8-r", "cp850", "mac-roman"), 0.6),
}
# What browsers take these labels for.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_LEAD = 1.35  # the best reading needs this many times the score of the next
_VETO = 3  # and no reading may have this many times its score
_SAMPLES, _CONTEXT = 2000, 40

# It ends on a space or a sign, and so never within a character of several bytes.
_STRETCH = re.compile(rb"[\x80-\xff].{0,%d}[^\x00-\x2f]{0,500}" % _CONTEXT, re.DOTALL)
_UTF8_LETTER = re.compile(rb"[A-Za-z][\xc3-\xc5][\x80-\xbf](?![\x80-\xff])|\xe2\x80[\x90-\xa6]")
# Quotes, dashes, € and the like, which Windows code pages share, and the £ or ¥ of a price.
_SIGNS = re.compile(
    rb"[\x80\x85\x91-\x97\x99\xa0\xa7\xa9\xab\xae\xb0\xb1\xb5\xb7\xbb]|[\xa3\xa5] ?\d"
)
# What the wrong code page makes of words: "Wa³êsa", "Mьller", "CafÈ".
_DEBRIS = regex.compile(
    r"""[[\p{C}\ufffd\u2500-\u259f]--[\x00-\x7f\xad\u200e\u200f]]
    | (?<=\p{Latin}) [^\p{L}\x00-\x7f\xa0\xad’´–—…·] (?=\p{Latin})
    | [£¥¹³¼¾¦¶¬¯¸˛˝ˇ˘˙] (?=\p{Latin}) | (?<=\p{Latin}) [£¥¿¡¼¾¦¬¯¸˛˝ˇ˘˙±] (?!\ ?\d)
    | (?<=\p{Latin}) [\p{Cyrillic}\p{Greek}\p{Hebrew}\p{Arabic}\p{Thai}]
    | [\p{Cyrillic}\p{Greek}\p{Hebrew}\p{Arabic}\p{Thai}] (?=\p{Latin})
    | (?<=\p{Ll}) [\p{Lu}--A-Z] | \b[ŁЈ] (?=\d) | [\p{Latin}--\p{ASCII}]{5}""",
    regex.VERBOSE | regex.V1,
)


class _Reading(NamedTuple):
    """A sample in one code page. The greater reading is the likelier."""

    cleanness: int
    score: float
    codec: str
    text: str


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """The text of a file, without its byte order mark.

    declared: the encoding that a page or a message names. Unicode outranks it, as tools that
    convert a file leave the label behind.
    """
    marked = next((codec for marks, codec in _MARKS.items() if data.startswith(marks)), None)
    label = _codec(declared)
    # These are written in ASCII, and so would pass for UTF-8.
    escaped = label if data.isascii() and label.startswith(("iso2022", "utf-7", "hz")) else None
    codec = marked or escaped or (_wide(data) if b"\0" in data else "utf-8")
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        if codec != "utf-8":
            raise _damaged(error, codec, name) from None
        codec = label or _code_page(data, name)
        try:
            text = data.decode(codec)
        except UnicodeDecodeError as other:
            raise _damaged(other, codec, name) from None
    if "\0" in text:
        raise DataError(f"{name}: {_BINARY}")
    return text


def _codec(label: str | None) -> str:
    """The codec that a label means, or "" if it says nothing about bytes that are not Unicode."""
    try:
        codec = codecs.lookup(label or "").name
        b"a".decode(codec, "replace")  # some codecs are not for text
    except (LookupError, ValueError):
        return ""
    return "" if re.match("ascii|utf-(8|16|32)", codec) else _SUPERSETS.get(codec, codec)


def _wide(data: bytes) -> str:
    """UTF-16 that has no mark shows itself in Latin text, where every other byte is zero."""
    for codec, high, low in ("utf-16-le", 1, 0), ("utf-16-be", 0, 1):
        if data[high::2].count(0) > len(data) / 4 and data[low::2].count(0) < len(data) / 40:
            return codec
    return "latin-1"  # which reads anything, and leaves the zeros to be refused


def _damaged(error: UnicodeDecodeError, codec: str, name: str) -> DataError:
    line = error.object[: error.start].decode(codec, "replace").count("\n") + 1
    return DataError(
        f"{name}, line {line}: the file is damaged here, or mixes encodings. {SAVE_AS_UTF8}"
    )


def _code_page(data: bytes, name: str) -> str:
    """The encoding whose reading of the data is clearly the likeliest."""
    import chardet

    sample = _sample(data)
    loose = sample.decode("utf-8", "replace")
    broken = loose.count("\ufffd")
    if _UTF8_LETTER.search(sample) or sum(not c.isascii() for c in loose) > 2 * broken:
        return "utf-8"  # in part: any code page would garble the rest
    western = sample.decode("cp1252", "replace")
    if _SIGNS.sub(b"", sample).isascii() and not _DEBRIS.search(western):
        return "cp1252"  # signs say nothing of a language, so the detector would only guess

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=_CODE_PAGES
    )
    readings: dict[str, _Reading] = {}
    for guess in guesses:
        if (codec := guess["encoding"]) in _CODE_PAGES:
            text = sample.decode(codec, "replace")
            score = guess["confidence"] * _CODE_PAGES[codec]
            reading = _Reading(-len(_DEBRIS.findall(text)), score, codec, text)
            readings[text] = max(reading, readings.get(text, reading))
    if not readings:
        raise DataError(f"{name}: {_BINARY}")
    best, *others = sorted(readings.values(), reverse=True)
    for rival in others:
        # A text may hold debris of its own, so a far higher score counts in spite of it.
        needed = best.score / _LEAD if rival.cleanness == best.cleanness else best.score * _VETO
        if rival.score >= needed:
            pairs = zip(best.text.split(), rival.text.split(), strict=False)
            one, other = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            raise DataError(
                f"{name}: this is not UTF-8, and its encoding is unclear: {one[:40]!r} "
                f"({best.codec}) could be {other[:40]!r} ({rival.codec}). {SAVE_AS_UTF8}"
            )
    return best.codec


def _sample(data: bytes) -> bytes:
    """The stretches around bytes that are not ASCII, wherever in the file they are."""
    pieces, end = [], 0
    for found in islice(_STRETCH.finditer(data), _SAMPLES):
        pieces.append(data[max(end, found.start() - _CONTEXT) : found.end()])
        end = found.end()
    return b"".join(pieces)

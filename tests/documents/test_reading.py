"""Plain text in its encodings, and telling formats apart."""

import io
import subprocess
import sys

import pytest

from genie import DataError
from genie.documents.encoding import decode
from genie.documents.reading import SUFFIXES, read_document, read_stream

POLISH = "Faktura dla Spółdzielni Mieszkaniowej w Łodzi, płatność gotówką.\r\n"
RUSSIAN = "Счёт № 5 от компании «Ромашка» на 1200 рублей.\r\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", [POLISH, "Ã©", "🧾", "請求書", ""])
def test_unicode_is_read_exactly(text, codec):
    assert decode(text.encode(codec), "a.txt") == text


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Total: £12.50", "cp1252"),
        ("He said “pay 9 € now” – it’s due", "cp1252"),
        ("Invoice from Müller GmbH, Straße 5", "cp1252"),
        ("La société a reçu votre chèque à Paris.", "cp1252"),
        ("plain words\n" * 30_000 + "La société a reçu votre chèque à Paris.", "cp1252"),
        (POLISH, "cp1250"),
        ("Příliš vysoká částka, děkujeme.", "cp1250"),
        ("Please pay Mr Wałęsa by the end of March.", "cp1250"),
        (RUSSIAN, "cp1251"),
        (POLISH, "utf-16-le"),
        (POLISH, "utf-16-be"),
        ("\ufeff" + RUSSIAN, "utf-16-be"),
    ],
    ids=lambda value: value[-12:],
)
def test_other_encodings(text, codec):
    assert decode(text.encode(codec), "a.txt") == text.removeprefix("\ufeff")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("naïve résumé".encode("cp1252"), "encoding is unclear: .*'naïve'.*Save the file as UTF-8"),
        ("Müller\n".encode() + "Müller".encode("cp1252"), "line 2: .*mixes encodings"),
        (RUSSIAN.encode()[:-6], "line 1: the file is damaged"),
        ("one\ntwo".encode("utf-16")[:-1], "line 2: the file is damaged"),
        (b"\xef\xbb\xbfCaf\xe9", "damaged"),
        (bytes(range(256)), "binary data"),
    ],
)
def test_doubtful_bytes_are_refused(data, message):
    with pytest.raises(DataError, match=message):
        decode(data, "a.txt")


def test_a_label_settles_a_code_page_but_yields_to_unicode():
    assert decode(b"na\xefve \x80", "a", "ISO-8859-1") == "naïve €"
    assert decode("naïve".encode(), "a", "ISO-8859-1") == "naïve"
    assert decode("請求書".encode("iso2022_jp"), "a", "ISO-2022-JP") == "請求書"
    for label in "no-such", "base64", "utf-8":
        assert decode(RUSSIAN.encode("cp1251"), "a", label) == RUSSIAN


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.MD", b"# Bill\r\n| a | b |", "# Bill\r\n| a | b |"),
        ("a.txt", b"<html><p>x", "<html><p>x"),
        ("standard input", b"<!DOCTYPE html><p>a &amp; b", "a & b"),
        ("standard input", "<html><p>é".encode("utf-16"), "é"),
        ("standard input", b"Subject: =?utf-8?q?a?=\nMessage-ID: 1\n\nb", "Subject: a\n\nb"),
        ("standard input", b"From: Ann\nTotal: 9\n\nb", "From: Ann\nTotal: 9\n\nb"),
    ],
)
def test_the_format_comes_from_the_name_or_else_the_content(name, content, text):
    assert read_stream(io.BytesIO(content), name).text == text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.DOC", b"x", "does not read .DOC files. Save it as DOCX"),
        ("a.heic", b"x", "Save it as JPEG"),
        ("a", b"\x89PNG\r\n", "not a picture, or it is damaged"),
        ("a.txt", b"{\\rtf1 x}", "an RTF file"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "old Office file"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", b"words", "not a DOCX file"),
        ("a.pdf", b"", "not a PDF"),
        ("a.pdf", b"%PDF-1.7\n", "damaged"),
        ("a.html", b"x" * 101, "limit of 100 bytes"),
    ],
)
def test_other_files_are_refused_with_the_remedy(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr("genie.documents.limits.MAX_BYTES", 100)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"{name}: .*{message}"):
        read_document(tmp_path / name)


def test_a_fault_in_a_reader_is_that_file_s_error_alone(monkeypatch):
    monkeypatch.setattr("genie.documents.html.shown", lambda *_: [][0])
    with pytest.raises(DataError, match=r"odd.html: cannot read it \(IndexError"):
        read_stream(io.BytesIO(b"<p>odd"), "odd.html")


def test_plain_text_loads_no_reader():
    assert {".txt", ".md", ".pdf", ".docx", ".html", ".eml"} <= set(SUFFIXES)
    code = (
        "import sys; from genie.documents.reading import read_stream;"
        "print(read_stream(sys.stdin.buffer, 'a').text,"
        "*{'lxml', 'pypdfium2', 'chardet', 'PIL', 'rapidocr'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], input=b"words").strip() == b"words"

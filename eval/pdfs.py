"""F1 on PDFs beside F1 on their supplied text, and the time to refuse a file past each limit."""

import argparse
import io
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium
from tabulate import tabulate

import genie
from genie.data import read_rows
from genie.documents import limits
from genie.documents.reading import read_document
from genie.metrics import f1_score
from genie.rows import fingerprint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    scores = commands.add_parser("scores")
    scores.add_argument("model", type=Path)
    scores.add_argument("pdfs", type=Path, help="a folder of PDFs, each named by its row's id")
    scores.add_argument("data", type=Path, nargs="+")
    commands.add_parser("limits")
    args = parser.parse_args()
    print(_scores(args.model, args.pdfs, args.data) if args.command == "scores" else _refusals())


def _scores(model: Path, pdfs: Path, data: list[Path]) -> str:
    rows = [row for path in data for row in read_rows(path) if (pdfs / str(row.id)).is_file()]
    extractor = genie.Extractor.load(model)
    sources = [row.text for row in rows], [pdfs / str(row.id) for row in rows]
    answers = [[result.fields for result in extractor.read_many(texts)] for texts in sources]
    for row, text, pdf in zip(rows, *answers, strict=True):
        for name in text:
            if text[name] != pdf[name]:
                print(f"{row.id}, {name}: {text[name]} from the text, {pdf[name]} from the PDF")
    seen = [n for n, row in enumerate(rows) if fingerprint(row.text) in extractor.trained_on]
    every = list(range(len(rows)))
    groups = {"all": every, "trained on": seen, "others": [n for n in every if n not in seen]}
    lines = []
    for group, chosen in groups.items():
        gold = [rows[n] for n in chosen]
        f1s = [f1_score(gold, [fields[n] for n in chosen], match="upper") for fields in answers]
        lines.append((group, len(gold), *(f1s if gold else ())))
    return tabulate(lines, ("Rows", "Count", "F1, supplied text", "F1, PDF"), "github", ".1f")


def _refusals() -> str:
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in _oversized():
            path = Path(folder, name)
            path.write_bytes(content)
            started = time.monotonic()
            try:
                read_document(path)
                outcome = "NOT REFUSED"
            except genie.DataError as error:
                outcome = str(error).removeprefix(f"{path}: ")
            lines.append((name, len(content), time.monotonic() - started, outcome))
            path.unlink()
    return tabulate(lines, ("File", "Bytes", "Seconds", "Message"), "github", ".2f")


def _oversized() -> Iterator[tuple[str, bytes]]:
    yield "bytes.pdf", b"%PDF-1.7\n".ljust(limits.MAX_BYTES + 1)
    yield "characters.txt", b"word " * limits.MAX_CHARACTERS
    document, saved = pdfium.PdfDocument.new(), io.BytesIO()
    for _ in range(limits.MAX_PAGES + 1):
        document.new_page(595, 842).close()
    document.save(saved)
    yield "pages.pdf", saved.getvalue()
    stream = zlib.compress(b"q Q\n" * (limits.MAX_UNPACKED_PDF // 3), 1)
    yield "unpacked.pdf", b"%PDF-1.7\n1 0 obj <</Filter /FlateDecode>> stream\n" + stream
    yield "unpacked.docx", _docx(b"<p/>" * (limits.MAX_UNPACKED // 3))
    yield "nesting.docx", _docx(b"<sdt>" * 100_000 + b"</sdt>" * 100_000)
    yield "nesting.html", b"<div>" * 1_000_000
    part = b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n"
    yield "nesting.eml", b"".join(part % (n, n) for n in range(100_000))
    yield "parts.eml", part % (0, 0) + b"\nword\n--b0\n" * 100_000
    yield "header.eml", b"To: " + b"a@example.com, " * 1_000_000


def _docx(body: bytes) -> bytes:
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        link = '<Relationship Id="1" Type="officeDocument" Target="document.xml"/>'
        file.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        file.writestr("document.xml", b"<document>" + body + b"</document>")
    return saved.getvalue()


if __name__ == "__main__":
    main()

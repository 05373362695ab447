"""Reading files: F1 beside their supplied text, speed, memory, and the time to refuse one."""

import argparse
import io
import resource
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median, quantiles

import pypdfium2 as pdfium
from PIL import Image, ImageDraw
from tabulate import tabulate

import genie
from genie.data import read_rows
from genie.documents import limits, on_ocr_page, read_document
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
    commands.add_parser("pages").add_argument("pdfs", type=Path, nargs="+")
    commands.add_parser("ocr").add_argument("images", type=Path, nargs="+")
    commands.add_parser("memory").add_argument("--pages", type=int, default=100)
    options = vars(parser.parse_args())
    reports: dict[str, Callable[..., str]] = {
        "scores": _scores,
        "limits": _refusals,
        "pages": _page_times,
        "ocr": _ocr_times,
        "memory": _memory,
    }
    print(reports[options.pop("command")](**options))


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


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _page_times(pdfs: list[Path]) -> str:
    """Files that need OCR are left out, and so is the first, which loads the libraries."""
    times, scanned = [], set()
    with on_ocr_page(lambda name, *_: scanned.add(name)):
        for path in pdfs:
            seconds = _cpu_seconds(partial(read_document, path))
            pages = len(read_document(path).pages)
            if path != pdfs[0] and str(path) not in scanned:
                times += [1000 * seconds / pages] * pages
    line = len(times), len(scanned), fmean(times), median(times), quantiles(times, n=20)[-1]
    headers = "Pages", "Files with OCR", "Mean, ms of CPU", "Median", "95th percentile"
    return tabulate([line], headers, "github", ".1f")


def _ocr_times(images: list[Path]) -> str:
    """The first picture only warms both up. With one thread each, CPU time is their work."""
    read_document(images[0])  # first, as it turns ONNX Runtime's telemetry off
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1}
    direct = RapidOCR(params={"Global.log_level": "critical", **threads})
    direct(images[0])
    lines = [
        (path.name, *(_cpu_seconds(partial(read, path)) for read in (read_document, direct)))
        for path in images[1:]
    ]
    return tabulate(lines, ("Picture", "Genie, s of CPU", "RapidOCR"), "github", ".2f")


def _memory(pages: int) -> str:
    """A scan of A4 at 300 dpi, with a line in two opposite corners of each page."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scan.pdf")
        for number in range(pages):
            image = Image.new("L", (2480, 3508), 250)
            ImageDraw.Draw(image).text((300, 400), f"Sheet {number} of the scan", 0, font_size=50)
            ImageDraw.Draw(image).text((2000, 3200), "Brixa Ltd", 0, font_size=50)
            image.save(path, resolution=300, append=number > 0)
        seconds = _cpu_seconds(partial(read_document, path))
        read = read_document(path).text.count("of the scan")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return tabulate([(read, seconds, peak)], ("Pages read", "s of CPU", "Peak MB"), "github", ".0f")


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
    Image.new("1", (9_000, 9_000)).save(saved := io.BytesIO(), "PNG")
    yield "pixels.png", saved.getvalue()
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

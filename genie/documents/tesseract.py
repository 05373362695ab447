"""Tesseract, where it is installed, for the scripts that RapidOCR lacks."""

import csv
import io
import os
import shutil
import subprocess
from collections.abc import Sequence

from PIL import Image, ImageOps

from genie.documents.lines import Line, Span

# Tesseract's names for the languages of each script.
_SCRIPTS = (
    *("rus ukr bul bel srp mkd kaz kir mon tgk", "ell", "kor", "ara fas urd", "heb", "vie"),
    *("hin mar nep", "tha", "ben", "tam", "tel", "kan", "mal", "guj", "pan", "sin", "kat", "hye"),
    *("amh", "khm", "lao", "mya"),
)
_BORDER = 16  # pixels
_PATIENCE = 600  # seconds


def installed_scripts() -> list[str]:
    """For each script that Tesseract has here, its languages as `read_lines` takes them."""
    listed = _run(["--list-langs"]).split() if shutil.which("tesseract") else []
    scripts = ([name for name in script.split() if name in listed] for script in _SCRIPTS)
    return ["+".join(names + ["eng"] * ("eng" in listed)) for names in scripts if names]


def read_lines(strips: Sequence[Image.Image], languages: str) -> list[Line]:
    """One call reads them all, as the pages of a TIFF."""
    if not strips:
        return []
    greys = [strip.convert("L") for strip in strips]
    first, *others = (ImageOps.expand(grey, _BORDER, grey.tobytes()[0]) for grey in greys)
    first.save(saved := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    options = ["-l", languages, "--psm", "7", "--dpi", "300", "-c", "tessedit_create_tsv=1"]
    table = _run(["stdin", "stdout", *options], saved.getvalue())
    spans: list[list[Span]] = [[] for _ in strips]
    for word in csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE):
        if text := (word["text"] or "").strip():
            index, left = int(word["page_num"]) - 1, int(word["left"]) - _BORDER
            start, end = (x / strips[index].width for x in (left, left + int(word["width"])))
            spans[index].append(Span(text, start, end, float(word["conf"]) / 100))
    return [Line(line) for line in spans]


def _run(arguments: list[str], given: bytes = b"") -> str:
    """A Tesseract that fails has read nothing, which the caller reports."""
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # more threads only slow it
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=given,
            capture_output=True,
            env=environment,
            timeout=_PATIENCE,
            check=True,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return ""

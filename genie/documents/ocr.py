"""The words in a picture: its lines are found, turned upright, read, and checked."""

import re
import threading
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from genie.documents import rapid, tesseract
from genie.documents.layout import Word
from genie.documents.lines import HEIGHT, Line

ILLEGIBLE = (
    "OCR cannot read it. If it is blurred, scan it again. For Cyrillic, Greek, Korean, Arabic or "
    "another script, install Tesseract with its language, for example `apt install tesseract-ocr "
    "tesseract-ocr-rus`."
)

# A page takes every core and up to a gigabyte, so threads take turns.
_ONE_PAGE = threading.Lock()
_SAMPLE = 3  # lines that tell which way up a page is, and its script
_SURE, _LEGIBLE, _NOISE = 0.85, 0.65, 0.3  # confidences
_PADDING = 0.08  # of a found line's height, above its letters and again below
_WORD = 0.5  # heights of ink, in three or four letters
_VIETNAMESE = re.compile("[ơưƠƯ]")  # RapidOCR has these, but not the letters with two accents


class Recognised(NamedTuple):
    """missed: how many lines hold words that were not read. legible: whether most were."""

    words: list[Word]
    missed: int = 0
    legible: bool = True

    def unread(self, place: str) -> list[str]:
        if not self.legible:
            return [f"{place}: {ILLEGIBLE}"]
        lines = f"{self.missed} line{'s' * (self.missed > 1)}"
        return [f"{place}: {lines} that OCR could not read"] * bool(self.missed)


def recognise(image: Image.Image) -> Recognised:
    """image: in RGB. The corners of the words are in its pixels."""
    darkest, lightest = image.convert("L").getextrema()
    if darkest == lightest:
        return Recognised([])
    with _ONE_PAGE:
        quads = _along_lines(rapid.find_lines(image))
        if not len(quads):
            return Recognised([])
        quads, lines = _read(image, quads)
    ink = sum(line.ink for line in lines)
    if sum(map(_is_missed, lines)) and (scripts := tesseract.installed_scripts()):
        quads, lines = _read_other_script(image, quads, lines, scripts)
    missed = [line for line in lines if _is_missed(line)]
    lost = sum(line.ink for line in missed)
    if lost > max(0.4 * ink, 4 * _WORD):
        return Recognised([], len(missed), legible=False)
    # The shapes in a photograph pass for lone letters.
    if not any(line.confidence > _LEGIBLE and len(line.text) > 1 for line in lines):
        return Recognised([], len(missed))
    kept = (pair for pair in zip(quads, lines, strict=True) if pair[1].confidence > _NOISE)
    return Recognised([word for pair in kept for word in _words(*pair)], len(missed))


def _along_lines(quads: NDArray[np.float64]) -> NDArray[np.float64]:
    """Corners in the order in which the first two run along the line."""
    widths, heights = _sides(quads)
    sideways = heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum()
    # A short word or a lone digit runs the way of the page, whatever its shape.
    turned = widths < 3 * heights if sideways else heights > 3 * widths
    return np.where(turned[:, None, None], np.roll(quads, -1, 1), quads)


def _sides(quads: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    widths, heights = np.linalg.norm(quads[..., [1, 3], :] - quads[..., :1, :], axis=-1).T
    return widths.clip(1), heights.clip(1)


def _strip(image: Image.Image, quad: NDArray[np.float64]) -> Image.Image:
    width, height = _sides(quad)
    size, corners = (round(float(width)), round(float(height))), quad[[0, 3, 2, 1]].ravel().tolist()
    cut = image.transform(
        size, Image.Transform.QUAD, corners, Image.Resampling.BILINEAR, fillcolor="white"
    )
    return cut.resize((max(4, round(HEIGHT * size[0] / size[1])), HEIGHT))


def _flipped(quads: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.roll(quads, 2, -2)


def _read(image: Image.Image, quads: NDArray[np.float64]) -> tuple[NDArray[np.float64], list[Line]]:
    """The page's longest lines say which way up it is. Lines across it are asked one by one."""

    def quality(lines: Sequence[Line]) -> float:
        return fmean(line.confidence * (1 - line.missed / (line.ink or 1)) for line in lines)

    def better_way(chosen: list[int]) -> bool:
        strips = [_strip(image, quads[n]) for n in chosen]
        other = read = list(map(rapid.read_line, strips))
        # Neither sign is enough alone: the model reads some lines well upside down.
        doubt = rapid.upside_down(strips) - 0.5
        if quality(read) < _SURE or doubt > -0.25:
            other = [rapid.read_line(_strip(image, _flipped(quads[n]))) for n in chosen]
        flip = other is not read and quality(other) - quality(read) + doubt / 2 > 0.02
        lines.update(zip(chosen, other if flip else read, strict=True))
        return flip

    lines: dict[int, Line] = {}
    steps = abs(quads[:, 1] - quads[:, 0])
    level = steps[:, 0] > steps[:, 1]
    body = level == (steps[:, 0].sum() > steps[:, 1].sum())
    widths, heights = _sides(quads)
    flips = body & better_way(
        [n for n in np.argsort(-widths / heights) if body[n]][:_SAMPLE] or [0]
    )
    for n in np.flatnonzero(~body).tolist():
        flips[n] = better_way([n])
    upright = np.where(flips[:, None, None], _flipped(quads), quads)
    return upright, [
        lines.get(n) or rapid.read_line(_strip(image, quad)) for n, quad in enumerate(upright)
    ]


def _is_missed(line: Line) -> bool:
    """Whether a line has words that gave no letters, or only guesses."""
    skipped = line.missed > max(0.2 * line.ink, _WORD) or line.missed > 2 * _WORD
    guessed = line.confidence < _NOISE or bool(_VIETNAMESE.search(line.text))
    return line.ink > _WORD and (skipped or guessed)


def _read_other_script(
    image: Image.Image, quads: NDArray[np.float64], lines: list[Line], scripts: list[str]
) -> tuple[NDArray[np.float64], list[Line]]:
    """Try each script on the worst lines, both ways up, and take the best if it reads them."""
    missed = [n for n, line in enumerate(lines) if _is_missed(line)]
    worst = quads[sorted(missed, key=lambda n: -lines[n].ink)[:_SAMPLE]]
    sample = [_strip(image, quad) for quad in (*worst, *_flipped(worst))]
    trials = []
    for languages in scripts:
        read = tesseract.read_lines(sample, languages)
        for flip, part in enumerate((read[: len(worst)], read[len(worst) :])):
            sure = median(line.confidence * _is_foreign(line) for line in part)
            trials.append((sure, languages, flip))
    sure, languages, flip = max(trials, key=lambda trial: trial[0])
    if sure < _LEGIBLE:
        return quads, lines
    # Tesseract finds its own script in Latin words too, so a Latin page keeps its other lines.
    if sum(lines[n].ink for n in missed) < sum(line.ink for line in lines) / 4:
        if flip:
            return quads, lines
        doubted, least = missed, _SURE
    else:
        if flip:
            quads = _flipped(quads)
            with _ONE_PAGE:
                lines = [rapid.read_line(_strip(image, quad)) for quad in quads]
        doubted, least = [n for n, line in enumerate(lines) if not _is_latin(line)], _LEGIBLE
    others = tesseract.read_lines([_strip(image, quads[n]) for n in doubted], languages)
    better = {
        n: other
        for n, other in zip(doubted, others, strict=True)
        if _is_foreign(other) and other.confidence > least
    }
    return quads, [better.get(n, line) for n, line in enumerate(lines)]


def _is_latin(line: Line) -> bool:
    """Whether a line was read whole, and has letters that pass for no Cyrillic or Greek ones."""
    whole = line.missed < 0.1 and min((span.confidence for span in line.spans), default=0) > _SURE
    return (
        whole and bool(re.search("[DFGJLQRSUVWdfgijlqstvwz]", line.text)) and not _is_missed(line)
    )


def _is_foreign(line: Line) -> bool:
    return any(sign.isalpha() and not sign.isascii() for sign in line.text)


def _words(quad: NDArray[np.float64], line: Line) -> Iterator[Word]:
    quad = quad + _PADDING * (quad[::-1] - quad)
    for text, start, end, confidence in line.spans:
        top = quad[0] + np.outer((start, end), quad[1] - quad[0])
        bottom = quad[3] + np.outer((end, start), quad[2] - quad[3])
        yield Word(text, [*top.tolist(), *bottom.tolist()], round(confidence, 4))

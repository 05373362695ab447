"""RapidOCR, on the models in its wheel: Latin scripts, Chinese and Japanese."""

import os
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageOps

from genie.documents.lines import HEIGHT, Line, Span
from genie.errors import ModelError

_DETECTED_PIXELS = 2_000_000  # lines are found in a smaller copy, and read from the original
_LEAST_SIDE, _BORDER = 736, 32  # pixels
_FAINT = 12  # levels of 255 from the paper, which are no print
_REACH = 0.36  # heights from a letter's middle to its edge
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef—…]")


@cache
def _engine() -> Any:
    # ONNX Runtime reports its use to Microsoft unless this is set before it starts.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import joblib
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    # Left alone, it counts the machine's cores, and not those that this process was given.
    given = os.environ.get("OMP_NUM_THREADS", "")
    threads = int(given) if given.isdecimal() else joblib.cpu_count(only_physical_cores=True)
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "Det.model_path": _model("_det_small"),
            "Det.limit_side_len": 32,
            "Det.max_candidates": 10_000,
            "Cls.model_path": _model("_cls_mobile"),
            "Rec.model_path": _model("_rec_small"),
            "Rec.rec_batch_num": 1,  # padding costs time, and would change a line's reading
        }
    )


def _model(kind: str) -> str:
    """Naming a model's file keeps RapidOCR from ever downloading one."""
    models = (files("rapidocr") / "models").iterdir()
    carried = sorted(str(model) for model in models if model.name.endswith(f"{kind}.onnx"))
    if not carried:
        raise ModelError("RapidOCR's models are missing. Install it again: pip install rapidocr")
    return carried[-1]


def find_lines(image: Image.Image) -> NDArray[np.float64]:
    """Each line's corners, (lines, 4, 2), clockwise from the top left as the picture lies."""
    most = (_DETECTED_PIXELS / (image.width * image.height)) ** 0.5
    scale = min(most, max(1, min(2, _LEAST_SIDE / min(image.size))), 16_000 / max(image.size))
    quads = _found_at(image, scale)
    # The model can miss a lone line at one size, and see it at another.
    return quads if len(quads) else _found_at(image, 0.6 * scale)


def _found_at(image: Image.Image, scale: float) -> NDArray[np.float64]:
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    smaller = image.resize(size, Image.Resampling.BILINEAR)
    paper = tuple(np.median(np.asarray(smaller)[::8, ::8], (0, 1)).astype(int).tolist())
    # Empty margins only cost time.
    contrast = ImageChops.difference(smaller, Image.new("RGB", size, paper))
    if not (printed := contrast.point(lambda level: level * (level > _FAINT)).getbbox()):
        return np.zeros((0, 4, 2))
    framed = ImageOps.expand(smaller.crop(printed), _BORDER, paper)
    found = _engine()(framed, use_cls=False, use_rec=False)
    if found.boxes is None:
        return np.zeros((0, 4, 2))
    return (found.boxes - _BORDER + printed[:2]) * np.divide(image.size, size)


def upside_down(strips: Sequence[Image.Image]) -> float:
    """The chance that lines are, by the mean of their first few pieces."""
    step = 4 * HEIGHT  # the width that the classifier takes
    pieces = [
        np.asarray(strip)[:, left : left + step, ::-1]
        for strip in strips
        for left in range(0, max(1, min(strip.width - step // 2, 3 * step)), step)
    ]
    votes = _engine().cls_and_rotate(pieces)[1].cls_res
    return float(np.mean([chance if label == "180" else 1 - chance for label, chance in votes]))


def read_line(strip: Image.Image) -> Line:
    """The model skips letters that it lacks, and stays sure of the rest. So ink is counted too."""
    read = _engine().recognize_txt([np.asarray(strip)[:, :, ::-1]])
    text, found = read.txts[0], read.word_results[0]
    letters = "".join(text.split())
    columns = np.array([column for word in found.word_cols for column in word], float)
    middles = (columns + 0.5) / (found.line_txt_len or 1) * strip.width
    sure = np.array([chance for word in found.char_confs for chance in word])
    reaches = np.array([_REACH * (1.4 if _WIDE.match(sign) else 1) * HEIGHT for sign in letters])

    inked = _inked_columns(strip)
    missed = inked[~(abs(inked[:, None] - middles) <= reaches).any(1)]
    spans, at = [], 0
    for word in text.split():
        first, last, at = at, at + len(word) - 1, at + len(word)
        # A word ends with its ink, but no further than halfway to the next.
        start = max(
            middles[first] - reaches[first],
            middles[max(first - 1, 0) : first + 1].mean() if first else 0,
        )
        end = min(
            middles[last] + reaches[last],
            middles[last : at + 1].mean() if at < len(letters) else strip.width,
        )
        lost = np.count_nonzero((start - HEIGHT / 2 < missed) & (missed < end + HEIGHT / 2))
        confidence = float(sure[first:at].min() * (1 - min(0.9, lost / HEIGHT)))
        spans.append(Span(word, start / strip.width, end / strip.width, confidence))
    return Line(spans, len(inked) / HEIGHT, len(missed) / HEIGHT)


def _inked_columns(strip: Image.Image) -> NDArray[np.int_]:
    """Those with something as tall as a letter in them, unlike dots, dashes and underlines."""
    grey = np.asarray(strip.convert("L"), float)
    contrast = abs(grey - np.median(grey[[0, 1, -2, -1]]))[HEIGHT // 4 : -HEIGHT // 4]
    ink = contrast > max(20, np.quantile(contrast, 0.98) / 2)
    heights = len(ink) - ink.argmax(0) - ink[::-1].argmax(0)
    return np.flatnonzero(ink.any(0) & (heights > HEIGHT / 5))

"""Results as lines of a file, in the shapes that training and scoring read."""

import json
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from genie.data.inputs import Input
from genie.data.names import find_name
from genie.data.readers.kleister import kleister_input, pair_key, pairs_line
from genie.errors import DataError
from genie.result import Evidence, Result, Summary

# Some readers take these for line ends, terminals act on them, or UTF-8 cannot hold them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def result_line(document: Input, result: Result | None, folder: Path) -> str:
    """One row of extracted fields, as a line of JSON."""
    return json_line(result_row(document, result, folder))


def result_row(document: Input, result: Result | None, folder: Path) -> dict[str, Any]:
    """One row of extracted fields. A relative path is given as seen from `folder`."""
    keys = {"fields": {}, "share_read": 0.0} if result is None else result_keys(result)
    return _row(document, keys, folder)


def summary_line(document: Input, summary: Summary | None, folder: Path) -> str:
    """One row with a summary, and the place and score of each of its sentences."""
    sentences = [
        {"text": s.text, "start": s.start, "end": s.end, "score": round(float(s.score), 4)}
        for s in (() if summary is None else summary.sentences)
    ]
    text = None if summary is None else summary.text
    return json_line(_row(document, {"summary": text, "sentences": sentences}, folder))


def kleister_line(document: Input, result: Result | None, folder: Path) -> str:
    """One line of `out.tsv`. A document that could not be read keeps its place with no values."""
    fields = {} if result is None else result.fields
    return pairs_line({name: value for name, value in fields.items() if is_asked(name, document)})


def is_asked(name: str, document: Input) -> bool:
    """Whether `out.tsv` has a place for the field: GEval counts any other key as wrong."""
    return document.keys is None or find_name(pair_key(name), document.keys) is not None


def _row(document: Input, keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A relative path is written as seen from `folder`, where the row goes."""
    row: dict[str, Any] = {"id": document.id}
    if path := document.path:
        from_folder = path if path.is_absolute() else os.path.relpath(path, folder.resolve())
        row |= {"path": Path(from_folder).as_posix(), "sha256": document.sha256}
    elif not document.error:
        row["text"] = document.text
    return row | keys | ({"error": document.error} if document.error else {})


def json_line(row: dict[str, Any]) -> str:
    """A row as one line, whatever its texts hold."""
    line = json.dumps(row, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def result_keys(result: Result) -> dict[str, Any]:
    """A result as the keys of a row."""
    evidence = {name: list(map(_evidence_keys, found)) for name, found in result.evidence.items()}
    # Rounded down, so that 1.0 always means the whole text.
    share = math.floor(round(result.share_read * 10_000, 6)) / 10_000
    absent = {name: round(float(confidence), 4) for name, confidence in result.absent.items()}
    keys = {"fields": result.fields, "evidence": evidence, "absent": absent, "share_read": share}
    return keys | ({} if result.needs_review is None else {"needs_review": result.needs_review})


def _evidence_keys(evidence: Evidence) -> dict[str, Any]:
    keys = {key: getattr(evidence, key) for key in ("value", "text", "start", "end")}
    keys |= {"confidence": round(float(evidence.confidence), 4), "method": evidence.method}
    if evidence.unit:
        keys["unit"] = evidence.unit
    if evidence.readings:
        keys["readings"] = list(evidence.readings)
    if evidence.page is not None:
        keys["page"] = evidence.page
    if evidence.status is not None:
        keys["status"] = evidence.status
    return keys


def quotes_in(entries: object, text: str) -> list[Evidence]:
    """The entries of a field's written evidence whose offsets hold in `text`.

    A file may have been edited or made by another program, and scores never depend on it.
    """
    quotes = []
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"value": str() | None as value, "start": int(start), "end": int(end)} if (
                0 <= start < end <= len(text) and entry.get("text") in (None, text[start:end])
            ):
                quotes.append(Evidence(value, text[start:end], start, end, confidence=1.0))
    return quotes


def takes_pairs(path: Path, inputs: Sequence[str], text_column: str | None) -> bool:
    """Whether --out asks for the Kleister format. Any other .tsv is a table."""
    if path.suffix.lower() != ".tsv":
        return False
    from_kleister = bool(inputs) and all(kleister_input(name, text_column) for name in inputs)
    return from_kleister or re.fullmatch("out(-.*)?", path.stem, re.IGNORECASE) is not None


def check_writable(path: Path) -> None:
    """Refuse a place where no file can be written. Missing folders are made when writing."""
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a file.")
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise DataError(f"{path}: cannot write to {nearest}. Choose another place.")

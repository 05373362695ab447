"""Results as JSON Lines, in the row shape that training and scoring read."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from genie.errors import DataError
from genie.io.data import JSON_LINES
from genie.io.inputs import Document
from genie.result import Evidence, Result

# Some readers take these for line ends, terminals act on them, or UTF-8 cannot hold them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def json_line(document: Document, result: Result | None, folder: Path) -> str:
    """One row of output. A relative path is written as seen from `folder`, where the row goes."""
    row: dict[str, Any] = {"id": document.id}
    if path := document.path:
        from_folder = path if path.is_absolute() else os.path.relpath(path, folder.resolve())
        row |= {"path": Path(from_folder).as_posix(), "sha256": document.sha256}
    elif not document.error:
        row["text"] = document.text
    row |= result_keys(result) if result else {"fields": {}, "error": document.error}
    line = json.dumps(row, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def result_keys(result: Result) -> dict[str, Any]:
    """A result as the "fields" and "evidence" of a row."""
    evidence = {name: list(map(_evidence_keys, found)) for name, found in result.evidence.items()}
    return {"fields": result.fields, "evidence": evidence}


def _evidence_keys(evidence: Evidence) -> dict[str, Any]:
    keys = {key: getattr(evidence, key) for key in ("value", "text", "start", "end")}
    keys |= {"confidence": round(float(evidence.confidence), 4), "method": evidence.method}
    if evidence.unit:
        keys["unit"] = evidence.unit
    if evidence.readings:
        keys["readings"] = list(evidence.readings)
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


def check_out(path: Path, inputs: Iterable[str], overwrite: bool) -> None:
    """Refuse, before any work is done, to write where results do not belong."""
    if path.suffix.lower() not in JSON_LINES:
        raise DataError(
            f"{path}: Genie writes JSON Lines only. Give --out a name ending in .jsonl."
        )
    check_writable(path)
    if not path.exists():
        return
    if any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise DataError(f"{path} is also an input. Give --out another name.")
    if path.stat().st_size and not overwrite:
        raise DataError(f"{path} exists. Give --out another name, or add --overwrite.")


def check_writable(path: Path) -> None:
    """Refuse a place where no file can be written. Missing folders are made when writing."""
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a file.")
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise DataError(f"{path}: cannot write to {nearest}. Choose another place.")

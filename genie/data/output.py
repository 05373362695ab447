"""Results as lines of a file, in the shapes that training and scoring read."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from genie.data.evidence import as_list
from genie.data.inputs import Input
from genie.data.names import find_name
from genie.data.readers.kleister import kleister_input, pair_key, pairs_line
from genie.data.results import ResultRow
from genie.errors import DataError
from genie.result import Result, Summary
from genie.schema import Field

# Some readers take these for line ends, terminals act on them, or UTF-8 cannot hold them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def result_line(
    document: Input,
    result: Result | None,
    folder: Path,
    schema: Sequence[Field] = (),
    locale: str | None = None,
) -> str:
    """One row of extracted fields, as a line of JSON."""
    return json_line(ResultRow.of(document, result, schema, folder, locale).to_dict())


def summary_line(document: Input, summary: Summary | None, folder: Path) -> str:
    """One row with a summary, and the place and score of each of its sentences."""
    sentences = [
        {"text": s.text, "start": s.start, "end": s.end, "score": round(float(s.score), 4)}
        for s in (() if summary is None else summary.sentences)
    ]
    text = None if summary is None else summary.text
    keys = ResultRow.of(document, None, folder=folder).heading()
    keys |= {"summary": text, "sentences": sentences}
    optional = {
        "unread": list(document.source.unread if document.source else ()),
        "error": document.error,
    }
    return json_line(keys | {key: value for key, value in optional.items() if value})


def kleister_line(document: Input, result: Result | None, *_: object) -> str:
    """One line of `out.tsv`. A document that could not be read keeps its place with no values."""
    fields = {} if result is None else result.fields
    asked = {name: as_list(value) for name, value in fields.items() if is_asked(name, document)}
    return pairs_line({n: [v for v in own if isinstance(v, str)] for n, own in asked.items()})


def is_asked(name: str, document: Input) -> bool:
    """Whether `out.tsv` has a place for the field: GEval counts any other key as wrong."""
    return document.keys is None or find_name(pair_key(name), document.keys) is not None


def json_line(row: dict[str, Any]) -> str:
    """A row as one line, whatever its texts hold."""
    line = json.dumps(row, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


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

"""The Kleister format: documents in `in.tsv`; `key=value` pairs in `expected.tsv` and `out.tsv`."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from genie.data.names import find_name
from genie.data.readers.delimited import SEPARATORS
from genie.data.readers.lines import RawRow, check_utf8, read_lines
from genie.data.readers.tables import HEADER_WITHIN, no_text_column
from genie.errors import DataError
from genie.schema import name_key

PLAIN, PACKED, EXPECTED, HEADER = "in.tsv", "in.tsv.xz", "expected.tsv", "in-header.tsv"

_ESCAPE = re.compile(r"\\([fnt\\])")
_ESCAPED = {"f": "\f", "n": "\n", "t": "\t", "\\": "\\"}
_FILE_KEYS_TEXT = re.compile(r"[^\t]+\.\w{2,4}\t[^\t]*\t")
_PAIR = re.compile(r"\s*[^\s=]+=")
Pairs = dict[str, list[str]]

_RESERVED = re.compile(r"[\s:]")
# An underscore at either end stays, since a label loses the spaces around it.
_INNER_UNDERSCORES = re.compile(r"(?<=[^_])_+(?=[^_])")


def kleister_input(data: object, text_column: str | None = None) -> Path | None:
    """The file of documents that a path names, or None if the data is in another format."""
    if not isinstance(data, str | os.PathLike):
        return None
    path = Path(data)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        found = [path / name for name in (PLAIN, PACKED) if (path / name).is_file()]
        return kleister_input(found[0], text_column) if found else None
    if path.name.lower() == PACKED:
        return path
    if path.name.lower() != PLAIN or not path.is_file():
        return None
    try:
        top = _top(path)
    except DataError:  # whichever reader comes next says the same, where its errors are handled
        return None
    if not top or _has_header(top, [text_column or "text", "sha256"]):
        return None
    return path if companions(path) or _FILE_KEYS_TEXT.match(top[0]) else None


def companions(path: Path) -> list[Path]:
    """The other files that are read with a file of documents."""
    return [file for file in (path.with_name(EXPECTED), _header_file(path)) if file.is_file()]


def holds_pairs(data: object, anchors: Sequence[str]) -> bool:
    """Whether predictions are lines of `key=value` pairs, and not a table under a header."""
    if not isinstance(data, str | os.PathLike):
        return False
    path = Path(data)
    if path.suffix.lower() != ".tsv" or not path.is_file():
        return False
    top = _top(path)
    return not top or (bool(_PAIR.match(top[0])) and not _has_header(top, anchors))


def read_documents(path: Path, text_column: str | None = None) -> Iterator[RawRow]:
    """Each document's id, text and, where the file has them, the "keys" asked of it."""
    header_file = _header_file(path)
    top = _top(header_file) if header_file.is_file() else []
    names = [name.strip() for name in top[0].strip().split("\t")] if top else []
    text_name = _text_name(names, text_column, header_file) if names or text_column else "text"
    names = names or _usual_names(path)
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        cells = line.lstrip("\ufeff").rstrip("\r\n").split("\t")
        origin = f"{path}, line {number}"
        try:
            check_utf8(line)
            row = _name_cells(cells, names)
            text = _ESCAPE.sub(lambda found: _ESCAPED[found[1]], row.pop(text_name))
            yield RawRow(origin, {text_column or "text": text, **_id_and_keys(row)})
        except DataError as error:
            yield RawRow(origin, {}, str(error))


def read_labelled(path: Path, text_column: str | None = None) -> Iterator[RawRow]:
    """The documents with their "fields", which are empty if there is no `expected.tsv`."""
    raws = list(read_documents(path, text_column))
    expected = path.with_name(EXPECTED)
    labelled = expected.exists() and not any(raw.problem for raw in raws)
    lines = read_pairs(expected, len(raws)) if labelled else [{} for _ in raws]
    known = list(dict.fromkeys(key for pairs in lines for key in pairs))
    lists = {key for pairs in lines for key, values in pairs.items() if len(values) > 1}
    for raw, pairs in zip(raws, lines, strict=True):
        asked = raw.values.get("keys", known) if labelled else []
        fields: Pairs = {find_name(key, known) or key: [] for key in asked}
        fields |= pairs
        labels = {k: v if k in lists else next(iter(v), None) for k, v in fields.items()}
        yield raw._replace(values={**raw.values, "fields": labels})


def _header_file(path: Path) -> Path:
    """A corpus keeps one header above the folders of its splits."""
    beside = path.with_name(HEADER)
    return beside if beside.is_file() else path.parent.resolve().parent / HEADER


def _top(path: Path) -> list[str]:
    return list(islice(filter(str.strip, read_lines(path)), HEADER_WITHIN))


def _has_header(top: Sequence[str], anchors: Sequence[str]) -> bool:
    """Whether a line names a column. Other separators count only in a line without tabs."""
    keys = set(map(name_key, anchors))
    return any(
        name_key(cell.strip().strip('"')) in keys
        for line in top
        for separator in ("\t" if "\t" in line else SEPARATORS)
        for cell in line.split(separator)
    )


def _text_name(names: Sequence[str], text_column: str | None, header_file: Path) -> str:
    if text_column is None:
        return find_name("text", names) or find_name("text_best", names) or names[-1]
    if name := find_name(text_column, names or ["text"]):
        return name
    if not names:
        raise DataError(f"{header_file}: no such file, so --text-column has no names to go by.")
    raise DataError(f"{header_file}: {no_text_column(text_column, names)}")


def _usual_names(path: Path) -> list[str]:
    """Without a header: the file's name, the keys, and texts of which the last is the best."""
    top = [line.rstrip("\r\n") for line in _top(path)]
    if not top:
        return []
    if "\t" not in top[0]:
        raise DataError(
            f"{path}: the first line has no tabs. Write a file name, the keys and the text with "
            f"tabs between them, or name the columns in {HEADER}."
        )
    # Past the third column, a tab that ends every line opens no other.
    filled = max(line.rstrip().count("\t") + 1 for line in top)
    columns = min(top[0].count("\t") + 1, max(filled, 3))
    return [*["filename", "keys", *[""] * columns][: columns - 1], "text"]


def _name_cells(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
        raise DataError(
            f"expected {len(names)} columns between tabs, but found {len(cells)}. "
            "Write a tab in a text as \\t, and a line break as \\n."
        )
    return dict(zip(names, cells, strict=False))


def _id_and_keys(row: dict[str, str]) -> dict[str, Any]:
    name, keys = find_name("filename", row) or find_name("id", row), find_name("keys", row)
    if keys and row[keys].startswith('"'):
        raise DataError("the keys are in quotes. Save the file with no quoting.")
    return {"id": row[name] if name else None} | (
        {"keys": tuple(row[keys].split())} if keys else {}
    )


def underscored(value: str) -> str:
    """A value as the format spells it."""
    return _RESERVED.sub("_", value.strip())


def pair_key(name: str) -> str:
    """A field's name as the format spells it."""
    return underscored(name).replace("=", "_")


def pairs_line(fields: Pairs) -> str:
    """One document's line, sorted by key. An absent field is left out."""
    return " ".join(
        f"{pair_key(name)}={underscored(item)}"
        for name, values in sorted(fields.items())
        for item in values
        if item.strip()
    )


def read_pairs(path: Path, documents: int | None) -> list[Pairs]:
    """Each document's values by key, with underscores read as spaces.

    Only its place ties a line to its document, so the number of lines must be right.
    """
    rows: list[Pairs] = []
    spellings: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), 1):
        try:
            if documents is None or number <= documents:
                rows.append(_parse(line, spellings))
            elif line.strip():
                raise DataError(
                    f"more lines than the {documents:,} documents. Write one line for each."
                )
        except DataError as error:
            raise DataError(f"{path}, line {number}: {error}") from None
    if documents is not None and len(rows) < documents:
        raise DataError(
            f"{path}: {len(rows):,} line{'s' * (len(rows) != 1)} for {documents:,} documents. "
            "Write one line for each, and an empty line for a document with no values."
        )
    return rows


def _parse(line: str, spellings: dict[str, str]) -> Pairs:
    check_utf8(line)
    pairs: Pairs = {}
    for pair in line.lstrip("\ufeff").split():
        key, _, value = pair.partition("=")
        if not key or not value:
            raise DataError(
                f"{pair[:40]!r} is not key=value. Write the spaces in a value as underscores, "
                "and leave out a key that has no value."
            )
        spaced = _INNER_UNDERSCORES.sub(lambda found: " " * len(found[0]), value)
        pairs.setdefault(spellings.setdefault(key.upper(), key), []).append(spaced)
    return pairs

"""One HTML page, with each document's values highlighted in its whole text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from genie.data.inputs import Input
from genie.data.output import json_line
from genie.data.results import ResultRow
from genie.data.writers import Rows
from genie.result import Result
from genie.schema import Field

COLOURS = 8


def page_line(
    document: Input,
    result: Result | None,
    folder: Path,
    schema: Sequence[Field] = (),
    locale: str | None = None,
) -> str:
    """The page shows a file's text too, which other formats only name."""
    row = ResultRow.of(document, result, schema, folder, locale)
    return json_line(row.to_dict() | {"text": document.text, "origin": row.origin})


def write(rows: Rows, draft: Path) -> None:
    """Users' text reaches the page only through the template's escaping."""
    totals: Counter[str] = Counter()
    colours: dict[str, int] = {}
    for row in rows():
        totals.update(documents=1, failed=bool(row.error), review=_is_doubted(row))
        for name in row.fields:
            colours.setdefault(name, len(colours) % COLOURS)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals |= {"cut": _cut, "is_doubted": _is_doubted, "colours": colours}
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    with draft.open("wb") as file:
        template.stream(title=draft.stem, totals=totals, rows=rows()).dump(file, "utf-8", "replace")


def _is_doubted(row: ResultRow) -> bool:
    return bool(row.needs_review or row.unread or False in row.checks.values())


def _cut(row: ResultRow) -> Iterator[tuple[str, list[str]]]:
    """The text in pieces, each with the fields whose quotes cover it. Quotes may overlap."""
    text = row.text or ""
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for name in row.fields:
        for *_, cell in row.cells(name):
            if cell.start is not None and cell.end is not None:
                changes[cell.start][name] += 1
                changes[cell.end][name] -= 1
    covering: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        covering += changes[start]
        yield text[start:end].replace("\f", "\n\n"), list(covering)

"""One HTML page, with each document's values highlighted in its whole text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from genie.data.inputs import Input
from genie.data.output import json_line, result_row
from genie.data.writers import Row, Rows
from genie.result import Result

COLOURS = 8


def page_line(document: Input, result: Result | None, folder: Path) -> str:
    """The page shows a file's text too, which other formats only name."""
    shown = {"text": document.text, "title": document.title}
    return json_line(result_row(document, result, folder) | shown)


def write(rows: Rows, draft: Path, out: Path) -> None:
    """Users' text reaches the page only through the template's escaping."""
    totals: Counter[str] = Counter()
    colours: dict[str, int] = {}
    for row in rows():
        totals.update(documents=1, failed="error" in row, review=bool(row.get("needs_review")))
        for name in row["fields"]:
            colours.setdefault(name, len(colours) % COLOURS)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    page = template.stream(title=out.stem, totals=totals, colours=colours, rows=rows(), cut=_cut)
    with draft.open("wb") as file:
        page.dump(file, "utf-8", "replace")


def _cut(row: Row) -> Iterator[tuple[str, list[str]]]:
    """The text in pieces, each with the fields whose quotes cover it. Quotes may overlap."""
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for name, entries in row["evidence"].items():
        for entry in entries:
            if entry["start"] is not None:
                changes[entry["start"]][name] += 1
                changes[entry["end"]][name] -= 1
    covering: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(row["text"]), *changes})):
        covering += changes[start]
        yield row["text"][start:end].replace("\f", "\n\n"), list(covering)

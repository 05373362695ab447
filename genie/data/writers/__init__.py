"""Output formats. A job writes one line a document; a table or a page is made from those lines.

Each writer is a module with `write(rows, draft)`, imported only when its format is asked for.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from genie.data.readers.cells import side_file
from genie.data.results import ResultRow
from genie.schema import Field

# The rows of a finished job. Each call reads them from the start.
Rows = Callable[[], Iterator[ResultRow]]
# Takes the parsed lines, a draft, and the file whose place it will take. The draft has that file's
# name, in a folder of its own, into which the `side_files` go too.
Writer = Callable[[Callable[[], Iterator[dict[str, Any]]], Path, Path], None]

WORKBOOK, PAGES, DELIMITED = ".xlsx", (".html", ".htm"), (".csv", ".tsv")
TABLES = dict.fromkeys(DELIMITED, "table") | {WORKBOOK: "workbook", ".parquet": "parquet"}
_MODULES = TABLES | dict.fromkeys(PAGES, "page")


def writer_for(out: Path) -> Writer | None:
    """The writer of a table or a page, or None for another extension."""
    if not (module := _MODULES.get(out.suffix.lower())):
        return None
    write = import_module(f"{__name__}.{module}").write
    return lambda lines, draft, out: write(lambda: map(ResultRow.from_dict, lines()), draft)


def side_files(out: Path, fields: Iterable[Field]) -> list[Path]:
    """The files and folders that a writer may make beside `out`."""
    if out.suffix.lower() in DELIMITED:
        return [side_file(out, field.name) for field in fields if field.fields]
    return [texts_folder(out)] if out.suffix.lower() == WORKBOOK else []


def texts_folder(out: Path) -> Path:
    """Where the texts go that are too long for a workbook's cell."""
    return out.with_name(f"{out.name}.texts")

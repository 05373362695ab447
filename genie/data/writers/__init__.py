"""Output formats. A job writes one line a document; a table or a page is made from those lines.

Each writer is a module with `write(rows, draft, out)`, imported only when its format is asked for.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

Row = dict[str, Any]
# The rows of a finished job. Each call reads them from the start.
Rows = Callable[[], Iterator[Row]]
# Writes the rows to a draft, which then takes the place of the file named last.
Writer = Callable[[Rows, Path, Path], None]

WORKBOOK, PAGES = ".xlsx", (".html", ".htm")
TABLES = {".csv": "table", ".tsv": "table", WORKBOOK: "workbook", ".parquet": "parquet"}
_MODULES = TABLES | dict.fromkeys(PAGES, "page")


def writer_for(out: Path) -> Writer | None:
    """The writer of a table or a page, or None for another extension."""
    module = _MODULES.get(out.suffix.lower())
    return import_module(f"{__name__}.{module}").write if module else None


def texts_folder(out: Path) -> Path:
    """Where the texts go that are too long for a workbook's cell."""
    return out.with_name(f"{out.name}.texts")

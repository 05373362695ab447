"""XLSX. Every value is a cell typed as text, so `00123` stays as it is and none is a formula."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from genie.data.cells import AMBIGUOUS, guarded, side_column
from genie.data.writers import Row, Rows, texts_folder
from genie.data.writers.table import encodable, flat_cells, shape_of
from genie.errors import DataError

# Excel's limits. The first row is the header.
MAX_CELL, MAX_ROWS = 32_767, 1_048_575
_EXACT_NUMBERS = 10**15


def fits(cell: str) -> bool:
    """Excel counts a character beyond U+FFFF twice."""
    units = guarded(cell, workbook=True).encode("utf-16-le", "surrogatepass")
    return len(units) <= 2 * MAX_CELL


def overlong(row: Row) -> str | None:
    """Why a workbook cannot hold the row. A long text is no reason: it gets a file of its own."""
    for column, cell in flat_cells(row).items():
        if column != "text" and not fits(str(cell)):
            return (
                f'"{column}" is past Excel\'s limit of {MAX_CELL:,} characters a cell. '
                "Write a .csv, .parquet or .jsonl file."
            )
    return None


def check_rows(count: int, out: Path) -> None:
    if count > MAX_ROWS:
        raise DataError(
            f"{out}: past Excel's limit of {MAX_ROWS:,} rows. "
            "Write a .csv, .parquet or .jsonl file, or split the input."
        )


def write(rows: Rows, draft: Path, out: Path) -> None:
    shape = shape_of(_with_file(row, out, save=False) for row in rows())
    columns = shape.columns
    options = {"constant_memory": True, "tmpdir": str(draft.parent), "use_zip64": True}
    book = Workbook(str(draft), options)
    # The format "@" also keeps what someone types into a cell as text.
    plain = book.add_format({"num_format": "@"})
    doubtful = book.add_format({"num_format": "@", "bg_color": "#FFF2CC"})
    sheet = book.add_worksheet("results")
    sheet.set_column(0, len(columns) - 1, 18)
    sheet.freeze_panes(1, 1)
    _write_row(sheet, 0, columns, [book.add_format({"bold": True})] * len(columns))
    count = 0
    for count, row in enumerate(rows(), 1):
        check_rows(count, out)
        cells = flat_cells(_with_file(row, out, save=True))
        styles = dict.fromkeys(columns)
        for name in shape.fields:
            is_doubtful = cells.get(side_column(name, "status")) in ("review", AMBIGUOUS)
            styles[name] = doubtful if is_doubtful else plain
        _write_row(sheet, count, [cells.get(name, "") for name in columns], [*styles.values()])
    sheet.autofilter(0, 0, count, len(columns) - 1)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _write_row(sheet: Any, row: int, cells: Sequence[str | float], styles: Sequence[Any]) -> None:
    for column, (cell, style) in enumerate(zip(cells, styles, strict=True)):
        if cell == "":
            sheet.write_blank(row, column, None, style)
        elif not isinstance(cell, str) and abs(cell) < _EXACT_NUMBERS:
            sheet.write_number(row, column, cell)
        else:
            sheet.write_string(row, column, guarded(str(cell), workbook=True), style)


def _with_file(row: Row, out: Path, save: bool) -> Row:
    """A row whose text is too long for a cell names a file that holds it, as a PDF's row does."""
    if fits(row.get("text", "")):
        return row
    # The mark settles the encoding for whatever reads the file.
    content = encodable(row["text"]).encode("utf-8-sig")
    sha256 = hashlib.sha256(content).hexdigest()
    file = texts_folder(out) / f"{sha256}.txt"
    if save:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    rest = {key: value for key, value in row.items() if key != "text"}
    return rest | {"path": file.relative_to(out.parent).as_posix(), "sha256": sha256}

"""CSV and TSV."""

import csv
from pathlib import Path

from genie.data.cells import guarded
from genie.data.writers import Rows
from genie.data.writers.table import flat_cells, shape_of


def write(rows: Rows, draft: Path, out: Path) -> None:
    columns = shape_of(rows()).columns
    # Without the byte order mark, Excel reads the file in the local code page.
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        # Unquoted, "a;=1" would open a formula where the list separator is a semicolon.
        dialect = "excel-tab" if out.suffix.lower() == ".tsv" else "excel"
        table = csv.writer(file, dialect, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(map(guarded, columns))
        for row in map(flat_cells, rows()):
            line = (row.get(column, "") for column in columns)
            table.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in line)

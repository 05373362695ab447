"""The review as a workbook: what is confirmed, and the other proposals, marked for review."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie.data import ResultRow
from genie.data.evidence import each, value_of
from genie.data.writers import workbook
from genie.data.writers.table import check_names
from genie.errors import DataError
from genie.server.review.cards import Cards, rows_of
from genie.server.review.session import ReviewSession


def workbook_of(session: ReviewSession) -> bytes:
    rows = [_row(cards, session) for cards in session.all_cards()]
    # A download is one file, and a text that no cell can hold would need another.
    rows = [row if workbook.fits(row.text or "") else replace(row, text=None) for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "review.xlsx")
        check_names(list({f.name: f for row in rows for f in row.schema}.values()), Path(path.name))
        for row in rows:
            if problem := workbook.overlong(row):
                raise DataError(f"{row.id or row.origin}: {problem}")
        workbook.write(lambda: iter(rows), path)
        return path.read_bytes()


def _row(cards: Cards, session: ReviewSession) -> ResultRow:
    item, fields, evidence, undecided = cards.item, {}, {}, []
    for name, spec in cards.specs.items():
        entries: list[Any] = item.row.evidence.get(name, [])
        if (cells := cards.decided(name)) is None:
            undecided.append(name)
            entries = [each(one, lambda cell: replace(cell, status="review")) for one in entries]
        else:
            names = [column.field.name for column in spec.columns]
            found = ([cell.evidence("accepted") for cell in row] for row in rows_of(spec, cells))
            entries = [dict(zip(names, row, strict=True)) if names else row[0] for row in found]
        values = list(map(value_of, entries))
        fields[name] = values if spec.field.many else next(iter(values), None)
        evidence[name] = entries
    absent = {name: item.row.absent.get(name, 0.0) for name in undecided}
    return replace(
        item.row,
        id=cards.labelled.id if cards.labelled else item.row.id,
        path=item.path(),
        fields=fields,
        evidence=evidence,
        absent={name: absent.get(name, 1.0) for name in fields if not evidence[name]},
        needs_review=undecided,
        checks=cards.checked(session.checks)[1].checks,
        schema=tuple(spec.field for spec in cards.specs.values()),
    )

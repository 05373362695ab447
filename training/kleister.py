"""Kleister NDA: 254 training and 83 development contracts, with four normalised fields.

Source: github.com/applicaai/kleister-nda, commit c2c7bf0. The text is the `text_best` column, and
underscores in values are read as spaces. Every row labels every field, even one that its `keys`
column does not ask for, because GEval counts a value for such a key as wrong.
"""

from pathlib import Path
from typing import Any

from genie.data import read_rows
from genie.rows import Row
from training.rows import Rows, main

FIELDS = ("effective_date", "jurisdiction", "party", "term")


def kleister(corpus: Path) -> dict[str, Rows]:
    return {
        split: map(_plain, read_rows(corpus / folder, text_column="text_best"))
        for split, folder in {"train": "train", "dev": "dev-0"}.items()
    }


def _plain(row: Row) -> dict[str, Any]:
    values = {name: list(row.fields.get(name, ())) for name in FIELDS}
    fields = {name: v if name == "party" else next(iter(v), None) for name, v in values.items()}
    return {"id": row.id, "text": row.text, "fields": fields}


if __name__ == "__main__":
    main(kleister, __doc__)

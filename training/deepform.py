"""DeepForm: 317 invoices and orders for TV advertising, from the FCC's public files.

PDFs: github.com/google-research-datasets/vrdu, commit 04a4df7. Labels:
github.com/project-deepform/deepform, commit e6e1ff5. Sorted by id, every third is the test part.
Dates and amounts are put in their normal form, as the United States writes them.
"""

import csv
from pathlib import Path
from typing import Any

from genie import Field
from genie.normalize import Conventions, Normaliser
from training.rows import Rows, main

LOCALE = "en_US"
FIELDS = {
    "advertiser": Field("advertiser", "text"),
    "contract_num": Field("contract number", "text", description="the order or contract number"),
    "gross_amount": Field("gross amount", "amount", description="the gross total of all the spots"),
    "flight_from": Field("flight start date", "date"),
    "flight_to": Field("flight end date", "date"),
}


def deepform(corpus: Path) -> dict[str, Rows]:
    with (corpus / "labels.csv").open(encoding="utf-8", newline="") as file:
        labels = sorted(csv.DictReader(file), key=lambda row: row["file_id"])
    rows = [_row(corpus, row) for row in labels]
    return {"train": [row for at, row in enumerate(rows) if at % 3], "test": rows[::3]}


def _row(corpus: Path, labels: dict[str, str]) -> dict[str, Any]:
    fields = {
        f.name: _normal(labels[key].strip(), f.type) for key, f in FIELDS.items() if labels[key]
    }
    file = corpus.resolve() / "pdfs" / f"{labels['file_id']}.pdf"
    return {"id": labels["file_id"], "file": str(file), "fields": fields}


def _normal(label: str, kind: str) -> str:
    if kind == "text":
        return label
    mention = Normaliser(label, Conventions(LOCALE)).read(0, len(label), kind)
    return mention.readings[0] if mention else label


if __name__ == "__main__":
    main(deepform, __doc__)

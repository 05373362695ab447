"""Receipts with their line items, for scoring and training records.

CORD v2's validation part (Park et al. 2019; CC BY 4.0) has true words, boxes and rows, as in
github.com/abhikothari091/PantryPilot, commit a1aa041. Its text is laid out from the boxes.
"""

import csv
import json
from pathlib import Path
from typing import Any

from genie import Field
from genie.documents.layout import PageWords, Word, from_words
from training.rows import Rows, main

ITEMS = Field(
    "items",
    many=True,
    fields=[
        Field("name", "text"),
        Field("quantity", "text"),
        Field("price", "text", description="the line total"),
    ],
)
_COLUMNS = {"menu.nm": "name", "menu.cnt": "quantity", "menu.price": "price"}


def cord_items(corpus: Path) -> dict[str, Rows]:
    csv.field_size_limit(1 << 20)
    with (corpus / "cord-validation.csv").open(encoding="utf-8", newline="") as file:
        return {"test": [_row(json.loads(row["ground_truth"])) for row in csv.DictReader(file)]}


def _row(truth: dict[str, Any]) -> dict[str, Any]:
    words = []
    items: dict[int, dict[str, str | None]] = {}
    for line in truth["valid_line"]:
        for word in line["words"]:
            corners = [(word["quad"][f"x{n}"], word["quad"][f"y{n}"]) for n in range(1, 5)]
            words.append(Word(word["text"], corners))
        if column := _COLUMNS.get(line["category"]):
            cells = items.setdefault(line["group_id"], dict.fromkeys(_COLUMNS.values()))
            said = [cells[column], *(word["text"] for word in line["words"])]
            cells[column] = " ".join(filter(None, said))
    size = truth["meta"]["image_size"]
    text = from_words([PageWords(words, size["width"], size["height"])]).text
    return {
        "id": str(truth["meta"]["image_id"]),
        "text": text,
        "fields": {"items": [*items.values()]},
    }


if __name__ == "__main__":
    main(cord_items, __doc__)

"""MIT Restaurant (Liu et al. 2013): queries with eight fields, every value verbatim.

Source: github.com/sz128/slot_filling_and_intent_detection_of_SLU, commit 40f3344.
"""

from pathlib import Path
from typing import Any

from genie.data.readers.tagged import entities
from training.rows import Rows, main

FIELDS = ("amenity", "cuisine", "dish", "hours", "location", "price", "rating", "restaurant name")


def mit_restaurant(corpus: Path) -> dict[str, Rows]:
    def rows(name: str) -> Rows:
        lines = (corpus / name).read_text(encoding="utf-8").splitlines()
        return [_row(f"{name}-{number}", line) for number, line in enumerate(lines, 1)]

    return {"train": rows("train"), "dev": rows("valid"), "test": rows("test")}


def _row(name: str, line: str) -> dict[str, Any]:
    """A line is `word:TAG word:TAG ... <=> intent`."""
    tagged = [pair.rsplit(":", 1) for pair in line.split(" <=> ")[0].split()]
    words, tags = zip(*tagged, strict=True)
    found = {field.lower().replace("_", " "): own for field, own in entities(words, tags).items()}
    fields = {field: found.get(field, []) for field in FIELDS}
    return {"id": name, "text": " ".join(words), "fields": fields}


if __name__ == "__main__":
    main(mit_restaurant, __doc__)

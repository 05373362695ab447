"""SROIE (ICDAR 2019): 626 scanned receipts with company, date, address and total.

Source: github.com/zzzDavid/ICDAR-2019-SROIE, commit 27be427. The text is the OCR lines in file
order, with no layout. Receipts whose id is divisible by 5 are the test part.
"""

import json
from pathlib import Path

from training.rows import Rows, main


def sroie(corpus: Path) -> dict[str, Rows]:
    rows = []
    for key in sorted((corpus / "data" / "key").glob("*.json")):
        boxes = (corpus / "data" / "box" / f"{key.stem}.csv").read_text(encoding="utf-8")
        # A line is eight coordinates and then the words, which may hold commas.
        text = "\n".join(line.split(",", 8)[8] for line in boxes.splitlines() if line.strip())
        rows.append({"id": key.stem, "text": text, "fields": json.loads(key.read_bytes())})
    return {
        "train": [row for row in rows if int(row["id"]) % 5],
        "test": [row for row in rows if not int(row["id"]) % 5],
    }


if __name__ == "__main__":
    main(sroie, __doc__)

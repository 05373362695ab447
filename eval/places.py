"""Of the right totals that stand more than once on a SROIE receipt, how many point at a total line.

It reads the answers that `eval.zero_shot` kept. A line is the boxes at one height on the scan.
"""

import argparse
import json
import re
from pathlib import Path

from training.sroie import sroie

_TOTAL = re.compile(r"(?<!SUB)(?<!SUB[ -])TOTAL|AMOUNT DUE|PAYABLE|\bNETT?\b")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("answers", type=Path, help="such as WORK/sroie-default.jsonl")
    args = parser.parse_args()

    rows = {row["id"]: row for row in sroie(args.corpora / "sroie")["test"]}
    meant, first = [], []
    for answer in map(json.loads, args.answers.read_text(encoding="utf-8").splitlines()):
        text, total = rows[answer["id"]]["text"], answer["fields"]["total"]
        places = [
            m.start() for m in re.finditer(rf"(?<![\d.]){re.escape(total or '')}(?!\d)", text)
        ]
        if total == rows[answer["id"]]["fields"].get("total") and len(places) > 1:
            boxes = args.corpora / "sroie" / "data" / "box" / f"{answer['id']}.csv"
            meant.append(_is_total(boxes, text.count("\n", 0, answer["starts"]["total"][0])))
            first.append(_is_total(boxes, text.count("\n", 0, places[0])))
    print(f"Of {len(meant)} totals, {sum(meant)} are on a total line; first places: {sum(first)}.")


def _is_total(file: Path, index: int) -> bool:
    lines = [
        line.split(",", 8) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()
    ]
    heights = [(min(ys := list(map(int, line[1:8:2]))), max(ys)) for line in lines]
    top, bottom = heights[index]
    level = (
        line[8]
        for line, (a, b) in zip(lines, heights, strict=True)
        if min(b, bottom) - max(a, top) > (bottom - top) / 3
    )
    return any(map(_TOTAL.search, level))


if __name__ == "__main__":
    main()

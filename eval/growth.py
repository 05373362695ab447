"""Time, memory and answers as ever more clauses are put before one document."""

import argparse
import resource
import time
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

import genie
from genie.data import read_rows
from genie.metrics import f1_score
from genie.normalize import Conventions
from genie.rows import Row
from genie.text.sentences import sentence_spans
from genie.text.words import overlap
from genie.trainer.alignment import align

LENGTHS = (20_000, 200_000, 2_000_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path, help="its first row is the document")
    args = parser.parse_args()

    last, *others = read_rows(args.data)
    extractor, filler = genie.Extractor.load(args.model), _clauses(others)
    extractor.read(last.text)
    lines = []
    for length in LENGTHS:
        before = (filler * (length // len(filler) + 1))[: max(length - len(last.text), 0)]
        started = time.monotonic()
        result = extractor.read(f"{before}\n{last.text}")
        seconds = time.monotonic() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        lines.append((length, seconds, peak, f1_score([last], [result.fields], match="upper")))
        print(result.fields)
    print(tabulate(lines, ("Characters", "Seconds", "Peak GB", "F1"), "github", ".1f"))


def _clauses(rows: Sequence[Row]) -> str:
    """The sentences from the middle of other documents in which none of their labels stands."""
    clauses = []
    for row in rows:
        placed = align(row, Conventions()).fields.values()
        values = [span for labels in placed for label in labels for span in label.spans]
        spans = sentence_spans(row.text)
        middle = spans[len(spans) // 4 : -len(spans) // 4]
        clauses += [row.text[slice(*s)] for s in middle if not any(overlap(s, v) for v in values)]
    return "\n".join(clauses)


if __name__ == "__main__":
    main()

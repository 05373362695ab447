"""A model with its selector and without, and then on ever longer documents."""

import argparse
import resource
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

import genie
from genie.io import read_rows
from genie.metrics import f1_score
from genie.rows import Row
from genie.selection.selector import Selector
from genie.store.loading import load_model
from genie.text.forms import Conventions
from genie.text.sentences import sentence_spans

LENGTHS = (20_000, 200_000, 2_000_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()

    rows, trained = read_rows(args.data), load_model(args.model, None)
    if trained.selector is None:
        parser.error("the model has no selector")
    selecting, whole = (
        genie.Extractor(one, "", Conventions())
        for one in (trained, replace(trained, selector=None))
    )
    selecting.read(rows[0].text)
    lines = [("selector", *_score(selecting, rows)), ("every window", *_score(whole, rows))]
    print(tabulate(lines, ("Reading", "F1", "Share read", "Documents/s"), "github", ".2f"))

    filler, last = _filler(trained.selector, rows[1:]), rows[0]
    grown = []
    for length in LENGTHS:
        text = (filler * (length // len(filler) + 1))[: max(length - len(last.text), 0)]
        started = time.monotonic()
        result = selecting.read(f"{text}\n{last.text}")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        f1 = f1_score([last], [result.fields], match="upper")
        grown.append((length, time.monotonic() - started, peak, result.share_read, f1))
    print(
        tabulate(grown, ("Characters", "Seconds", "Peak GB", "Share read", "F1"), "github", ".3f")
    )


def _score(extractor: genie.Extractor, rows: Sequence[Row]) -> tuple[float, float, float]:
    started = time.monotonic()
    results = list(extractor.read_many(row.text for row in rows))
    speed = len(rows) / (time.monotonic() - started)
    f1 = f1_score(rows, [result.fields for result in results], match="upper")
    return f1, sum(result.share_read for result in results) / len(rows), speed


def _filler(selector: Selector, rows: Sequence[Row]) -> str:
    """Real clauses to put before the last document: those of others that hold no value."""
    clauses = []
    for row in rows:
        kept = set(selector.select(row.text))
        clauses += [row.text[slice(*span)] for span in sentence_spans(row.text) if span not in kept]
    return "\n".join(clauses)


if __name__ == "__main__":
    main()

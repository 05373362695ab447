"""F1 and speed of a model with its selector, and reading every window."""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

import genie
from genie.data import read_rows
from genie.metrics import f1_score
from genie.models.loading import load_model
from genie.normalize import Conventions
from genie.rows import Row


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


def _score(extractor: genie.Extractor, rows: Sequence[Row]) -> tuple[float, float, float]:
    started = time.monotonic()
    results = list(extractor.read_many(row.text for row in rows))
    speed = len(rows) / (time.monotonic() - started)
    f1 = f1_score(rows, [result.fields for result in results], match="upper")
    return f1, sum(result.share_read for result in results) / len(rows), speed


if __name__ == "__main__":
    main()

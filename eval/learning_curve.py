"""How F1 on receipts grows with the rows labelled.

The point at no rows is the default model's, from `eval.zero_shot` with the same WORK. Models that
are done are kept there, so the same command goes on from where it stopped.
"""

import argparse
import random
from pathlib import Path

import genie
from genie.data import read_rows
from training.sroie import sroie

SIZES, MINUTES = (10, 50, 500), 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()

    parts = sroie(args.corpora / "sroie")
    rows, test = list(parts["train"]), read_rows(parts["test"])
    shuffled = random.Random(0).sample(range(len(rows)), len(rows))
    for size in SIZES:
        if not (folder := args.work / f"sroie-{size}").exists():
            genie.train([rows[i] for i in sorted(shuffled[:size])], folder, minutes=MINUTES)

    untrained = args.work / "sroie-default.jsonl"
    scores = [genie.evaluate(test, predictions=untrained, match="loose").model]
    scores += [genie.evaluate(test, args.work / f"sroie-{n}", match="loose").model for n in SIZES]
    points = {n: (one.f1, *one.f1_interval) for n, one in zip((0, *SIZES), scores, strict=True)}
    for size, point in points.items():
        print("{} rows: F1 {:.1f} ({:.1f}–{:.1f})".format(size, *point))


if __name__ == "__main__":
    main()

"""How F1 on receipts grows with the rows labelled. It draws docs/learning-curve.svg.

The point at no rows is the default model's, from `eval.zero_shot` with the same WORK. Models that
are done are kept there, so the same command goes on from where it stopped.
"""

import argparse
import random
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

import genie
from genie.data import read_rows
from training.sroie import sroie

SIZES, MINUTES = (10, 50, 500), 15
PLOT = Path(__file__).parent.parent / "docs" / "learning-curve.svg"

# F1, and the ends of its 95% interval.
Point = tuple[float, ...]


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
    draw(points)


def draw(points: dict[int, Point]) -> None:
    f1, low, high = zip(*points.values(), strict=True)
    places = range(len(points))
    figure = Figure(figsize=(6, 3.2), layout="tight")
    axes = figure.subplots()
    axes.fill_between(places, low, high, alpha=0.15, linewidth=0)
    axes.plot(places, f1, marker="o")
    for place, value in zip(places, f1, strict=True):
        axes.annotate(
            f"{value:.1f}", (place, value), (0, 9), textcoords="offset points", ha="center"
        )
    axes.set_xticks(places, [str(size or "0 (default model)") for size in points])
    axes.set(xlabel="Labelled receipts", ylabel="F1, with its 95% interval", ylim=(None, 100))
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "genie"}):
        figure.savefig(PLOT, metadata={"Date": None})


if __name__ == "__main__":
    main()

"""How F1 on samples of the held-out sets grows with a packaged model's core-hours of training.

Each snapshot that `training.default` wrote is scored with no null bias. Its figures join those in
eval/results/training_curve.json, from which docs/training-curve.svg is drawn.
"""

import argparse
import json
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from safetensors import safe_open

from eval import zero_shot
from training.default.package import package

RESULTS = Path(__file__).parent / "results" / "training_curve.json"
PLOT = Path(__file__).parent.parent / "docs" / "training-curve.svg"
SETS = ("written", "sroie", "cord", "mit")

# F1 by base, then by set, then by hours.
Curves = dict[str, dict[str, dict[str, float]]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("snapshots", type=Path, nargs="*")
    args = parser.parse_args()

    curves: Curves = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    for snapshot in args.snapshots:
        with safe_open(snapshot, "pt") as stored:
            base, hours = stored.metadata()["base"], f"{float(stored.metadata()['hours']):.2f}"
        package(snapshot, folder := args.work / f"{Path(base).name}-{hours}")
        for name in SETS:
            benchmark = zero_shot.BENCHMARKS[name]
            cases = list(benchmark.cases(args.corpora, benchmark.sample))
            answers = zero_shot.answer(
                str(folder), cases, benchmark, args.work / f"{name}-{folder.name}.jsonl"
            )
            f1 = zero_shot.score(cases, answers, benchmark)[0] or 0
            curves.setdefault(base, {}).setdefault(name, {})[hours] = round(f1, 1)
        zero_shot.load.cache_clear()
        RESULTS.write_text(json.dumps(curves, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    draw(curves)


def draw(curves: Curves) -> None:
    figure = Figure(figsize=(6, 3.4), layout="tight")
    axes = figure.subplots()
    for style, (base, sets) in zip(("-", ":"), sorted(curves.items(), reverse=True), strict=False):
        for colour, name in enumerate(SETS):
            points = sorted((float(hours), f1) for hours, f1 in sets[name].items())
            label = f"{name}, {Path(base).name}"
            axes.plot(*zip(*points, strict=True), f"C{colour}o{style}", label=label)
    axes.set(xlabel="Core-hours of training", ylabel="F1", xlim=(0, None))
    axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "genie"}):
        figure.savefig(PLOT, metadata={"Date": None})


if __name__ == "__main__":
    main()

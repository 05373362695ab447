"""T5, the LSTM and the tagger on public corpora, each given the same time on one core.

CORPORA holds the corpora that the recipes in training/ name, each in a folder of its own. Cells
that are done are kept in WORK and an interrupted one resumes, so the same command goes on from
where it stopped. It prints the table of docs/benchmarks.md and writes results/comparison.json.
"""

import argparse
import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from tabulate import tabulate

import genie
from eval.cells import BENCHMARKS, Cell
from training import rows

RESULTS = Path(__file__).parent / "results" / "comparison.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--minutes", type=float, help="for every cell, in place of each corpus's own"
    )
    parser.add_argument("--jobs", type=int, default=2, help="cells at a time (default: 2)")
    parser.add_argument("--only", nargs="+", metavar="CELL", help="run these, such as mit-t5")
    args = parser.parse_args()

    cells = [Cell(args.work, data, m) for data, one in BENCHMARKS.items() for m in one.models]
    by_name = {cell.folder.name: cell for cell in cells}
    if unknown := set(args.only or ()) - by_name.keys():
        parser.error(f"no cell {unknown.pop()}. The cells are {', '.join(by_name)}")
    for benchmark in BENCHMARKS.values():
        if not benchmark.split(args.work, "test").exists():
            corpus = benchmark.corpus
            rows.write(benchmark.recipe, args.corpora / corpus, args.work / corpus)

    os.environ["OMP_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
    waiting = [by_name[name] for name in args.only or by_name if not by_name[name].is_done]
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(args.jobs, context, max_tasks_per_child=1) as pool:
        list(pool.map(Cell.run, waiting, [args.minutes] * len(waiting)))

    done = [cell for cell in cells if cell.is_done]
    results = [line for data in BENCHMARKS for line in score([c for c in done if c.data == data])]
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(table(results))


def score(cells: list[Cell]) -> list[dict[str, Any]]:
    """One line for each reading of each cell of a corpus, compared with the first."""
    if not cells:
        return []
    benchmark = BENCHMARKS[cells[0].data]
    owners = {name: cell for cell in cells for name in cell.readings}
    evaluation = genie.evaluate(
        benchmark.split(cells[0].work, "test"),
        predictions={name: cell.file(f"{name}.jsonl") for name, cell in owners.items()},
        match=benchmark.match,
    )
    return [
        {
            "data": cells[0].data,
            "model": model.name,
            "f1": round(model.f1, 1),
            "interval": [round(end, 1) for end in model.f1_interval],
            "p_value": model.difference and round(model.difference.p_value, 3),
            "in_text_f1": round(model.in_text.f1, 1),
            "rewritten_f1": round(model.rewritten.f1, 1) if model.rewritten.gold else None,
            **owners[model.name].record(),
        }
        for model in evaluation.models
    ]


def table(results: list[dict[str, Any]]) -> str:
    columns = {
        "Data": "data",
        "Model": "model",
        "F1": "f1",
        "95% interval": "interval",
        "p against T5": "p_value",
        "In the text": "in_text_f1",
        "Rewritten": "rewritten_f1",
        "Minutes": "minutes",
        "Epochs": "epochs",
        "Documents/s": "documents_per_second",
    }
    shown = [line | {"interval": "{}–{}".format(*line["interval"])} for line in results]
    shown = [line | {"p_value": "<0.001"} if line["p_value"] == 0 else line for line in shown]
    lines = [[line.get(key) for key in columns.values()] for line in shown]
    return tabulate(lines, list(columns), tablefmt="github", disable_numparse=True)


if __name__ == "__main__":
    main()

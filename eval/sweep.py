"""Time by the number of fields, the length of the text and the number of documents; cold starts.

Each model is read through Python, warm, and through the command line, from a cold start.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import psutil
from tabulate import tabulate

from eval.timing import medians, seconds
from genie import Extractor
from genie.data import read_rows

OPEN_FIELDS = [
    "total",
    "date",
    "company",
    "address",
    "phone",
    "tax",
    "cashier",
    "time",
    "receipt number",
    "change",
    "cash",
    "subtotal",
    "discount",
    "website",
    "table",
    "customer",
    "due date",
    "iban",
    "order number",
    "email",
]
CHARACTERS_A_TOKEN = 1.7
# fields, tokens, documents
CELLS = [(1, 20, 1), (4, 20, 1), (20, 20, 1), (4, 400, 1), (4, 20_000, 1)]
CELLS += [(4, 20, 100), (4, 20, 10_000)]
HEAD = ("Model", "Fields", "Tokens", "Documents", "Python, s", "Command line, s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="receipts, from which texts of each length are cut")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--most", type=float, default=60, help="skip cells of more seconds")
    args = parser.parse_args()

    corpus = "\n".join(row.text for row in read_rows(args.data))
    # Each model has a process of its own, so that the memory is that model's.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        tables = list(pool.map(partial(_sweep, corpus=corpus, most=args.most), args.models))
    print(tabulate([line for table in tables for line in table], HEAD, "github", ".3f"))


def _sweep(model: str, corpus: str, most: float) -> list[tuple[object, ...]]:
    extractor = Extractor.load(model)
    names = [field.name for field in extractor.fields] or OPEN_FIELDS
    extractor.read(corpus[:100], names[:1])
    loaded = psutil.Process().memory_info().rss / 1e9
    lines: list[tuple[object, ...]] = []
    pace = 0.0
    for fields, tokens, count in CELLS:
        if fields > len(names) or pace * fields * tokens * count > most:
            continue
        length = round(tokens * CHARACTERS_A_TOKEN)
        starts = islice(cycle(range(0, len(corpus) - length, 7)), count)
        texts = [corpus[start : start + length] for start in starts]
        read = partial(_read, extractor, texts, names[:fields])
        warm = medians({"": read}, 5 if count * tokens < 1000 else 1)[""]
        pace = warm / (fields * tokens * count)
        cold = _command(model, texts, names[:fields]) if fields == 1 or count > 100 else None
        lines.append((Path(model).name, fields, tokens, count, warm, cold))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{model}: {loaded:.2f} GB once loaded, {peak:.2f} GB at the peak.", flush=True)
    return lines


def _read(extractor: Extractor, texts: Sequence[str], names: Sequence[str]) -> None:
    list(extractor.read_many(texts, names))


def _command(model: str, texts: Sequence[str], names: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as work:
        data = Path(work) / "texts.jsonl"
        data.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "genie", "extract", str(data), "--model", model]
        command += [f"--field={name}" for name in names]
        return seconds(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))


if __name__ == "__main__":
    main()

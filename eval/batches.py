"""A job's memory as rows grow, the command line against Python, and Ray's values and scaling.

Each run is a process of its own, on one thread. Rows a second are counted from the first row
that is done to the last, so that loading the model and starting Ray are shown apart.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from genie.batch.output import ROWS, work_folder

TINY = Path(__file__).parent.parent / "tests/format1/tagger-bilstm"
NAMES = ("Anna", "Ben", "Cara", "Dev")
PYTHON = """
import json, sys, genie
model, data, out = sys.argv[1:]
extractor = genie.Extractor.load(model)
texts = [json.loads(line)["text"] for line in open(data)]
results = extractor.read_many(texts)
next(results)
open(out, "w").write(".")
for _ in results:
    pass
open(out, "a").write(".")
"""


class Timing(NamedTuple):
    """In seconds, but for the peak memory of the main process in MB."""

    start: float
    work: float
    whole: float
    peak: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=str(TINY), help="one with fields of its own")
    parser.add_argument("--data", type=Path, help="JSON Lines whose texts are repeated")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="*", default=["jsonl"])
    parser.add_argument("--speed-rows", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--ray-rows", type=int, default=15_000)
    parser.add_argument("--workers", type=int, nargs="*", default=[1, 2])
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.model, args.data, Path(folder))
        memory = [
            (kind, size, (timing := bench.command(size, kind)).peak, timing.whole)
            for kind in args.formats
            for size in args.sizes
        ]
        _print(memory, "Output", "Rows", "Peak MB", "Seconds")
        if args.repeats:
            _speed(bench, args.speed_rows, args.repeats)
        if args.workers:
            _ray(bench, args.ray_rows, args.workers)


class Bench:
    def __init__(self, model: str, data: Path | None, folder: Path) -> None:
        self._model, self._data, self._folder = model, data, folder

    def command(self, rows: int, kind: str = "jsonl", options: Sequence[str] = ()) -> Timing:
        out = self._folder / f"results.{kind}"
        out.unlink(missing_ok=True)
        command = ["-m", "genie", "extract", self._input(rows), "-m", self._model, "-o", str(out)]
        return _timed(
            [*command, *options], out if kind == "jsonl" else work_folder(out).path / ROWS
        )

    def python(self, rows: int) -> Timing:
        marks = self._folder / "marks"
        marks.unlink(missing_ok=True)
        return _timed(["-c", PYTHON, self._model, self._input(rows), str(marks)], marks)

    def values(self) -> list[object]:
        """The ids and values of the last command's JSON Lines."""
        with (self._folder / "results.jsonl").open("rb") as lines:
            return [(row["id"], row["fields"]) for row in map(json.loads, lines)]

    def _input(self, rows: int) -> str:
        texts = (
            f"pay by {n % 28 + 1} March 2026\nfrom {NAMES[n % 4]}'s city {n}" for n in range(rows)
        )
        if self._data:
            lines = self._data.read_bytes().splitlines()
            texts = (json.loads(line)["text"] for line in islice(cycle(lines), rows))
        path = self._folder / "input.jsonl"
        with path.open("w") as file:
            for number, text in enumerate(texts):
                print(json.dumps({"id": number, "text": text}), file=file)
        return str(path)


def _speed(bench: Bench, rows: int, repeats: int) -> None:
    """The best of several runs, taken in turn."""
    ways: dict[str, Callable[[int], Timing]] = {"Python": bench.python, "command": bench.command}
    runs = [[run(rows) for run in ways.values()] for _ in range(repeats)]
    best = [min(timings, key=lambda timing: timing.work) for timings in zip(*runs, strict=True)]
    lines = [
        (way, rows / t.work, 100 * best[0].work / t.work, t.whole, 100 * best[0].whole / t.whole)
        for way, t in zip(ways, best, strict=True)
    ]
    _print(lines, "Way", "Rows/s", "% of Python", "Whole run, s", "% of Python, whole run")


def _ray(bench: Bench, rows: int, counts: Sequence[int]) -> None:
    alone, expected = bench.command(rows), bench.values()
    lines = [("one process", rows / alone.work, 1.0, alone.start, rows)]
    for count in counts:
        timing = bench.command(rows, options=["--workers", str(count), "--ray"])
        same = sum(a == b for a, b in zip(bench.values(), expected, strict=True))
        speed = rows / timing.work, alone.work / timing.work
        lines.append((f"Ray, workers: {count}", *speed, timing.start, same))
    _print(lines, "Way", "Rows/s", "Speed-up", "Start, s", f"Same values, of {rows:,}")


def _timed(arguments: Sequence[str], growing: Path) -> Timing:
    """Run Python, and watch the file that grows as it works."""
    started, size, changes = time.monotonic(), 0, []
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen([sys.executable, *arguments], env=environment) as process:
        ended = 0
        while not ended:
            time.sleep(0.01)
            ended, status, usage = os.wait4(process.pid, os.WNOHANG)
            with suppress(FileNotFoundError):
                if (now := growing.stat().st_size) > size:
                    size = now
                    changes.append(time.monotonic() - started)
    if status:
        raise SystemExit(f"this run failed: {arguments}")
    whole = time.monotonic() - started
    return Timing(changes[0], max(changes[-1] - changes[0], 0.01), whole, usage.ru_maxrss / 1024)


def _print(lines: Sequence[Sequence[object]], *headers: str) -> None:
    print(tabulate(lines, headers, "github", ",.2f", ","), end="\n\n", flush=True)


if __name__ == "__main__":
    main()

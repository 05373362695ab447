"""What every recipe shares: its command line, and writing rows."""

import argparse
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

Rows = Iterable[dict[str, Any]]
Recipe = Callable[[Path], Mapping[str, Rows]]


def write(recipe: Recipe, corpus: Path, out: Path) -> None:
    """Write each split of a corpus to `out/<split>.jsonl`."""
    out.mkdir(parents=True, exist_ok=True)
    for split, rows in recipe(corpus).items():
        lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
        (out / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{out / split}.jsonl: {len(lines)} rows")


def main(recipe: Recipe, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the corpus, as its publisher lays it out")
    parser.add_argument("out", type=Path, help="the folder to write the rows to")
    args = parser.parse_args()
    if not args.corpus.is_dir():
        parser.error(f"{args.corpus} is not a folder")
    write(recipe, args.corpus, args.out)

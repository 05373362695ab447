"""SNLI (Bowman et al. 2015): pairs of sentences labelled entailment, neutral or contradiction.

The corpus folder is either of these:

- The full release, nlp.stanford.edu/projects/snli, with `snli_1.0_train.jsonl` and its dev and test
  files. Its own splits are kept.
- A folder that holds `snli`, the dev and test splits of github.com/OanaMariaCamburu/e-SNLI (commit
  7b585a3), and `snli-cad`, from github.com/acmi-lab/counterfactually-augmented-data (commit
  6f232a1). SNLI's dev split and snli-cad's train split are then the training part, and snli-cad's
  dev split is for development. Its test split overlaps SNLI's, and is left out.
"""

import csv
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from training.rows import Rows, main

SPLITS = ("train", "dev", "test")


def snli(corpus: Path) -> dict[str, Rows]:
    if (corpus / "snli_1.0_train.jsonl").is_file():
        return {split: _released(corpus / f"snli_1.0_{split}.jsonl") for split in SPLITS}
    revised = corpus / "snli-cad" / "all_combined"
    return {
        "train": [*_aligned(corpus / "snli", "dev"), *_table(revised / "train.tsv")],
        "dev": _table(revised / "dev.tsv"),
        "test": _aligned(corpus / "snli", "test"),
    }


def _released(path: Path) -> Rows:
    with path.open(encoding="utf-8") as file:
        return _pairs(map(json.loads, file))


def _table(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return _pairs(csv.DictReader(file, delimiter="\t"))


def _aligned(folder: Path, split: str) -> Rows:
    files = {"sentence1": "s1", "sentence2": "s2", "gold_label": "labels"}
    columns = [(folder / f"{n}.{split}").read_text("utf-8").splitlines() for n in files.values()]
    return _pairs(dict(zip(files, lines, strict=True)) for lines in zip(*columns, strict=True))


def _pairs(records: Iterable[Mapping[str, str]]) -> Rows:
    """A label of "-", where the annotators did not agree, is kept: Genie leaves such pairs out."""
    keys = {"premise": "sentence1", "hypothesis": "sentence2", "label": "gold_label"}
    return [{ours: record[theirs].strip() for ours, theirs in keys.items()} for record in records]


if __name__ == "__main__":
    main(snli, __doc__)

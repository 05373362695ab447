"""The NLI model's three variants, trained on the same rows and scored side by side."""

import argparse
from pathlib import Path
from typing import Any

import genie
from genie.cli.evaluate import print_scores

VARIANTS: dict[str, dict[str, Any]] = {
    "mean": {"pooling": "mean"},
    "attention": {},
    "attention-unshared": {"remove_shared": True},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the folder that training.snli wrote")
    parser.add_argument("out", type=Path, help="for the models; finished ones are not made again")
    parser.add_argument("--base", help="a GloVe file, or the model whose table to use")
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--minutes", type=float, default=30, help="for each variant")
    args = parser.parse_args()

    train, dev, test = (args.rows / f"{split}.jsonl" for split in ("train", "dev", "test"))
    shared = {"base": args.base, "epochs": args.epochs, "minutes": args.minutes}
    for name, options in VARIANTS.items():
        if not (args.out / name).exists():
            genie.train(train, args.out / name, dev=dev, arch="nli", **shared, **options)
    print_scores(genie.evaluate(test, {name: args.out / name for name in VARIANTS}))


if __name__ == "__main__":
    main()

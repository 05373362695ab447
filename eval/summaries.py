"""Summarisers beside Lead-3 and the oracle, on (text, summary) rows."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import genie
from genie.cli.evaluate import print_scores
from genie.tasks.summarisation import read_summaries
from genie.tasks.summarisation.training import mark
from genie.text.words import as_written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", type=Path, nargs="*")
    args = parser.parse_args()

    rows = read_summaries(args.data)
    marked = [mark(row) for row in rows]
    predictions = {
        "lead-3": [_summary(one.sentences[:3]) for one in marked],
        "oracle": [
            _summary(s for s, wanted in zip(one.sentences, one.labels, strict=True) if wanted[0])
            for one in marked
        ],
    }
    for model in args.models:
        summaries = genie.Summarizer.load(model).summarize_many(row.text for row in rows)
        predictions[model.name] = [{"summary": summary.text} for summary in summaries]
    print_scores(genie.evaluate(args.data, predictions=predictions))


def _summary(sentences: Iterable[str]) -> dict[str, str]:
    return {"summary": "\n".join(map(as_written, sentences))}


if __name__ == "__main__":
    main()

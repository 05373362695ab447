"""Each selector alone: its time to fit, and the values and text that it keeps of other rows."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import get_args

from tabulate import tabulate

from genie.architectures import RankerKind
from genie.data import read_rows
from genie.trainer.alignment import align
from genie.trainer.base_choice import SMALL
from genie.trainer.context import open_context
from genie.trainer.extraction import ExtractionTraining
from genie.trainer.marking import SplitRow, measure
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import prepare
from genie.trainer.schema_inference import infer_specs
from genie.trainer.selecting import fit_selector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--minutes", type=float, default=10, help="as given to genie train")
    args = parser.parse_args()

    job = ExtractionTraining.plan(read_rows(args.train), None, None, TrainOptions())
    conventions = job.options.conventions
    rows, development, test = (
        [align(row, conventions) for row in part]
        for part in (job.rows, job.development, read_rows(args.test))
    )
    specs = infer_specs(rows, job.fields, conventions, True, development)
    splits = [SplitRow(row, specs) for row in test]
    lines = []
    for kind in get_args(RankerKind):
        options = TrainOptions(base=SMALL, selector=kind, minutes=args.minutes, quiet=True)
        with (
            tempfile.TemporaryDirectory() as scratch,
            open_context(Path(scratch, "model"), kind, options, time.monotonic()) as context,
        ):
            model = prepare(options, job.rows, specs, context.device).model
            started = time.monotonic()
            selection = fit_selector(rows, specs, model, options, context)
        if selection is None:
            parser.error("no selector can be fitted to these rows")
        fitted = time.monotonic()
        scores = selection.selector.ranker.scores([split.sentences for split in splits])
        speed = len(splits) / (time.monotonic() - fitted)
        recall, share, _ = measure(splits, scores, selection.selector.cuts)
        lines.append((kind, 100 * recall, 100 * share, fitted - started, speed))
    head = ("Selector", "Values kept, %", "Text kept, %", "Seconds to fit", "Documents/s")
    print(tabulate(lines, head, tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()

"""`genie eval`: score models or files of predictions against labelled rows."""

import argparse
import json
import sys
from typing import Any

from genie.cli.options import add_checks, add_dtype, add_length, add_shared
from genie.cli.terminal import tell, telling_ocr


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "eval",
        help="score models or predictions against labelled rows",
        description="Score fields by F1, summaries by ROUGE, or sentence pairs by accuracy. "
        "Each model is compared with the first.",
        epilog="Example: genie eval test.jsonl --model runs/t5 runs/tagger --report report.html",
    )
    parser.add_argument(
        "data", metavar="DATA", help="labelled rows: a data file, hf:NAME, or a Kleister folder"
    )
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    parser.add_argument(
        "-m",
        "--model",
        metavar="DIR",
        help="default (the default), fast, folders or Hub ids",
        **several,
    )
    parser.add_argument(
        "--predictions",
        metavar="FILE",
        help="rows of answers, as genie extract, summarize or verify writes",
        **several,
    )
    parser.add_argument(
        "--match",
        choices=["strict", "loose", "value", "upper"],
        help="strict: values must be identical (the default); loose: case and spaces ignored; "
        "value: as loose, with dates and amounts by value, as --locale writes them; "
        "upper: as GEval scores (the default for the Kleister format)",
    )
    parser.add_argument(
        "--precision",
        type=float,
        metavar="P",
        help="find the --min-confidence at which these rows prove this precision, such as 0.98",
    )
    parser.add_argument(
        "--partly-labelled",
        action="store_true",
        help="in (text, field, value) rows, a field with no row is not labelled, not absent",
    )
    parser.add_argument("--json", action="store_true", help="print the scores as one JSON object")
    parser.add_argument(
        "--report", metavar="FILE.html", help="write a page of charts, errors and attention maps"
    )
    add_length(parser.add_argument_group("for summarisers"))
    add_checks(parser)
    add_dtype(parser)
    add_shared(parser)


@telling_ocr()
def run(args: argparse.Namespace) -> int:
    from genie.tasks.evaluate import evaluate

    evaluation = evaluate(
        args.data,
        args.model,
        predictions=args.predictions,
        match=args.match,
        schema=args.schema,
        checks=args.check or None,
        precision=args.precision,
        partly_labelled=args.partly_labelled,
        locale=args.locale,
        reference_date=args.reference_date,
        text_column=args.text_column,
        device=args.device,
        dtype=args.dtype,
        report=args.report,
        sentences=args.sentences,
        tokens=args.tokens,
    )
    if args.json:
        print(json.dumps(evaluation.to_dict(), indent=2))
    else:
        print_scores(evaluation)
    for note in evaluation.notes:
        tell(f"Note: {note}")
    if args.report:
        tell(f"Wrote {args.report}.")
    return 0


def print_scores(evaluation: Any) -> None:
    from rich.console import Console

    from genie.cli.views import new_table, plain

    console = Console(width=None if sys.stdout.isatty() else 1000)  # a log has no right edge
    console.print(plain(evaluation.heading))
    for order, (header, rows) in enumerate(evaluation.tables()):
        table = new_table(*header, figures=True)
        for number, row in enumerate(rows):
            table.add_row(*map(plain, row), style=None if order or number else "bold")
        console.print(table)

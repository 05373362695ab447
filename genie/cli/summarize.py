"""`genie summarize`: the sentences that best sum up each document."""

import argparse
from typing import Any

from genie.cli.documents import add_inputs, add_output, check_inputs, out_file, read_documents
from genie.cli.options import add_device, add_length, add_text_column


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "summarize",
        help="summarise documents in their own sentences",
        description="Summarise. A terminal gets plain text; a pipe or --out gets JSON Lines.",
        epilog="Example: genie summarize report.txt --model runs/news --sentences 3",
    )
    add_inputs(parser)
    parser.add_argument(
        "-m", "--model", metavar="DIR", required=True, help="a summariser's folder or Hub id"
    )
    add_length(parser)
    add_output(parser, "write JSON Lines to this .jsonl file")
    add_text_column(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    from genie.cli.results import Layout, write_results
    from genie.cli.views import print_summary
    from genie.io.inputs import files_read, paired
    from genie.io.output import check_out, summary_line

    check_inputs(args)
    if out := out_file(args):
        check_out(out, files_read(args.inputs, args.text_column), args.overwrite)
    documents = read_documents(args)

    from genie.summarizer import Summarizer

    summarizer = Summarizer.load(args.model, device=args.device)
    length = {"sentences": args.sentences, "tokens": args.tokens}
    summaries = paired(documents, lambda texts: summarizer.summarize_many(texts, **length))
    layout = Layout(summary_line, print_summary)
    return write_results(summaries, layout, out, as_lines=args.out is not None)

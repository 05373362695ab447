"""`genie summarize`: the sentences that best sum up each document."""

import argparse
from functools import partial
from typing import Any

from genie.cli.options import add_device, add_inputs, add_length, add_output, add_text_column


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
    from genie.batch.faults import isolated
    from genie.cli.inputs import documents
    from genie.cli.job import Format, Job, check_json_lines
    from genie.cli.views import print_summary
    from genie.data.output import summary_line

    check_json_lines(args, "summaries")
    job = Job(args, documents(args))
    with job.started():
        from genie.tasks.summarisation.summarizer import Summarizer

        summarizer = Summarizer.load(args.model, device=args.device)
        length = {"sentences": args.sentences, "tokens": args.tokens}
        job.resume(options=length)
        summarize = partial(summarizer.summarize_many, **length)
        form = Format(summary_line, print_summary)
        return job.finish(form, lambda read: isolated(summarize, (d.document for d in read)))

"""`genie verify`: whether each premise entails its hypothesis, contradicts it, or neither."""

import argparse
from typing import Any

from genie.cli.options import add_device, add_output


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "verify",
        help="say whether a premise entails a hypothesis",
        description="Label pairs of sentences as entailment, neutral or contradiction. A terminal "
        "gets plain text; a pipe or --out gets JSON Lines.",
        epilog='Example: genie verify -m runs/nli --premise "A dog runs." --hypothesis "It moves."',
    )
    parser.add_argument(
        "inputs", nargs="*", metavar="DATA", help='rows with a "premise" and a "hypothesis"'
    )
    parser.add_argument("--premise", metavar="TEXT", help="what is known, given in place")
    parser.add_argument("--hypothesis", metavar="TEXT", help="the statement to check against it")
    parser.add_argument(
        "-m", "--model", metavar="DIR", required=True, help="an NLI model's folder or Hub id"
    )
    add_output(parser, "write JSON Lines to this .jsonl file")
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    from genie.cli.inputs import pairs
    from genie.cli.job import Format, Job, check_json_lines
    from genie.cli.views import print_judgement
    from genie.data.output import json_line
    from genie.tasks.nli.rows import judged_row

    check_json_lines(args, "judgements")
    form = Format(lambda row, judgement, _: json_line(judged_row(row, judgement)), print_judgement)
    job = Job(args, pairs(args))
    with job.started():
        from genie.tasks.nli.verifier import Verifier

        verifier = Verifier.load(args.model, device=args.device)
        job.resume()
        return job.finish(
            form, lambda rows: verifier.verify_many((r.premise, r.hypothesis) for r in rows)
        )

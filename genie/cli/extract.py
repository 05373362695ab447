"""`genie extract`: fields from files, data sets and standard input."""

import argparse
from functools import partial
from typing import Any

from genie.cli.options import (
    add_checks,
    add_dtype,
    add_inputs,
    add_output,
    add_shared,
    count,
    out_file,
    probability,
)
from genie.errors import OptionError
from genie.schema import TYPES, as_fields

_NO_FIELDS = 'no fields to extract. Name one, as in --field "due date", or --schema.'
# Passed to `Extractor.load`. The answers depend on each of them.
_OPTIONS = ("dtype", "locale", "reference_date", "min_confidence", "precision")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "extract",
        help="extract fields from documents",
        description="Extract fields. A terminal gets a table, and a pipe gets JSON Lines.",
        epilog='Example: genie extract invoice.txt --field "due date" --field total:amount',
    )
    add_inputs(parser)
    parser.add_argument(
        "-f",
        "--field",
        action="append",
        default=[],
        metavar="NAME[:TYPE]",
        help=f"a field to extract; repeat it for more. Types: {', '.join(TYPES)}. "
        '"party[]" is a list, and "items[].price:amount" a column of a list of records',
    )
    add_checks(parser)
    parser.add_argument("-m", "--model", metavar="DIR", help="default, fast, a folder or a Hub id")
    add_output(parser, "a .jsonl, .csv, .tsv, .xlsx, .parquet or .html file, or Kleister's out.tsv")
    review = parser.add_argument_group("review").add_mutually_exclusive_group()
    review.add_argument(
        "--min-confidence",
        metavar="P",
        type=probability,
        help="mark answers below this confidence for review; none is dropped",
    )
    review.add_argument(
        "--precision",
        metavar="P",
        type=probability,
        help="mark answers for review so that this share of the rest is right",
    )
    ray = parser.add_argument_group("many processes or machines")
    ray.add_argument(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="run on the Ray cluster at this address or, with none, on a Ray on this machine",
    )
    ray.add_argument(
        "--workers", metavar="N", type=count, help="Ray workers (default: one a GPU or a core)"
    )
    add_dtype(parser)
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    from genie.batch.cluster import check_ray, joined
    from genie.batch.faults import isolated
    from genie.checks import parse_checks
    from genie.cli.formats import format_for, writer_of
    from genie.cli.inputs import documents
    from genie.cli.job import Job
    from genie.data import read_checks, read_schema
    from genie.data.field_syntax import parse_fields
    from genie.data.writers import WORKBOOK, side_files
    from genie.normalize import Conventions

    if args.ray:
        check_ray(args.ray, args.device)
    elif args.workers:
        raise OptionError("--workers counts Ray's workers. Add --ray.")
    described = read_schema(args.schema) if args.schema else ()
    fields = as_fields([*described, *parse_fields(args.field)])
    checks = [*(read_checks(args.schema) if args.schema else ()), *args.check]
    out, writer = out_file(args), writer_of(args)
    inputs = documents(args, side_files(out, fields) if out and writer else ())
    if not args.model:  # a trained model may bring fields and columns of its own
        if not fields:
            raise OptionError(_NO_FIELDS)
        parse_checks(checks, fields)
    Conventions(args.locale, args.reference_date)
    options = {name: getattr(args, name) for name in _OPTIONS}
    job = Job(args, inputs, writer)
    with job.started():
        from genie.extractor import Extractor

        # For Ray too, so that a mistake shows here and the model is downloaded only once.
        extractor = Extractor.load(args.model, device="cpu" if args.ray else args.device, **options)
        if not fields and not extractor.fields:
            raise OptionError(_NO_FIELDS)
        asked: dict[str, Any] = {"fields": fields or None, "checks": checks}
        schema = extractor.task(**asked).schema
        # What would otherwise fail after the last document is refused now.
        form = format_for(args, schema)
        if out and writer:
            job.claim(side_files(out, schema))
        if out and out.suffix.lower() == WORKBOOK:
            from genie.data.writers.workbook import check_rows

            check_rows(inputs.count() or 0, out)
        job.resume(**asked, options=options)
        if not args.ray:
            read_all = partial(extractor.read_many, **asked)
            return job.finish(form, lambda read: isolated(read_all, (d.document for d in read)))
        with joined(args.ray, args.workers, args.device) as pool:
            from genie.batch.actors import Settings, read_many

            del extractor  # only now: the pool was sized by the memory that it takes
            settings = Settings.of(args.model, options, asked)
            return job.finish(
                form, lambda read: read_many(settings, pool, (d.document for d in read))
            )

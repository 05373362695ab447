"""`genie extract`: fields from files, data sets and standard input."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from genie.cli.options import (
    add_dtype,
    add_inputs,
    add_output,
    add_shared,
    count,
    out_file,
    probability,
)
from genie.errors import OptionError
from genie.schema import TYPES, Field, as_fields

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
        help=f"a field to extract; repeat it for more. Types: {', '.join(TYPES)}",
    )
    parser.add_argument("-m", "--model", metavar="DIR", help="a model's folder or Hub id")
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
    from genie.cli.formats import format_for
    from genie.cli.inputs import documents
    from genie.cli.job import Job
    from genie.data import read_schema
    from genie.normalize import Conventions

    if args.ray:
        check_ray(args.ray, args.device)
    elif args.workers:
        raise OptionError("--workers counts Ray's workers. Add --ray.")
    inputs = documents(args)
    described = read_schema(args.schema) if args.schema else ()
    fields = as_fields([*described, *map(parse_field, args.field)])
    if not fields and not args.model:
        raise OptionError(_NO_FIELDS)
    Conventions(args.locale, args.reference_date)
    options = {name: getattr(args, name) for name in _OPTIONS}
    job = Job(args, inputs, form := format_for(args))
    with job.started():
        from genie.extractor import Extractor

        # For Ray too, so that a mistake shows here and the model is downloaded only once.
        extractor = Extractor.load(args.model, device="cpu" if args.ray else args.device, **options)
        if not fields and not extractor.fields:
            raise OptionError(_NO_FIELDS)
        if form.writer and (out := out_file(args)):
            _check_table(out, fields or extractor.fields, inputs.count)
        job.resume(fields=fields, options=options)
        if not args.ray:
            read_all = partial(extractor.read_many, fields=fields or None)
            return job.finish(lambda read: read_all(d.text for d in read))
        extractor.read_many([], fields or None)  # refuses fields that the model does not know
        del extractor
        with joined(args.ray, args.workers, args.device) as pool:
            from genie.batch.actors import Settings, read_many

            settings = Settings.of(args.model, options, fields or None)
            return job.finish(lambda read: read_many(settings, pool, (d.text for d in read)))


def _check_table(out: Path, fields: Sequence[Field], count: Callable[[], int | None]) -> None:
    """Refuse now what would otherwise fail after the last document."""
    from genie.data.writers import TABLES, WORKBOOK
    from genie.data.writers.table import check_names

    if out.suffix.lower() in TABLES:
        check_names([field.name for field in fields], out)
    if out.suffix.lower() == WORKBOOK:
        from genie.data.writers.workbook import check_rows

        check_rows(count() or 0, out)


def parse_field(option: str) -> Field:
    """A field from NAME or NAME:TYPE. A colon that no single word follows is part of the name."""
    name, _, kind = option.rpartition(":")
    if name and (kind.strip().lower() in TYPES or re.fullmatch("[A-Za-z]+", kind)):
        return Field(name.strip(), type=kind.strip().lower())
    return Field(option.strip())

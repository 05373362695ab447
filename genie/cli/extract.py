"""`genie extract`: fields from files, data sets and standard input."""

import argparse
import re
from itertools import chain
from pathlib import Path
from typing import Any

from genie.cli.options import add_shared
from genie.errors import OptionError
from genie.schema import TYPES, Field, as_fields


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "extract",
        help="extract fields from documents",
        description="Extract fields. A terminal gets a table; a pipe or --out gets JSON Lines.",
        epilog='Example: genie extract invoice.txt --field "due date" --field total:amount',
    )
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text file, a data set (.jsonl, .csv, .tsv), or - for a text on standard input",
    )
    parser.add_argument("--text", action="append", default=[], help="a text, given in place")
    parser.add_argument(
        "-f",
        "--field",
        action="append",
        default=[],
        metavar="NAME[:TYPE]",
        help=f"a field to extract; repeat it for more. Types: {', '.join(TYPES)}",
    )
    parser.add_argument("-m", "--model", metavar="DIR", help="a model's folder or Hub id")
    parser.add_argument("-o", "--out", metavar="FILE", help="write JSON Lines to this .jsonl file")
    parser.add_argument("--overwrite", action="store_true", help="replace --out if it exists")
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    from genie.cli.results import write_results
    from genie.io import read_schema
    from genie.io.inputs import Document, paired, read_inputs, readable
    from genie.io.output import check_out
    from genie.text.forms import Conventions

    if not args.inputs and not args.text:
        raise OptionError(
            'nothing to read. Name a file, give --text "...", or - for standard input.'
        )
    described = read_schema(args.schema) if args.schema else ()
    fields = as_fields([*described, *map(parse_field, args.field)])
    no_fields = OptionError(
        'no fields to extract. Name one, as in --field "due date", or --schema.'
    )
    if not fields and not args.model:
        raise no_fields
    Conventions(args.locale, args.reference_date)
    out = Path(args.out) if args.out not in (None, "-") else None
    if out:
        check_out(out, [*args.inputs, *filter(None, [args.schema])], args.overwrite)
    literal = [Document("--text", text) for text in args.text]
    documents = readable(chain(literal, read_inputs(args.inputs, args.text_column)))

    from genie.extractor import Extractor

    extractor = Extractor.load(
        args.model, device=args.device, locale=args.locale, reference_date=args.reference_date
    )
    if not fields and not extractor.fields:
        raise no_fields
    results = paired(documents, lambda texts: extractor.read_many(texts, fields or None))
    return write_results(results, out, as_json=args.out is not None)


def parse_field(option: str) -> Field:
    """A field from NAME or NAME:TYPE. A colon that no single word follows is part of the name."""
    name, _, kind = option.rpartition(":")
    if name and (kind.strip().lower() in TYPES or re.fullmatch("[A-Za-z]+", kind)):
        return Field(name.strip(), type=kind.strip().lower())
    return Field(option.strip())

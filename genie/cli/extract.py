"""`genie extract`: fields from files, data sets and standard input."""

import argparse
import re
from itertools import chain
from typing import TYPE_CHECKING, Any

from genie.cli.documents import add_inputs, add_output, check_inputs, out_file, read_documents
from genie.cli.options import add_shared
from genie.errors import OptionError
from genie.result import Result
from genie.schema import TYPES, Field, as_fields

if TYPE_CHECKING:
    from genie.io.inputs import Document


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "extract",
        help="extract fields from documents",
        description="Extract fields. A terminal gets a table; a pipe or --out gets JSON Lines.",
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
    add_output(parser, "write JSON Lines to this .jsonl file, or the Kleister format to out.tsv")
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    from genie.cli.results import Layout, write_results
    from genie.cli.views import print_fields
    from genie.io import read_schema
    from genie.io.inputs import files_read, paired
    from genie.io.output import check_out, kleister_line, result_line, takes_pairs
    from genie.text.forms import Conventions

    check_inputs(args)
    described = read_schema(args.schema) if args.schema else ()
    fields = as_fields([*described, *map(parse_field, args.field)])
    no_fields = OptionError(
        'no fields to extract. Name one, as in --field "due date", or --schema.'
    )
    if not fields and not args.model:
        raise no_fields
    Conventions(args.locale, args.reference_date)
    layout = Layout(result_line, print_fields, _ambiguous)
    if out := out_file(args):
        if pairs := takes_pairs(out, args.inputs, args.text_column):
            layout = Layout(kleister_line, print_fields, _ambiguous_or_unasked)
        read = files_read([*args.inputs, *filter(None, [args.schema])], args.text_column)
        check_out(out, read, args.overwrite, pairs=pairs)
    documents = read_documents(args)

    from genie.extractor import Extractor

    extractor = Extractor.load(
        args.model, device=args.device, locale=args.locale, reference_date=args.reference_date
    )
    if not fields and not extractor.fields:
        raise no_fields
    results = paired(documents, lambda texts: extractor.read_many(texts, fields or None))
    return write_results(results, layout, out, as_lines=args.out is not None)


def _ambiguous(document: "Document", result: Result) -> dict[str, int]:
    found = chain.from_iterable(result.evidence.values())
    count = sum(entry.method == "ambiguous" for entry in found)
    return {"Ambiguous values: {:,}. --locale or --reference-date settles them.": count}


def _ambiguous_or_unasked(document: "Document", result: Result) -> dict[str, int]:
    from genie.io.output import is_asked

    count = sum(not is_asked(name, document) for name, value in result.fields.items() if value)
    warning = "Answers left out, since their document's keys do not ask for them: {:,}."
    return _ambiguous(document, result) | {warning: count}


def parse_field(option: str) -> Field:
    """A field from NAME or NAME:TYPE. A colon that no single word follows is part of the name."""
    name, _, kind = option.rpartition(":")
    if name and (kind.strip().lower() in TYPES or re.fullmatch("[A-Za-z]+", kind)):
        return Field(name.strip(), type=kind.strip().lower())
    return Field(option.strip())

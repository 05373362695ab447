"""The inputs and the output file of a command that answers document by document."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from genie.errors import OptionError

if TYPE_CHECKING:
    from genie.io.inputs import Document


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add INPUT and --text."""
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text file, a data set (.jsonl, .csv, .tsv, Kleister's in.tsv.xz), "
        "or - for a text on standard input",
    )
    parser.add_argument("--text", action="append", default=[], help="a text, given in place")


def add_output(parser: argparse.ArgumentParser, description: str) -> None:
    """Add --out and --overwrite."""
    parser.add_argument("-o", "--out", metavar="FILE", help=description)
    parser.add_argument("--overwrite", action="store_true", help="replace --out if it exists")


def check_inputs(args: argparse.Namespace) -> None:
    if not args.inputs and not args.text:
        raise OptionError(
            'nothing to read. Name a file, give --text "...", or - for standard input.'
        )


def out_file(args: argparse.Namespace) -> Path | None:
    """The file to write, or None for standard output."""
    return Path(args.out) if args.out not in (None, "-") else None


def read_documents(args: argparse.Namespace) -> Iterator["Document"]:
    """The documents to answer. Raises if none can be read, so call it before loading a model."""
    from genie.io.inputs import Document, read_inputs, readable

    literal = [Document("--text", text) for text in args.text]
    return readable(chain(literal, read_inputs(args.inputs, args.text_column)))

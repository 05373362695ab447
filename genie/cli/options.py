"""Options that mean the same in every command."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from genie.architectures import Dtype


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add INPUT and --text."""
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a document (.txt, .pdf, .docx, .html, .eml), a scan or photo (.jpg, .png, .tif, "
        ".webp), a data set (.jsonl, .csv, .xlsx, .parquet, hf:NAME), a folder, a pattern such as "
        '"mail/**/*.eml", or - for standard input',
    )
    parser.add_argument("--text", action="append", default=[], help="a text, given in place")


def add_output(parser: argparse.ArgumentParser, description: str) -> None:
    """Add --out and --overwrite."""
    description += ". If the job is stopped, the same command resumes it"
    parser.add_argument("-o", "--out", metavar="FILE", help=description)
    parser.add_argument("--overwrite", action="store_true", help="replace --out if it exists")


def out_file(args: argparse.Namespace) -> Path | None:
    """The file to write, or None for standard output."""
    return Path(args.out) if args.out not in (None, "-") else None


def add_shared(parser: argparse.ArgumentParser) -> None:
    """Add --schema, --text-column, --locale, --reference-date and --device."""
    group = parser.add_argument_group("shared options")
    group.add_argument("--schema", metavar="FILE", help="the fields, in a JSON or YAML file")
    add_text_column(group)
    group.add_argument(
        "--locale", help="how the documents write dates and numbers, such as en_US or de_DE"
    )
    group.add_argument(
        "--reference-date", metavar="YYYY-MM-DD", help='the day from which "tomorrow" is counted'
    )
    add_device(group)


def add_text_column(group: Any) -> None:
    group.add_argument(
        "--text-column",
        metavar="NAME",
        help="the column or key that holds the text (default: text)",
    )


def add_device(group: Any) -> None:
    group.add_argument("--device", help="cpu, cuda or mps (default: cuda if it works, or else cpu)")


def add_dtype(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dtype",
        choices=get_args(Dtype),
        help="the model's data type (default: the fastest that the machine has)",
    )


def add_checks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check",
        action="append",
        default=[],
        metavar="RULE",
        help='what must hold between the fields, such as "net + tax = total"; repeat it for more',
    )


def add_length(group: Any) -> None:
    """Add --sentences and --tokens."""
    for option, unit in {"--sentences": "sentences", "--tokens": "words"}.items():
        group.add_argument(option, metavar="N", type=count, help=f"the most {unit} in a summary")


def count(option: str) -> int:
    if not option.isdecimal() or int(option) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up; got {option!r}")
    return int(option)


def probability(option: str) -> float:
    with suppress(ValueError):
        if 0 <= float(option) <= 1:
            return float(option)
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, such as 0.9; got {option!r}")

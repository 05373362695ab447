"""Options that mean the same in every command."""

import argparse


def add_shared(parser: argparse.ArgumentParser) -> None:
    """Add --schema, --text-column, --locale, --reference-date and --device."""
    group = parser.add_argument_group("shared options")
    group.add_argument("--schema", metavar="FILE", help="the fields, in a JSON or YAML file")
    group.add_argument(
        "--text-column",
        metavar="NAME",
        help="the column or key that holds the text (default: text)",
    )
    group.add_argument(
        "--locale", help="how the documents write dates and numbers, such as en_US or de_DE"
    )
    group.add_argument(
        "--reference-date", metavar="YYYY-MM-DD", help='the day from which "tomorrow" is counted'
    )
    group.add_argument("--device", help="cpu, cuda or mps (default: the best one available)")

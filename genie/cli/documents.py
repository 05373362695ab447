"""The inputs and the output file of a command that answers document by document."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from genie.errors import DataError, OptionError

if TYPE_CHECKING:
    from genie.data.inputs import Input


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add INPUT and --text."""
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a document (.txt, .pdf, .docx, .html, .eml), a data set (.jsonl, .csv, .xlsx, "
        '.parquet, hf:NAME), a folder, a pattern such as "mail/**/*.eml", or - for standard input',
    )
    parser.add_argument("--text", action="append", default=[], help="a text, given in place")


def add_output(parser: argparse.ArgumentParser, description: str) -> None:
    """Add --out and --overwrite."""
    description += ". If the job is stopped, the same command resumes it"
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


class Inputs:
    """What a command was given to read, less what it writes itself."""

    def __init__(self, args: argparse.Namespace) -> None:
        from genie.batch.job import work_folder
        from genie.data.sources import files_read, find_sources, inode
        from genie.data.writers import texts_folder

        self._texts, self._column = args.text, args.text_column
        names, out = args.inputs, out_file(args)
        written: list[Path | int] = [out, work_folder(out), texts_folder(out)] if out else []
        for stream in (sys.stdout, sys.stderr):  # the shell may send them into a folder of inputs
            with suppress(OSError):
                written.append(stream.fileno())
        own = set(filter(None, map(inode, written)))
        if out and work_folder(out).exists():  # the shell's `*` now matches the unfinished output
            names = [name for name in names if inode(name) not in own]
        self._sources = find_sources(names, own, self._column)
        if out and (place := inode(out)):
            schema = filter(None, [getattr(args, "schema", None)])
            if place in map(inode, chain(files_read(self._sources, self._column), schema)):
                raise DataError(f"{out} is also an input. Give --out another name.")

    def documents(self) -> Iterator["Input"]:
        """Raises if none can be read, so call it before loading a model."""
        from genie.data.inputs import Input, read_inputs, readable

        literal = [Input("--text", text) for text in self._texts]
        return readable(chain(literal, read_inputs(self._sources, self._column)))

    def count(self) -> int | None:
        from genie.data.inputs import count_inputs

        count = count_inputs(self._sources, self._column)
        return None if count is None else count + len(self._texts)

    def fingerprint(self) -> str:
        from genie.batch.fingerprints import digest, of_files
        from genie.data.sources import files_read

        files = of_files(files_read(self._sources, self._column))
        return digest([self._texts, self._column, files])

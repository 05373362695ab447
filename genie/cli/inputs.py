"""What a job reads: documents, or the pairs of sentences of `genie verify`."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from genie.batch.fingerprints import digest
from genie.batch.output import work_folder
from genie.cli.options import out_file
from genie.data.inputs import Input, count_inputs, opened, read_inputs
from genie.data.sources import files_read, find_sources, inode
from genie.errors import OptionError
from genie.tasks.nli.judgement import checked_sentence
from genie.tasks.nli.rows import PairRow, read_pairs_to_judge

Item = TypeVar("Item", Input, PairRow)


@dataclass(frozen=True)
class Inputs(Generic[Item]):
    """items: each after a fingerprint, which also covers pipes, the Hub and files that rows name.

    options: all else that decides what is read. count: how many items there are, if known.
    opened: reads an item's file, which a job that resumes does only for those still to do.
    """

    noun: str
    items: Iterator[tuple[str, Item]]
    files: Sequence[Path]
    options: object
    count: Callable[[], int | None] = lambda: None
    opened: Callable[[Item], Item] = lambda item: item


def documents(args: argparse.Namespace, side_files: Iterable[Path] = ()) -> Inputs[Input]:
    """What a command was given to read, less what it writes itself."""
    names, texts, column, out = args.inputs, args.text, args.text_column, out_file(args)
    if not names and not texts:
        raise OptionError(
            'nothing to read. Name a file, give --text "...", or - for standard input.'
        )
    written: list[Path | int] = [out, work_folder(out).path, *side_files] if out else []
    for stream in (sys.stdout, sys.stderr):  # the shell may send them into a folder of inputs
        with suppress(OSError):
            written.append(stream.fileno())
    own = set(filter(None, map(inode, written)))
    if out and work_folder(out).path.exists():  # the shell's `*` now matches the unfinished output
        names = [name for name in names if inode(name) not in own]
    sources = find_sources(names, own, column)

    def count() -> int | None:
        found = count_inputs(sources, column)
        return None if found is None else found + len(texts)

    read = chain((Input("--text", text) for text in texts), read_inputs(sources, column))
    items = ((digest([one.id, one.text, one.sha256, not one.error]), one) for one in read)
    files = list(files_read(sources, column))
    return Inputs("documents", items, files, (texts, column), count, opened)


def pairs(args: argparse.Namespace) -> Inputs[PairRow]:
    in_place = {"premise": args.premise, "hypothesis": args.hypothesis}
    given = [checked_sentence(role, text) for role, text in in_place.items() if text is not None]
    if len(given) == 1 or not (given or args.inputs):
        raise OptionError("give both --premise and --hypothesis, or name a file of pairs.")
    literal = [PairRow(given[0], given[1])] if given else []
    rows = chain(literal, *map(read_pairs_to_judge, args.inputs))
    items = ((digest([row.id, row.premise, row.hypothesis]), row) for row in rows)
    return Inputs("pairs", items, list(map(Path, args.inputs)), given)

"""The files that a job's inputs stand for: folders and patterns are opened up, in order."""

import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from genie.data.readers.kleister import companions, kleister_input

STANDARD_INPUT = "-"

Inode = tuple[int, int]


class Source(NamedTuple):
    """A name to read, or a place where nothing can be read and the reason."""

    name: str
    error: str | None = None


def inode(file: str | Path | int) -> Inode | None:
    """What a file or folder is under any of its names, or None if there is none."""
    try:
        status = os.stat(file)  # noqa: PTH116 - it may be an open file's number
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def find_sources(
    inputs: Iterable[str], own: Collection[Inode] = (), text_column: str | None = None
) -> list[Source]:
    """Each input or, for a folder or a pattern, its files but for hidden ones and the job's `own`.

    The list is made before any is read, so files that appear during the job are not part of it.
    """
    sources: list[Source] = []
    for name in inputs:
        if name == STANDARD_INPUT or kleister_input(name, text_column):
            sources.append(Source(name))
        elif os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            empty = Source(name, f"{name}: this folder has no files. Check the path.")
            sources += list(_walk([name], own)) or [empty]
        elif re.search(r"[*?[]", name) and inode(name) is None:
            unmatched = Source(name, f"{name}: no such file, and none matches. Check the path.")
            matches = glob.glob(name, recursive=True)  # noqa: PTH207 - it may be absolute
            outside = [match for match in matches if not _is_within(match, own)]
            sources += list(dict.fromkeys(_walk(outside, own))) or [unmatched]
        else:
            sources.append(Source(name))
    return sources


def files_read(sources: Iterable[Source], text_column: str | None = None) -> Iterator[Path]:
    """The files that belong to the inputs, which output must never replace."""
    for source in sources:
        documents = kleister_input(source.name, text_column)
        yield from [documents, *companions(documents)] if documents else [Path(source.name)]


def _is_within(name: str, own: Collection[Inode]) -> bool:
    return inode(Path(name).parent) in own


def _walk(names: Iterable[str], own: Collection[Inode]) -> Iterator[Source]:
    """Links are followed, except into a folder that they stand in, whose files come anyway."""
    waiting: list[tuple[Path, tuple[Inode, ...]]]
    waiting = [(path, ()) for path in sorted(map(Path, names), reverse=True)]
    while waiting:
        path, above = waiting.pop()
        place = inode(path)
        if place in own or place in above:
            continue
        if place is None or path.is_file():
            yield Source(str(path) if str(path) != STANDARD_INPUT else str(path.absolute()))
        elif not path.is_dir():  # reading a pipe that no one feeds would never end
            yield Source(str(path), f"{path}: a pipe or a device. Name it as an input, or move it.")
        else:
            try:
                inside = [file for file in path.iterdir() if not file.name.startswith(".")]
            except OSError as error:
                yield Source(str(path), f"{path}: cannot open this folder ({error.strerror}).")
            else:
                waiting += [(file, (*above, place)) for file in sorted(inside, reverse=True)]

"""Data sets on the Hugging Face Hub. Only a name that starts with `hf:` is ever sent there."""

import re
from collections.abc import Iterator
from typing import Any

from genie.data.names import listed
from genie.data.readers.frames import read_mappings
from genie.data.readers.lines import Record
from genie.errors import DataError

PREFIX = "hf:"
# With an owner, a name cannot be taken for one of the library's own loaders, such as "json".
_NAME = re.compile(
    rf"{PREFIX}(?:/+datasets/)?/*(\w[\w.-]*/\w[\w.-]*)(?:/(\w[\w.-]*))?(?::(\w[\w.]*))?"
)


def read_hub(name: str) -> Iterator[Record]:
    """The rows of `hf:owner/name[/subset][:split]`, streamed. No code of the data set's is run."""
    if not (parts := _NAME.fullmatch(name)):
        raise DataError(f"{name}: write a Hub data set as hf:owner/name[/subset][:split].")
    from datasets import load_dataset

    repository, subset, split = parts.groups()
    try:
        rows = _split(load_dataset(repository, subset, streaming=True), split, name)
        if rows.features:
            rows = rows.decode(False)  # images and sound, which are never read
        for record in read_mappings(rows, rows.features, f"{name}, "):
            yield record._replace(remote=True)
    except DataError:
        raise
    except Exception as error:  # the library, the Hub and the network each have their own
        reason = " ".join(str(error).split())[:300]
        raise DataError(
            f"{name}: cannot read it from the Hub ({reason}). Check the name and the connection, "
            "and run `hf auth login` if it is private."
        ) from None


def _split(splits: Any, wanted: str | None, name: str) -> Any:
    """A split is never guessed, since a model could be scored on the rows that it learnt."""
    if wanted in splits or (wanted is None and len(splits) == 1):
        return splits[wanted or next(iter(splits))]
    example = f"{name.removesuffix(f':{wanted}')}:{next(iter(splits))}"
    raise DataError(f"{name}: its splits are {listed(map(str, splits))}. Name one: {example}.")

"""Whether an evaluation is of sentence pairs, of summaries, or of fields of any name."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from genie.architectures import SUMMARISERS
from genie.data import Data
from genie.errors import OptionError
from genie.metrics.systems import Named
from genie.tasks.nli.rows import holds_sentence_pairs
from genie.tasks.summarisation.rows import SUMMARY, columns_of


def scores_pairs(data: Data, models: Named, text_column: str | None) -> bool:
    """A model at hand decides, and otherwise the data."""
    for _, source in models:
        if not isinstance(source, str | os.PathLike | None):
            return hasattr(source, "verify_many")
        if source is not None and Path(source).is_dir():
            return _architecture(Path(source)) == "nli"
    return text_column is None and holds_sentence_pairs(data)


def scores_summaries(
    data: Data, models: Named, predictions: Named, text_column: str | None, *, for_fields: bool
) -> bool:
    """Models decide, and predictions only where there are none.

    for_fields: an option was given that only extraction takes.
    """
    if not models:
        return not for_fields and all(
            _are_summaries(source, data, text_column) for _, source in predictions
        )
    kinds = {_is_summarizer(source, data, text_column) for _, source in models}
    if len(kinds) > 1:
        raise OptionError(
            "some of the models are summarisers and some are not. Check their names, and score "
            "each kind apart."
        )
    return kinds.pop()


def _are_summaries(source: Any, data: Data, text_column: str | None) -> bool:
    """Flat rows that answer other columns of the data too are extracted fields."""
    given = columns_of(source, text_column)
    if SUMMARY not in given or "fields" in given:
        return False
    labelled = columns_of(data, text_column)
    if "sentences" in given and "sentences" not in labelled:
        return True
    return (given & labelled) - {"sentences"} == {SUMMARY} and "fields" not in labelled


def _is_summarizer(source: Any, data: Data, text_column: str | None) -> bool:
    if not isinstance(source, str | os.PathLike):
        return hasattr(source, "summarize_many")
    folder = Path(source)
    if not folder.is_dir():
        if SUMMARY not in columns_of(data, text_column):
            return False
        from genie.models.loading import locate

        name = source if isinstance(source, str) else folder
        folder = locate(name)
    return _architecture(folder) in SUMMARISERS


def _architecture(folder: Path) -> object:
    """A damaged folder is left to the loader, which says what is wrong with it."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads((folder / "genie.json").read_bytes())["architecture"]
    return None

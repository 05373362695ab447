"""The models and predictions that an evaluation compares, and which answer is to which row."""

import os
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track

import genie
from genie.data.names import listed
from genie.errors import DataError, OptionError
from genie.rows import Row

Named = list[tuple[str, Any]]
_Item = TypeVar("_Item")


def named_models(model: Any) -> Named:
    """Each model with its name, which is empty where the loaded model is to give it."""
    if isinstance(model, Mapping):
        named = [(str(name), source) for name, source in model.items()]
    else:
        sources = model if isinstance(model, list | tuple) else [model]
        named = [(_path_name(source), source) for source in sources]
    if not named:
        raise OptionError("no model was given. Name one, or pass None for the default.")
    return named


def named_predictions(predictions: Any) -> Named:
    """Each set of predictions with its name."""
    if predictions is None:
        return []
    if isinstance(predictions, Mapping):
        return [(str(name), rereadable(source)) for name, source in predictions.items()]
    first = predictions[0] if isinstance(predictions, list | tuple) and predictions else None
    several = isinstance(first, Iterable | os.PathLike) and not isinstance(first, Mapping)
    sources = predictions if several else [predictions]
    return [(_path_name(source) or "predictions", rereadable(source)) for source in sources]


def given(options: Mapping[str, object]) -> list[str]:
    return [name for name, value in options.items() if value is not None]


def loaded(kind: str, source: Any, **options: Any) -> Any:
    """The model that a source names, or that it is. kind: the class, which is imported late."""
    if isinstance(source, str | os.PathLike | None):
        return getattr(genie, kind).load(source and os.fspath(source), **options)
    for name in given(options):
        raise OptionError(f"{name} cannot change a loaded model. Give it to {kind}.load.")
    return source


def rereadable(data: Any) -> Any:
    """The same rows, in a form that a look at the first does not use up."""
    return list(data) if isinstance(data, Iterator) else data


def distinct(name: str, earlier: Collection[str]) -> str:
    """The name, numbered if an earlier system has it."""
    return f"{name} ({len(earlier) + 1})" if name in earlier else name


def timed(answers: Iterable[_Item], total: int) -> tuple[list[_Item], float]:
    """A model's lazy answers, and how many it gave a second. A terminal shows a progress bar."""
    if sys.stderr.isatty():
        answers = track(answers, "Scoring", total, console=Console(stderr=True), transient=True)
    started = time.perf_counter()
    return list(answers), total / max(time.perf_counter() - started, 1e-9)


def _path_name(source: Any) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""


def join(gold: Sequence[Row], predicted: Sequence[Row]) -> tuple[list[Row | None], list[str]]:
    """Each gold row's prediction, or None if it failed or is missing, and notes on the gaps."""
    by_id = all(row.id is not None or row.error for row in (*gold, *predicted))
    joined = _join_by_id(gold, predicted) if by_id else _join_by_position(gold, predicted)
    rows = [row if row and not row.error else None for row in joined]
    notes = []
    if lacking := rows.count(None):
        notes.append(f"no answer for {lacking:,} of {len(gold):,} rows, which count as missed.")
    spare = sum(row.id is not None for row in predicted) - sum(map(bool, joined))
    if by_id and spare:
        notes.append(f"ids that are not in the data, and so are not scored: {spare:,}.")
    return rows, notes


def _index(rows: Sequence[Row]) -> dict[str | None, Row]:
    index: dict[str | None, Row] = {}
    for row in rows:
        if row.id in index:
            raise DataError(
                f'{row.origin}: the id "{row.id}" is also used in {index[row.id].origin}. '
                "Give each row its own."
            )
        if row.id is not None:
            index[row.id] = row
    return index


def _join_by_id(gold: Sequence[Row], predicted: Sequence[Row]) -> list[Row | None]:
    wanted, given = _index(gold), _index(predicted)
    if given and not given.keys() & wanted.keys():
        raise DataError(
            f"{predicted[0].origin}: none of the predictions' ids ({listed(map(str, given))}) is "
            f"in the data ({listed(map(str, wanted))}). Use the same ids, or none."
        )
    return [given.get(row.id) for row in gold]


def _join_by_position(gold: Sequence[Row], predicted: Sequence[Row]) -> list[Row | None]:
    _index(predicted)
    remedy = 'Give every row an "id" in both, or keep the rows in the same order.'
    if len(predicted) > len(gold):
        raise DataError(
            f"{predicted[len(gold)].origin}: more predictions than the data's {len(gold):,} "
            f"rows. {remedy}"
        )
    texts = {row.text for row in gold} - {""}
    for wanted, row in zip(gold, predicted, strict=False):
        other_id = None not in (row.id, wanted.id) and row.id != wanted.id
        if other_id or (row.text != wanted.text and row.text in texts):
            raise DataError(f"{row.origin}: not the same document as {wanted.origin}. {remedy}")
    return [*predicted, *[None] * (len(gold) - len(predicted))]

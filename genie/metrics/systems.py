"""The models and the sets of predictions that an evaluation compares, each with a name."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeVar

from rich.console import Console
from rich.progress import track

import genie
from genie.errors import OptionError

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


def loaded(kind: Literal["Summarizer", "Verifier"], source: Any, device: str | None) -> Any:
    """The model that a source names, or that it is."""
    if isinstance(source, str | os.PathLike):
        return getattr(genie, kind).load(os.fspath(source), device=device)
    if device is not None:
        raise OptionError(f"device cannot change a loaded model. Give it to {kind}.load.")
    return source


def rereadable(data: Any) -> Any:
    """The same rows, in a form that a look at the first does not use up."""
    return list(data) if isinstance(data, Iterator) else data


def distinct(name: str, earlier: Collection[str]) -> str:
    """The name, numbered if an earlier system has it."""
    return f"{name} ({len(earlier) + 1})" if name in earlier else name


def with_progress(answers: Iterable[_Item], total: int) -> Iterable[_Item]:
    """A model's answers, behind a progress bar on a terminal."""
    if not sys.stderr.isatty():
        return answers
    return track(answers, "Scoring", total, console=Console(stderr=True), transient=True)


def _path_name(source: Any) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""

"""What training gives: its result, and a model card that holds none of the training text."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from genie.models.folder import Trained
from genie.schema import Field
from genie.trainer.checkpoint import Progress
from genie.trainer.data_report import DataReport
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe

# With fewer development rows, a score says little. From this F1 on, there is little left to gain.
FEW_ROWS, GOOD_F1 = 10, 99


@dataclass(frozen=True)
class TrainResult:
    """What training made. It can stand for its folder: `Extractor.load(train(...))`.

    f1: on the development split, case and spaces ignored; None where there was none. For
        a summariser it is the mean of ROUGE-1 and ROUGE-2, and for an NLI model the accuracy;
        those have no `fields` or `data`.
    start_f1: on the same rows before training, where it started from a Genie model.
    """

    path: Path
    fields: tuple[Field, ...]
    f1: float | None
    epochs: float
    data: DataReport | None
    start_f1: float | None = None

    def __fspath__(self) -> str:
        return str(self.path)


def verdict(recipe: Recipe[Any], progress: Progress) -> str:
    """What training an extractor gained, how far to trust that, and what would gain more."""
    f1, start, rows = progress.best_f1, progress.start_f1, progress.development_rows
    if f1 is None or rows is None:
        return "There were too few rows to hold any out, so it is not known whether it is better."
    before = "" if start is None else f", against {start:.1f} before training"
    said = [f"Development F1 {f1:.1f} on {rows} row{'s' * (rows > 1)}{before}."]
    if start is not None and not progress.best_step:
        said.append("Training made it worse, so the weights that it started with are kept.")
    elif start is not None and f1 < start:
        said.append("That is worse than its start, though chance could explain it.")
    if rows < FEW_ROWS:
        said.append("So few rows mean little: score more with `genie eval`.")
    is_cut_short = progress.epochs < recipe.epochs
    if f1 < GOOD_F1:
        more = "More --minutes" if is_cut_short else "More rows, or more exact labels,"
        said.append(f"{more} would help most.")
    return " ".join(said)


def model_card(
    options: TrainOptions,
    recipe: Recipe[Any],
    data: DataReport,
    progress: Progress,
    trained: Trained,
) -> str:
    selector = trained.selector
    reading = f"\nIts selector for long texts is `{selector.kind}`." if selector else ""
    calibration, checked = trained.calibration, ", with a verifier" * bool(trained.verifier)
    reading += "\nIts confidence is " + (
        f"calibrated on {calibration.rows} rows{checked}." if calibration else "not calibrated."
    )
    score = _score("F1, with case and spaces ignored,", progress)
    if progress.start_f1 is not None:
        score += f" Before training it was {progress.start_f1:.1f}."
    origin = _origin(replace(options, lora=recipe.lora), recipe.base, data.rows, progress)
    return _card(
        "information-extraction",
        f"{origin}\n{score}{reading}\n\n{data.table('github')}",
        'Extractor.load("path/to/this/folder").read("some text").fields',
    )


def summariser_card(options: TrainOptions, base: str | None, rows: int, progress: Progress) -> str:
    return _card(
        "summarization",
        f"{_origin(options, base, rows, progress)}\n{_score('mean of ROUGE-1 and -2', progress)}",
        'Summarizer.load("path/to/this/folder").summarize("some text").text',
    )


def nli_card(options: TrainOptions, base: str, rows: int, progress: Progress) -> str:
    vectors = f"Its frozen word vectors come from `{_name(base)}`."
    return _card(
        "text-classification, natural-language-inference",
        f"{_origin(options, None, rows, progress)} {vectors}\n{_score('accuracy', progress)}",
        'Verifier.load("path/to/this/folder").verify("a premise", "a hypothesis").label',
    )


def _name(base: str) -> str:
    """A card is shared, so it gives no path on this machine."""
    return Path(base).resolve().name if Path(base).exists() else base


def _origin(options: TrainOptions, base: str | None, rows: int, progress: Progress) -> str:
    origin = f"fine-tuned from `{_name(base)}`" if base else "trained from scratch"
    return (
        f"A `{options.arch}` model, {origin}{' with LoRA' * options.lora} by Genie "
        f"{version('genie-ie')},\non {rows} rows for {progress.epochs:.1f} epochs."
    )


def _score(measure: str, progress: Progress) -> str:
    if progress.best_f1 is None:
        return "There were too few rows for a development split, so it has no score."
    return (
        f"Its {measure} on {progress.development_rows} development rows is {progress.best_f1:.1f}. "
        "The checkpoint was chosen on those rows, so score other rows for a figure to rely on."
    )


def _card(tag: str, about: str, call: str) -> str:
    return f"""---
library_name: genie-ie
tags: [{tag}]
---

# Genie model

{about}

```python
import genie

genie.{call}
```

A model can give away parts of its training text. Share it as you would share that text.
"""

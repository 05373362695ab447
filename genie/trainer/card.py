"""The model card. It gives counts and field names, and none of the training text."""

from importlib.metadata import version
from pathlib import Path

from genie.trainer.checkpoint import Progress
from genie.trainer.options import TrainOptions
from genie.trainer.survey import Survey


def model_card(options: TrainOptions, base: str | None, data: Survey, progress: Progress) -> str:
    if base and Path(base).is_dir():
        base = Path(base).resolve().name
    origin = f"fine-tuned from `{base}`" if base else "trained from scratch"
    score = "There were too few rows for a development split, so it has no score."
    if progress.best_f1 is not None:
        score = (
            f"Its F1 on {progress.development_rows} development rows is {progress.best_f1:.1f}, "
            "with case and spaces ignored. The checkpoint was chosen on those rows, so score "
            "other rows for a figure to rely on."
        )
    return f"""---
library_name: genie-ie
tags: [information-extraction]
---

# Genie model

A `{options.arch}` model, {origin}{" with LoRA" * options.lora} by Genie {version("genie-ie")},
on {data.rows} rows for {progress.epochs:.1f} epochs.
{score}

{data.table("github")}

```python
from genie import Extractor

Extractor.load("path/to/this/folder").read("some text").fields
```

A model can give away parts of its training text. Share it as you would share that text.
"""

"""`train`: read and check the data, then hand over to the part that needs torch."""

import time
from dataclasses import fields as dataclass_fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genie.data import read_rows, read_schema
from genie.errors import OptionError
from genie.schema import suggestion
from genie.tasks.nli.rows import read_labelled_pairs
from genie.tasks.summarisation.rows import read_summaries
from genie.trainer.options import TrainOptions

if TYPE_CHECKING:
    from genie.trainer.result import TrainResult


def train(
    data: Any, out: str | Path, *, dev: Any = None, schema: Any = None, **options: Any
) -> "TrainResult":
    """Train a model on (text, values), (text, summary) or NLI rows, and write it to `out`.

    data, dev: a path, rows, or a `datasets.Dataset`. With no `dev`, some rows are held out.
    schema: a file, or fields; with none, every labelled field is trained.
    options: those of `TrainOptions`.
    """
    started = time.monotonic()
    known = [option.name for option in dataclass_fields(TrainOptions)]
    for name in options.keys() - known:
        raise OptionError(f'`train` has no option "{name}".{suggestion(name, known)}')
    chosen = TrainOptions(**options)
    if schema is not None and (chosen.summarises or chosen.arch == "nli"):
        kind = "a summariser" if chosen.summarises else "an NLI model"
        raise OptionError(f"{kind} has no fields. Leave out the schema.")
    if chosen.arch == "nli":
        labelled = read_labelled_pairs(data)
        dev_labelled = None if dev is None else read_labelled_pairs(dev)

        from genie.tasks.nli.training import train_nli

        return train_nli(labelled, dev_labelled, chosen, Path(out), started)
    if chosen.summarises:
        pairs = read_summaries(data, text_column=chosen.text_column)
        dev_pairs = None if dev is None else read_summaries(dev, text_column=chosen.text_column)

        from genie.tasks.summarisation.training import train_summariser

        return train_summariser(pairs, dev_pairs, chosen, Path(out), started)
    read = partial(
        read_rows, text_column=chosen.text_column, partly_labelled=chosen.partly_labelled
    )
    rows, dev_rows = read(data), None if dev is None else read(dev)
    fields = None if schema is None else read_schema(schema)

    from genie.trainer.extraction import ExtractionTraining

    return ExtractionTraining.plan(rows, dev_rows, fields, chosen).run(Path(out), started)

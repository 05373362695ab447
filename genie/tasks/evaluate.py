"""`evaluate`: tell fields, summaries and sentence pairs apart, and score each in its own way."""

import datetime
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from genie.architectures import SUMMARISERS, Dtype
from genie.data import Data
from genie.errors import OptionError
from genie.metrics.evaluation import FieldOptions, evaluate_fields
from genie.metrics.matching import Match
from genie.metrics.scores import Evaluation
from genie.metrics.systems import Named, given, named_models, named_predictions, rereadable
from genie.schema import FieldsLike
from genie.tasks.nli.evaluation import evaluate_nli
from genie.tasks.nli.rows import holds_sentence_pairs
from genie.tasks.summarisation.evaluation import evaluate_summaries
from genie.tasks.summarisation.rows import SUMMARY, columns_of


def evaluate(
    data: Data,
    model: Any = None,
    *,
    predictions: Any = None,
    match: Match | None = None,
    schema: os.PathLike[str] | FieldsLike | None = None,
    checks: Iterable[str] | None = None,
    precision: float | None = None,
    partly_labelled: bool = False,
    locale: str | None = None,
    reference_date: str | datetime.date | None = None,
    text_column: str | None = None,
    device: str | None = None,
    dtype: Dtype | None = None,
    report: str | os.PathLike[str] | None = None,
    sentences: int | None = None,
    tokens: int | None = None,
) -> Evaluation | Any:  # with Any for the other kinds, callers that score fields need no narrowing
    """Score models or predictions against labelled rows, and compare each with the first.

    Summarisers and predicted summaries are scored by ROUGE, and give a `RougeEvaluation`. Pairs
    of sentences are scored by accuracy, and give an `NliEvaluation`.

    model: a folder, a Hub id, an `Extractor`, a `Summarizer` or a `Verifier`. With no predictions
        either, the default model.
    predictions: a file, rows, or the results of `read_many`, `summarize_many` or `verify_many`.
        Each of the two may also be a list of those, or a dict that names them.
    match: "strict"; "loose" to ignore case and spaces; "value" to also match dates and amounts by
        value, as `locale` writes them; or "upper" to score as GEval does. By default "upper" for
        data in the Kleister format, and otherwise "strict".
    schema: the fields to score, and how to ask for them. By default, all that are labelled.
    checks: what must hold between the fields that a model gives, besides the schema's own.
    precision: from 0 to 1. Find the `min_confidence` from which these rows prove it.
    partly_labelled: in a long table, a field with no row is not labelled, rather than absent.
    report: an HTML file to write.
    sentences, tokens: the longest summary that a summariser may write.
    """
    data, sets = rereadable(data), named_predictions(predictions)
    models = named_models(model) if model is not None or not sets else []
    options = FieldOptions(
        match,
        schema,
        report,
        locale,
        reference_date,
        dtype,
        checks,
        precision,
        partly_labelled or None,
    )
    for_fields = given(vars(options))
    length = {"sentences": sentences, "tokens": tokens}
    if _scores_pairs(data, models, text_column):
        if unused := for_fields + given(length | {"text_column": text_column}):
            raise OptionError(f"{unused[0]} does not apply to pairs of sentences. Leave it out.")
        return evaluate_nli(data, models, sets, device)
    if _scores_summaries(data, models, sets, text_column, for_fields=bool(for_fields)):
        if for_fields:
            raise OptionError(f"{for_fields[0]} is for fields, not for summaries. Leave it out.")
        return evaluate_summaries(
            data, models, sets, length=length, text_column=text_column, device=device
        )
    if for_summaries := given(length):
        raise OptionError(f"{for_summaries[0]} is for summarisers, not for fields. Leave it out.")
    return evaluate_fields(data, models, sets, options, text_column, device)


def _scores_pairs(data: Data, models: Named, text_column: str | None) -> bool:
    """A model at hand decides, and otherwise the data."""
    for _, source in models:
        if not isinstance(source, str | os.PathLike | None):
            return hasattr(source, "verify_many")
        if source is not None and Path(source).is_dir():
            return _architecture(Path(source)) == "nli"
    return text_column is None and holds_sentence_pairs(data)


def _scores_summaries(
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

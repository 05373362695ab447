"""The answers to be scored, one for each gold row, from a model or from predictions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from genie.data import read_predictions
from genie.data.cells import AMBIGUOUS, side_column
from genie.data.names import find_name, listed
from genie.data.output import quotes_in, result_keys
from genie.errors import DataError, SchemaError
from genie.metrics.reliability import Rated, probability, rated
from genie.metrics.systems import join, timed
from genie.result import Evidence, Result
from genie.rows import Row, fingerprint, label_text
from genie.schema import Field

if TYPE_CHECKING:
    from genie.extractor import Extractor


@dataclass(frozen=True)
class Answer:
    """One document's predicted values, their confidences and quotes, by gold field name."""

    fields: Mapping[str, Rated]
    evidence: Mapping[str, Sequence[Evidence]]


@dataclass(frozen=True)
class Answers:
    """rows: None for a document with no prediction, or one that failed.

    explain: reads a text again, this time with attention.
    """

    rows: Sequence[Answer | None]
    notes: list[str] = field(default_factory=list)
    documents_per_second: float | None = None
    trained_on_rows: int | None = None
    explain: Callable[[str], Answer] | None = None


def from_model(extractor: "Extractor", gold: Sequence[Row], fields: Sequence[Field]) -> Answers:
    """Run the model over the gold texts, timing all but its loading."""
    own = [known.name for known in extractor.fields]
    asked = {
        wanted.name: replace(wanted, name=name)
        for wanted in fields
        if (name := find_name(wanted.name, own) if own else wanted.name)
    }
    unknown = listed(wanted.name for wanted in fields if wanted.name not in asked)
    if not asked:
        raise SchemaError(f"the data labels {unknown}, but the model's fields are {listed(own)}.")

    def answer(result: Result) -> Answer:
        given = {name: sent.name for name, sent in asked.items() if sent.name in result.fields}
        values = {name: rated(result, own) for name, own in given.items()}
        return Answer(values, {name: result.evidence[own] for name, own in given.items()})

    # A row is asked only for the fields that it labels, since no other is scored.
    groups: dict[tuple[str, ...], list[int]] = {}
    for index, row in enumerate(gold):
        groups.setdefault(tuple(name for name in asked if name in row.fields), []).append(index)
    results: Iterable[tuple[int, Result]] = (
        pair
        for names, group in groups.items()
        for pair in zip(
            group,
            extractor.read_many((gold[i].text for i in group), [asked[name] for name in names]),
            strict=True,
        )
    )
    found, speed = timed(results, len(gold))
    rows = [answer(result) for _, result in sorted(found, key=lambda pair: pair[0])]
    seen = sum(fingerprint(row.text) in extractor.trained_on for row in gold)
    notes = []
    if seen:
        notes.append(f"trained on {seen:,} of these {len(gold):,} rows, so its scores run high.")
    if len(asked) < len(fields):
        notes.append(
            f"does not know {unknown}, which count as missed. --schema scores fewer fields."
        )

    def explain(text: str) -> Answer:
        return answer(extractor.read(text, list(asked.values()), attention=True))

    return Answers(rows, notes, speed, seen, explain)


def from_predictions(
    data: Any, gold: Sequence[Row], names: Sequence[str], text_column: str | None
) -> Answers:
    """Join a file, rows or `Result`s to the gold rows."""
    if isinstance(data, Iterable) and not isinstance(data, str | PathLike | Mapping):
        is_table = hasattr(data, "iloc") or hasattr(data, "features")
        data = data if is_table else [result_keys(r) if isinstance(r, Result) else r for r in data]
    predicted = read_predictions(data, names, text_column=text_column, documents=len(gold))
    given = list(dict.fromkeys(name for row in predicted for name in row.fields))
    if given and not set(given) & set(names):
        raise DataError(
            f"{predicted[0].origin}: the predictions have the fields {listed(given)}, but the "
            f"data labels {listed(names)}. Use the same names."
        )
    joined, notes = join(gold, predicted)
    rows = [
        _answer(row, wanted.text) if row else None for wanted, row in zip(gold, joined, strict=True)
    ]
    return Answers(rows, notes)


def _answer(row: Row, text: str) -> Answer:
    evidence, absent = (_by_field(row, key) for key in ("evidence", "absent"))
    fields = {
        name: _rated_by_columns(row, name)
        or Rated(values, _confidences(evidence.get(name)), probability(absent.get(name)))
        for name, values in row.fields.items()
    }
    return Answer(fields, {name: quotes_in(found, text) for name, found in evidence.items()})


def _rated_by_columns(row: Row, name: str) -> Rated | None:
    """A table has one confidence a field. For a list that is the lowest, which rates no value."""
    confidence, status = (
        find_name(side_column(name, s), row.extra) for s in ("confidence", "status")
    )
    if confidence is None:
        return None
    values, number = row.fields[name], probability(row.extra[confidence])
    if not values and status and row.extra[status] == AMBIGUOUS:
        return Rated(values, [(None, number)])
    return Rated(values, [(label_text(values[0]), number)] if len(values) == 1 else [], number)


def _by_field(row: Row, key: str) -> dict[str, object]:
    written = row.extra.get(key)
    entries = written.items() if isinstance(written, Mapping) else ()
    return {find_name(str(name), row.fields) or name: entry for name, entry in entries}


def _confidences(entries: object) -> list[tuple[str | None, float]]:
    return [
        (
            None if entry["value"] is None else str(entry["value"]),
            probability(entry.get("confidence")),
        )
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, Mapping) and "value" in entry
    ]

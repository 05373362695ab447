"""The answers to be scored, one for each gold row, from a model or from predictions."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from genie.data import ResultRow, read_predictions
from genie.data.names import find_name, listed
from genie.documents import Document
from genie.errors import DataError, SchemaError
from genie.metrics.matching import labels_of
from genie.metrics.records import columns_of, has_records
from genie.metrics.reliability import Answer
from genie.metrics.systems import join, timed
from genie.result import Result
from genie.rows import Row, fingerprint
from genie.schema import Field, FieldSpec

if TYPE_CHECKING:
    from genie.extractor import Extractor


@dataclass(frozen=True)
class Answers:
    """rows: None for a document with no prediction, or one that failed.

    choices: the fields, each with its column or None, that are known to have fixed options.
    trained_on: the indexes of the rows that the model was trained on.
    explain: reads the row at an index again, this time with attention.
    """

    rows: Sequence[Answer | None]
    notes: list[str] = field(default_factory=list)
    choices: Collection[tuple[str, str | None]] = ()
    documents_per_second: float | None = None
    trained_on: Collection[int] | None = None
    explain: Callable[[int], Answer] | None = None


def from_model(
    extractor: "Extractor", gold: Sequence[Row], fields: Sequence[Field], **context: Any
) -> Answers:
    """Run the model over the gold documents, timing all but its loading. context: `read_many`'s."""
    own = {known.name: known for known in extractor.fields}
    asked = {
        wanted.name: _as_learnt(wanted, own[name]) if name else wanted
        for wanted in fields
        if (name := find_name(wanted.name, own)) or not (own and extractor.fixed)
    }
    labelled = list(dict.fromkeys(name for row in gold for name in labels_of(row)))
    unknown = [name for name in labelled if name not in asked]
    if unknown == labelled:
        raise SchemaError(
            f"the data labels {listed(unknown)}, but the model's fields are {listed(own)}."
        )
    if context.get("checks"):
        asked |= {name: Field(name) for name in own if not find_name(name, asked)}
    # A row is asked only for the fields that it labels, unless a check may need the others.
    groups: dict[tuple[str, ...], list[int]] = {}
    for index, row in enumerate(gold):
        names = asked if context.get("checks") else asked.keys() & labels_of(row).keys()
        groups.setdefault(tuple(name for name in asked if name in names), []).append(index)
    spellings, columns = {sent.name: name for name, sent in asked.items()}, columns_of(gold)

    def results() -> Iterator[tuple[int, Result]]:
        for names, group in groups.items():
            documents = (gold[index].source or gold[index].text for index in group)
            found = extractor.read_many(documents, [asked[name] for name in names], **context)
            yield from zip(group, found, strict=True)

    def explain(index: int) -> Answer:
        row = gold[index]
        sent = [asked[name] for names, group in groups.items() if index in group for name in names]
        result = extractor.read(row.source or row.text, sent, attention=True, **context)
        return _respelt(Answer.of(result), spellings, columns)

    found, speed = timed(results(), len(gold))
    found.sort(key=lambda pair: pair[0])
    seen = {
        index for index, row in enumerate(gold) if fingerprint(row.text) in extractor.trained_on
    }
    notes = _check_notes([result for _, result in found])
    if seen:
        notes.append(
            f"trained on {len(seen):,} of these {len(gold):,} rows, so its scores run high."
        )
    if unknown:
        notes.append(
            f"does not know {listed(unknown)}, which count as missed. --schema scores fewer fields."
        )
    rows = [_respelt(Answer.of(result), spellings, columns) for _, result in found]
    learnt = [replace(one, name=spellings[name]) for name, one in own.items() if name in spellings]
    return Answers(rows, notes, _choices([*fields, *learnt]), speed, seen, explain)


def from_predictions(
    data: Any, gold: Sequence[Row], fields: Sequence[Field], text_column: str | None
) -> Answers:
    """Join a file, rows or `Result`s to the gold rows."""
    if isinstance(data, Iterable) and not isinstance(data, str | PathLike | Mapping):
        is_table = hasattr(data, "iloc") or hasattr(data, "features")
        data = data if is_table else list(map(_as_row, data))
    names, columns = [one.name for one in fields], columns_of(gold)
    predicted = read_predictions(data, names, text_column=text_column, documents=len(gold))
    given = list(dict.fromkeys(name for row in predicted for name in labels_of(row)))
    if given and not set(given) & set(names):
        raise DataError(
            f"{predicted[0].origin}: the predictions have the fields {listed(given)}, but the "
            f"data labels {listed(names)}. Use the same names."
        )
    joined, notes = join(gold, predicted)
    rows: list[Answer | None] = []
    for wanted, row in zip(gold, joined, strict=True):
        if row is None:
            rows.append(None)
            continue
        _check_shapes(wanted, row, columns)
        result = ResultRow.from_row(row).located(wanted.source or Document.plain(wanted.text))
        # A result holds text, and a prediction that is stored as a number is matched as one.
        answer = Answer(labels_of(row), result.evidence, result.absent)
        rows.append(_respelt(answer, {name: name for name in answer.fields}, columns))
    return Answers(rows, notes, _choices(fields))


def _as_row(item: Any) -> Any:
    if isinstance(item, Result):
        return (item if isinstance(item, ResultRow) else ResultRow(**vars(item))).to_dict()
    return item


def _as_learnt(wanted: Field, learnt: Field) -> Field:
    """Under the model's own names. A record is asked for with all the cells that it learnt."""
    if not (wanted.fields and learnt.fields):
        return replace(wanted, name=learnt.name)
    given = {one.name: one for one in wanted.fields}
    columns = [
        replace(given[name], name=one.name)
        if (name := find_name(one.name, given))
        else Field(one.name)
        for one in learnt.fields
    ]
    return replace(wanted, name=learnt.name, fields=columns)


def _respelt(
    answer: Answer, names: Mapping[str, str], columns: Mapping[str, Sequence[str]]
) -> Answer:
    """Under the gold `names`, each record with the cells that are labelled and no others."""

    def cells(name: str, item: Any) -> Any:
        if not (isinstance(item, Mapping) and columns.get(name)):
            return item
        return {column: item.get(find_name(column, item)) for column in columns[name]}

    fields, evidence = (
        {names[n]: [cells(names[n], one) for one in own] for n, own in part.items() if n in names}
        for part in (answer.fields, answer.evidence)
    )
    return Answer(fields, evidence, {names.get(n, n): sure for n, sure in answer.absent.items()})


def _check_shapes(gold: Row, predicted: Row, columns: Mapping[str, Sequence[str]]) -> None:
    for name, values in labels_of(predicted).items():
        labels = labels_of(gold).get(name)
        if labels and values and has_records(labels) != has_records(values):
            shape = "records" if has_records(labels) else "plain values"
            raise DataError(
                f'{predicted.origin}: the data labels "{name}" with {shape}, and this row does '
                "not. Give it the same shape, or leave the field out with --schema."
            )
        given = dict.fromkeys(cell for record in predicted.records.get(name, ()) for cell in record)
        if labels and given and not any(find_name(column, given) for column in columns[name]):
            raise DataError(
                f'{predicted.origin}: "{name}" has the cells {listed(given)}, but the data labels '
                f"{listed(columns[name])}. Use the same names."
            )


def _choices(fields: Iterable[Field]) -> set[tuple[str, str | None]]:
    return {
        (one.name, part.name if one.fields else None)
        for one in fields
        for part in one.fields or [one]
        if FieldSpec(part).options
    }


def _check_notes(results: Sequence[Result]) -> list[str]:
    failed = Counter(
        text for one in results for text, holds in one.checks.items() if holds is False
    )
    return [f'"{text}" fails on {n:,} of {len(results):,} rows.' for text, n in failed.items()]

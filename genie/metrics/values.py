"""The date, time or number that a label stands for, however it is spelt."""

import datetime
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from genie.normalize import Conventions, Normaliser
from genie.rows import Label, Row, label_text

_LONGEST = 60  # characters; no single value is longer
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_TIME = re.compile(r"([01][0-9]|2[0-3])(:[0-5][0-9]){1,2}")
_DATE = re.compile(r"([0-9]{4}|-)(-[0-9]{2}){1,2}")
_CODE = re.compile(r"0[0-9]+|[A-Za-z]+[0-9]{5,}")
_PLAIN = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]{1,2})?")
_ROUNDED = re.compile(r"-?[1-9]([.,][0-9]{1,15})?E[+-][0-9]{2}")
_MIDNIGHT = re.compile(r" (0?0:00(:00)?|12:00(:00)? AM)$")
# The forms in which a spreadsheet saves a date, a time or a number.
_SAVED = re.compile(
    r"(?!\d{4}-\d\d-\d\d$)\d{1,4}([/.-])\d\d?\1\d{1,4}"
    r"|(\d\d?(-|\. ))?[^\W\d]{3,4}[ -]\d\d(\d\d)?|\d\d?-[^\W\d]{3,4}"
    r"|\d\d?\.? [^\W\d]{3,11}\.? \d{4}|[^\W\d]{3,9} \d\d?, \d{4}"
    r"|\d\d?(:\d\d){1,2}( [AP]M)?"
    r"|[(−-]?[$€£¥]? ?(?!0\d)\d+([.,'’\s]\d+)*(\s?[€%])?[)-]?"
)


class Reading(NamedTuple):
    """values: several where the text is ambiguous. unit: of an amount, as written."""

    kind: str = ""
    values: tuple[str, ...] = ()
    unit: str | None = None


class Saved(str):
    """A label in a form that a spreadsheet may have given it. values: what it may stand for."""

    values: tuple[str, ...] = ()


def is_text(label: object) -> bool:
    """Whether a label is known to be spelt as its author wanted."""
    return isinstance(label, str) and not isinstance(label, Saved)


def value_key(label: Label) -> Hashable:
    """The number, time or date that a label stores, or spells in normal form; else None."""
    if isinstance(label, Saved):
        return value_key(label.values[0]) if len(label.values) == 1 else None
    text = label_text(label)
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if _TIME.fullmatch(text):
        return datetime.time.fromisoformat(text)
    return text if _DATE.fullmatch(text) else None


@lru_cache(maxsize=100_000)
def read_value(text: str, locale: str | None = None) -> Reading:
    """What a text is if it is one value and no more. A code, 00123 or R120030, is none."""
    if _PLAIN.fullmatch(text):
        return Reading("amount", (text,))
    if len(text) > _LONGEST or _CODE.fullmatch(text.strip()) or not re.search(r"\d", text):
        return Reading()
    normaliser = Normaliser(text, Conventions(locale))
    for kind in ("date", "time", "amount"):
        if mention := normaliser.read(0, len(text), kind):
            rest = f"{text[: mention.start]} {text[mention.end :]}".replace(mention.unit or " ", "")
            if not re.search(r"\w", rest):
                return Reading(kind, mention.readings, mention.unit)
    return Reading()


def serial_date(label: Label) -> str | None:
    """The day that a spreadsheet saves as 46167 if its cell has lost the format of a date."""
    if not (isinstance(label, Saved) and re.fullmatch("[1-7][0-9]{4}", label)):
        return None
    return (datetime.date(1899, 12, 30) + datetime.timedelta(int(label))).isoformat()


def spreadsheet_labels(rows: Sequence[Row], locale: str | None = None) -> list[Row]:
    """The rows, with each label that a spreadsheet may have changed in a CSV as a `Saved`.

    The rest of its column settles a label such as 3/4/2026, and failing that the locale.
    """
    cells: dict[Hashable, set[str]] = defaultdict(set)
    for row in (row for row in rows if row.untyped):
        for column, label in _labels(row):
            if isinstance(label, str) and _SAVED.fullmatch(bare := _MIDNIGHT.sub("", label)):
                cells[column].add(bare)
    readings = {column: _read_column(sorted(own), locale) for column, own in cells.items()}

    def saved(row: Row, column: Hashable, label: Any) -> Any:
        if not is_text(label):
            return label
        if _ROUNDED.fullmatch(label):
            values = _unrounded(label, row.text)
        else:
            values = readings.get(column, {}).get(_MIDNIGHT.sub("", label), ())
        marked = Saved(label)
        marked.values = values
        return marked if values else label

    def marked(row: Row) -> Row:
        fields = {n: tuple(saved(row, n, one) for one in own) for n, own in row.fields.items()}
        records = {
            name: tuple({c: saved(row, (name, c), cell) for c, cell in one.items()} for one in own)
            for name, own in row.records.items()
        }
        return replace(row, fields=fields, records=records)

    return [marked(row) if row.untyped else row for row in rows]


def _labels(row: Row) -> Iterator[tuple[Hashable, Label | None]]:
    for name, labels in row.fields.items():
        yield from ((name, label) for label in labels)
    for name, records in row.records.items():
        yield from (((name, column), cell) for one in records for column, cell in one.items())


def _read_column(labels: Sequence[str], locale: str | None) -> dict[str, tuple[str, ...]]:
    """The column is read as one document, whose plain values settle the others."""
    between = " ;\n"
    column, start, readings = Normaliser(between.join(labels)), 0, {}
    for label in labels:
        kind, values, _ = read_value(label)
        if len(values) > 1:
            mention = column.read(start, start + len(label), kind)
            is_settled = mention and len(mention.readings) == 1
            values = (
                mention.readings if mention and is_settled else read_value(label, locale).values
            )
        readings[label] = values
        start += len(label) + len(between)
    return readings


def _unrounded(label: str, text: str) -> tuple[str, ...]:
    """1.23E+11 has lost digits, which only its document can give back."""
    number = Decimal(label.replace(",", "."))
    lost = number.adjusted() + 1 - len(number.as_tuple().digits)
    if lost <= 0:
        return (label_text(number),)
    spaced = (re.sub(r"\D", "", run) for run in re.findall(r"[0-9]+(?:[ ,.-][0-9]+)+", text))
    figures = {Decimal(run) for run in (*re.findall(r"[0-9]+", text), *spaced) if len(run) < 100}
    alike = sorted(figure for figure in figures if 2 * abs(figure - number) <= 10**lost)
    return tuple(map(label_text, alike or [number]))

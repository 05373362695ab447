"""What the data holds, told before training starts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabulate import tabulate

from genie.metrics.values import Saved
from genie.normalize import kinds_of
from genie.schema import FieldSpec
from genie.text.vocabulary import Vocabulary
from genie.trainer.alignment import AlignedRow
from genie.trainer.dataset import never_absent

ROWS_SHOWN = 5
# Above this share of unknown letters, a multilingual base is worth suggesting.
POORLY_READ = 0.01


@dataclass
class FieldReport:
    """rewritten, not_found: the origin of each such value's row.
    made_absent: no row lacks it, so some examples are made to.
    by_value: how many of its labels are in a form that a spreadsheet gave them.
    """

    name: str
    form: str
    absent: int = 0
    quoted: int = 0
    rewritten: list[str] = field(default_factory=list)
    not_found: list[str] = field(default_factory=list)
    learnt_unquoted: bool = False
    made_absent: bool = False
    by_value: int = 0


@dataclass(frozen=True)
class DataReport:
    rows: int
    development_rows: int
    fields: Sequence[FieldReport]
    unknown_characters: str
    unknown_letter_share: float

    def table(self, style: str = "simple") -> str:
        lines = [
            (
                repr(one.name)[1:-1],
                one.form,
                one.quoted + len(one.rewritten) + len(one.not_found),
                one.quoted,
                len(one.rewritten),
                len(one.not_found),
                one.absent,
            )
            for one in self.fields
        ]
        head = ("field", "form", "values", "quoted", "rewritten", "not found", "absent")
        return tabulate(lines, head, tablefmt=style, disable_numparse=[0])

    def __str__(self) -> str:
        lines = [f"{self.rows} rows to train on, {self.development_rows} for development."]
        lines += ["", self.table(), ""]
        for one in self.fields:
            if one.rewritten:
                lines.append(f"{one.name!r} differs from its quote in {_some(one.rewritten)}.")
            if one.not_found and not one.learnt_unquoted:
                lines.append(
                    f"{one.name!r} is not in the text of {_some(one.not_found)}. "
                    "Those labels are not trained on: check them."
                )
            if one.by_value:
                lines.append(
                    f"{one.name!r} has {one.by_value} labels as a spreadsheet saves them. They "
                    "are matched by value."
                )
        if names := ", ".join(repr(one.name) for one in self.fields if one.made_absent):
            lines.append(
                f"No training row lacks {names}, so some examples are made by taking a value out "
                "of its text. Real rows with absent fields would teach more."
            )
        if self.unknown_characters:
            lines.append(
                f"The model reads {' '.join(self.unknown_characters)} through ASCII stand-ins; "
                "values keep the true characters."
            )
        if self.unknown_letter_share > POORLY_READ:
            lines.append(
                f"That is {self.unknown_letter_share:.0%} of all letters, so a multilingual base "
                "may read this data better: for T5, --base google/mt5-small."
            )
        return "\n".join(lines)


def data_report(
    rows: Sequence[AlignedRow],
    development: int,
    specs: Sequence[FieldSpec],
    vocabulary: Vocabulary,
    can_write: bool,
) -> DataReport:
    characters: Counter[str] = Counter()
    for row in rows:
        characters.update(row.row.text)
    unknown = [
        character
        for character, _ in characters.most_common()
        if character.isprintable() and not character.isspace() and not vocabulary.knows(character)
    ]
    letters = sum(count for character, count in characters.items() if character.isalpha())
    share = sum(characters[c] for c in unknown if c.isalpha()) / max(letters, 1)
    fields = [_field(rows, s, column, can_write) for s in specs for column in s.columns or [None]]
    made = {spec.field.name for spec in never_absent(rows[: len(rows) - development], specs)}
    for one, spec in zip(fields, (s for s in specs for _ in s.columns or [None]), strict=True):
        one.made_absent = spec.field.name in made
    return DataReport(len(rows) - development, development, fields, "".join(unknown[:20]), share)


def _field(
    rows: Sequence[AlignedRow], spec: FieldSpec, column: FieldSpec | None, can_write: bool
) -> FieldReport:
    """A column has a line of its own, on which an empty cell counts as absent."""
    name, own, cell = spec.field.name, column or spec, column.field.name if column else None
    is_learnt = can_write and bool(own.options or own.generates)
    found = FieldReport(f"{name}.{cell}" if cell else name, _form(own), learnt_unquoted=is_learnt)
    for row in rows:
        labels = row.labels(name, cell)
        found.absent += row.lacks(name) or (len(row.records.get(name, ())) - len(labels)) * bool(
            cell
        )
        for one in labels:
            if not one.spans:
                found.not_found.append(row.row.origin)
            elif one.is_written_at(row.row.text, one.spans[0]):
                found.quoted += 1
            else:
                found.rewritten.append(row.row.origin)
                found.by_value += (
                    isinstance(one.label, Saved)
                    and not (own.rewrites or own.style)
                    and not kinds_of(one.value)
                )
    return found


def _form(spec: FieldSpec) -> str:
    if spec.field.choices:
        form = "choice"
    elif spec.generates:
        form = "generated"
    elif spec.rewrites:
        form = "learnt rewrite"
    elif spec.style:
        form = "house style"
    else:
        form = "as written" if spec.field.type == "text" else spec.field.type
    form += f" ({spec.label_type})" if spec.label_type else ""
    return form + (f" ({spec.locale})" if spec.locale else "") + (", list" * spec.field.many)


def _some(origins: Sequence[str]) -> str:
    """The first few rows, with the file that they share named once."""
    distinct = list(dict.fromkeys(origins))
    first, *others = distinct[:ROWS_SHOWN]
    shown = ", ".join([first, *(origin.rpartition(" ")[2] for origin in others)])
    more = len(distinct) - ROWS_SHOWN
    return f"{shown} and {more} more" if more > 0 else shown

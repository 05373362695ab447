"""What the data holds, told before training starts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabulate import tabulate

from genie.schema import FieldSpec
from genie.text.vocabulary import Vocabulary
from genie.trainer.alignment import AlignedRow

ROWS_SHOWN = 5
# Above this share of unknown letters, a multilingual base is worth suggesting.
POORLY_READ = 0.01


@dataclass
class FieldReport:
    """rewritten, not_found: the origin of each such value's row."""

    name: str
    form: str
    absent: int = 0
    quoted: int = 0
    rewritten: list[str] = field(default_factory=list)
    not_found: list[str] = field(default_factory=list)
    learnt_unquoted: bool = False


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
    fields = [_field(rows, spec, can_write) for spec in specs]
    return DataReport(len(rows) - development, development, fields, "".join(unknown[:20]), share)


def _field(rows: Sequence[AlignedRow], spec: FieldSpec, can_write: bool) -> FieldReport:
    name = spec.field.name
    found = FieldReport(
        name, _form(spec), learnt_unquoted=can_write and bool(spec.options or spec.generates)
    )
    for row in rows:
        found.absent += row.fields.get(name) == []
        for aligned in row.fields.get(name, ()):
            if not aligned.spans:
                found.not_found.append(row.row.origin)
            elif aligned.is_written_at(row.row.text, aligned.spans[0]):
                found.quoted += 1
            else:
                found.rewritten.append(row.row.origin)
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
    return form + (f" ({spec.locale})" if spec.locale else "") + (", list" * spec.field.many)


def _some(origins: Sequence[str]) -> str:
    """The first few rows, with the file that they share named once."""
    distinct = list(dict.fromkeys(origins))
    first, *others = distinct[:ROWS_SHOWN]
    shown = ", ".join([first, *(origin.rpartition(" ")[2] for origin in others)])
    more = len(distinct) - ROWS_SHOWN
    return f"{shown} and {more} more" if more > 0 else shown

"""What every source of the default model's data gives: texts, and what may be asked of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from genie.text.words import Span

YES_NO = ("true", "false")


@dataclass(frozen=True)
class Slot:
    """A field and its true answer in one text. With no spans and nothing chosen, it is absent.

    names: labels or questions that all mean this field.
    spans: where its values stand, in order; a value that is named again stands here once.
    many: it is a list by nature. Any other slot may also be asked for as a list.
    choices, chosen: the options, and the true ones. A yes-or-no field has `YES_NO`.
    columns: the cells of a record. Each column's `rows` says which record each span is in.
    """

    names: Sequence[str]
    spans: Sequence[Span] = ()
    description: str | None = None
    many: bool = False
    choices: Sequence[str] = ()
    chosen: Sequence[str] = ()
    type: str = "auto"
    columns: Sequence["Slot"] = ()
    rows: Sequence[int] = ()

    @property
    def present(self) -> bool:
        return bool(self.spans or self.chosen) or any(column.spans for column in self.columns)


@dataclass(frozen=True)
class Sample:
    text: str
    slots: Sequence[Slot]
    kind: str = ""
    language: str = "en"

"""What every source of the default adapter's data gives: texts, and what may be asked of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from genie.text.words import Span


@dataclass(frozen=True)
class Slot:
    """A field and its true answer in one text. With no spans and nothing chosen, it is absent.

    names: labels that all mean this field, in plain small letters.
    spans: where its values stand, in order; a value that is named again stands here once.
    many: it is a list by nature. Any other slot may also be asked for as a list.
    choices, chosen: the options, and the true ones. A yes-or-no field has `YES_NO`.
    """

    names: Sequence[str]
    spans: Sequence[Span] = ()
    description: str | None = None
    question: str | None = None
    many: bool = False
    choices: Sequence[str] = ()
    chosen: Sequence[str] = ()

    @property
    def present(self) -> bool:
        return bool(self.spans or self.chosen)


@dataclass(frozen=True)
class Sample:
    text: str
    slots: Sequence[Slot]


YES_NO = ("true", "false")

"""What the extractor and the trainer ask of every model."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from genie.result import Weight
from genie.schema import FieldSpec
from genie.text.passages import Passage
from genie.text.vocabulary import Vocabulary
from genie.text.words import Span

if TYPE_CHECKING:
    from torch import nn


class Query(NamedTuple):
    """fits: whether a span of the text may be the value of a field that has a `kind`.
    open: the fields whose next likeliest answers are wanted too.
    """

    passage: Passage
    specs: Sequence[FieldSpec]
    fits: Callable[[FieldSpec, Span], bool] | None = None
    open: Collection[FieldSpec] = ()


class Answer(NamedTuple):
    """One value as a model found it, before it is normalised.

    span: the quote, as offsets in the document.
    written: the rewrite, the option chosen, or the value generated.
    lowest: the probability of its least sure token.
    absence: the probability that the passage has no value at all.
    others: the next likeliest answers. cells: a record's, by name; its span covers them.
    With no span and nothing written, it says that the passage has no value.
    """

    span: Span | None
    written: str | None
    confidence: float
    attention: tuple[Weight, ...] = ()
    lowest: float = 0.0
    absence: float = 0.0
    others: "Sequence[Answer]" = ()
    cells: "Mapping[str, Answer] | None" = None

    @property
    def is_absent(self) -> bool:
        return self.span is None and self.written is None and not self.cells


def record(cells: Mapping[str, Answer]) -> Answer:
    spans = [cell.span for cell in cells.values() if cell.span]
    span = (min(spans)[0], max(end for _, end in spans)) if spans else None
    return Answer(span, None, min(cell.confidence for cell in cells.values()), cells=cells)


class Target(NamedTuple):
    """One value to learn from a passage.

    places: the ranges of words where it stands; the first is the one to quote.
    written: the rewrite, option or generated value, where the quote is not enough.
    rivals: where the same words are known to stand with another meaning.
    cells: for a record, the target of each column that is not empty, by its name.
    """

    places: Sequence[Span]
    written: str | None = None
    rivals: Sequence[Span] = ()
    cells: "Mapping[str, Target] | None" = None


class Example(Protocol):
    """One training example, in the form that its network takes."""

    @property
    def size(self) -> int:
        """Its length in tokens, by which batches are filled."""


class Model(Protocol):
    """shares_encoding: one more field on a passage costs little."""

    vocabulary: Vocabulary
    window: int
    shares_encoding: bool

    @property
    def network(self) -> "nn.Module":
        """Called with a list of examples, it gives their mean loss."""

    def check(self, specs: Sequence[FieldSpec]) -> None:
        """Refuse now any field that `answer` would refuse."""

    def answer(self, queries: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        """For each query, for each of its fields, the values found."""

    def examples(
        self, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
    ) -> Sequence[Example]:
        """Training examples for one passage. A field left out of `targets` is not labelled."""

    def settings(self) -> dict[str, Any]:
        """All that a model folder needs, beside weights and vocabulary, to build it again."""

"""Read documents' passages until every field is answered, or known to be absent."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from genie.documents.reading import chunks
from genie.models.protocol import Answer, Model, Query
from genie.normalize import Normaliser
from genie.pipeline.merge import Found, merge, merge_records
from genie.pipeline.request import Request
from genie.schema import FieldSpec
from genie.selection.likeliest import PassageIndex
from genie.text.excerpts import excerpt
from genie.text.passages import Passage, Windows
from genie.text.words import Span, overlap

if TYPE_CHECKING:
    from genie.models.folder import Trained

# An answer this sure ends the search for a single value, where passages come likeliest first.
SURE = 0.9
# Where fields share an encoding, a document of so few passages is read whole: a sure answer on
# one page, such as a total carried forward, may yet be bettered on the next.
FEW_PASSAGES = 4
CANDIDATES = 5
PAUSE_TOKENS = 2000
# No vocabulary packs more characters than this into a token, over a whole window.
_CHARACTERS_A_TOKEN = 8


class Step(NamedTuple):
    """near: only answers that overlap this span count."""

    query: Query
    near: Span | None = None


class Search:
    """One document, and what has been found in it so far."""

    def __init__(self, trained: "Trained", request: Request) -> None:
        self.request, self.text = request, (text := request.text)
        self.normaliser = Normaliser(text, request.conventions)
        specs = list(request.task.specs.values())
        self.windows, self._selected = _windows(trained, text, specs)
        self._passages = self.windows.all()
        self._found: dict[FieldSpec, list[Found]] = {spec: [] for spec in specs}
        self._absence = dict.fromkeys(specs, 1.0)
        self._seen: set[Passage] = set()
        self._is_shared, self.passages = trained.model.shares_encoding, max(len(self._passages), 1)
        self._in_turn = not trained.fixed and self.passages > (
            FEW_PASSAGES if self._is_shared else 1
        )
        self._fits = partial(fits, self.normaliser)
        self._queues = {spec: self._order(spec) for spec in specs}
        self._round = 0

    @property
    def size(self) -> int:
        """The tokens to read, and a little for the skipped text, which is held in memory too."""
        return self.windows.tokens + len(self.text) // 100

    def next_steps(self) -> list[Step]:
        """The passages to read now, in rounds that double; none once every field is settled."""
        wanted: dict[FieldSpec, list[Passage]] = {}
        for spec, queue in self._queues.items():
            if not self._stops_early(spec):
                wanted[spec] = queue
            elif not self._is_sure(spec):
                wanted[spec] = queue[: 2**self._round]
        if self._is_shared and (first := [s for s in wanted if self._stops_early(s) and wanted[s]]):
            # Any passage that is encoded is asked for every field that is still open.
            chosen = {passage for spec in first for passage in wanted[spec]}
            wanted = {spec: [p for p in self._queues[spec] if p in chosen] for spec in wanted}
        asked: dict[Passage, list[FieldSpec]] = {}
        for spec, passages in wanted.items():
            for passage in passages:
                asked.setdefault(passage, []).append(spec)
            read = set(passages)
            self._queues[spec] = [one for one in self._queues[spec] if one not in read]
        self._round += 1
        self._seen.update(asked)
        return [self._step(passage, specs) for passage, specs in asked.items()]

    def second_looks(self) -> list[Step]:
        """A passage around each quote that a border may have cut."""
        return [
            self._step(self.windows.around(span), [spec], span)
            for spec, items in self._found.items()
            if not spec.columns
            for item in merge(items, spec.field.many)
            if item.cut and (span := item.answer.span)
        ]

    def note(self, step: Step, by_field: Sequence[Sequence[Answer]]) -> None:
        passage, specs, near = step.query.passage, step.query.specs, step.near
        for spec, answers in zip(specs, by_field, strict=True):
            for answer in answers:
                span = answer.span
                if answer.is_absent:
                    self._absence[spec] = min(self._absence[spec], answer.confidence)
                elif not is_fit(self.normaliser, spec, answer):
                    # The model did see something, so "absent" is no surer than its own doubt.
                    self._absence[spec] = min(self._absence[spec], max(1 - answer.confidence, 0.5))
                elif near is None or (span and overlap(span, near)):
                    is_cut = bool(span and passage.may_cut(span, bool(spec.columns)))
                    self._found[spec].append(Found(answer, is_cut))

    def answers(self, spec: FieldSpec) -> list[Answer]:
        found = self._found[spec]
        if spec.field.required and (spec.field.many or spec.columns):
            # Each passage had to give something. Keep what they would have given anyway.
            least = min((item.answer.absence for item in found), default=0)
            found = [item for item in found if item.answer.absence <= max(least, 0.5)]
        merged = (merge_records if spec.columns else merge)(found, spec.field.many)
        return [item.answer for item in merged]

    def candidates(self, spec: FieldSpec) -> list[Answer]:
        """The likeliest answers of all the passages to a single field."""
        answers = [one for item in self._found[spec] for one in (item.answer, *item.answer.others)]
        return sorted(answers, key=lambda one: -round(one.confidence, 3))[:CANDIDATES]

    def absence(self, spec: FieldSpec) -> float:
        """How sure the least sure passage was that it does not have the field."""
        return self._absence[spec]

    def rival(self, spec: FieldSpec, answer: Answer) -> float:
        """The confidence of the likeliest other answer that a passage gave for a single value."""
        if spec.field.many:
            return 0.0
        others = (item.answer for item in self._found[spec] if not item.cut)
        said = self._said(answer)
        return max((one.confidence for one in others if self._said(one) != said), default=0.0)

    def share_read(self) -> float:
        """The share of the text's characters in the passages that were read."""
        if not self._selected and len(self._seen) == len(self._passages):
            return 1.0
        read = reached = 0
        for passage in (passage for passage in self._passages if passage in self._seen):
            start, end = passage.span(0, len(passage.words))
            gaps = (w.end - w.start for w in passage.words if w.gap and w.start >= reached)
            read += end - max(start, reached) - sum(gaps)
            reached = end
        return round(read / len(self.text), 4)

    @cached_property
    def _index(self) -> PassageIndex:
        return PassageIndex(self._passages)

    def _said(self, answer: Answer) -> list[str]:
        quote = self.text[slice(*answer.span)] if answer.span else ""
        return (answer.written or quote).casefold().split()

    def _step(self, passage: Passage, specs: Sequence[FieldSpec], near: Span | None = None) -> Step:
        return Step(Query(passage, specs, self._fits, self.request.task.open), near)

    def _order(self, spec: FieldSpec) -> list[Passage]:
        return (
            self._index.likeliest_first(spec.field) if self._stops_early(spec) else self._passages
        )

    def _stops_early(self, spec: FieldSpec) -> bool:
        return self._in_turn and not (spec.field.many or spec.options or spec.columns)

    def _is_sure(self, spec: FieldSpec) -> bool:
        return any(round(item.answer.confidence, 2) >= SURE for item in self._found[spec])


def fits(normaliser: Normaliser, spec: FieldSpec, span: Span) -> bool:
    """A quote with nothing of its field's type in it is never an answer."""
    return spec.kind is None or normaliser.is_plausible(*span, spec.kind)


def is_fit(normaliser: Normaliser, spec: FieldSpec, answer: Answer) -> bool:
    return not answer.span or bool(answer.written) or fits(normaliser, spec, answer.span)


def search(model: Model, searches: Sequence[Search], attention: bool) -> None:
    """Take several documents to their end together, so that their passages share batches."""

    def take(work: Sequence[tuple[Search, Step]]) -> None:
        pauses = dict.fromkeys(pause for one, _ in work if (pause := one.request.pause))
        groups = chunks(work, lambda pair: len(pair[1].query.passage.ids), PAUSE_TOKENS)
        for group in filter(None, groups if pauses else [work]):
            answered = model.answer([step.query for _, step in group], attention)
            for (one, step), by_field in zip(group, answered, strict=True):
                one.note(step, by_field)
            for pause in pauses:
                pause()

    while work := [(one, step) for one in searches for step in one.next_steps()]:
        take(work)
    take([(one, step) for one in searches for step in one.second_looks()])


def _windows(trained: "Trained", text: str, specs: Sequence[FieldSpec]) -> tuple[Windows, bool]:
    """Windows over the whole text or, where it is long, over the selected sentences."""
    # A selector knows only the fields that it was fitted to.
    is_learnt = {spec.field.name for spec in specs} <= {spec.field.name for spec in trained.specs}
    model, selector = trained.model, trained.selector if is_learnt else None
    if selector is None or len(text) < _CHARACTERS_A_TOKEN * model.window:
        whole = Windows(text, model.vocabulary.words(text), model.window)
        if selector is None or whole.tokens <= model.window:
            return whole, False
    words = excerpt(model.vocabulary, text, selector.select(text))
    return Windows(text, words, model.window), True

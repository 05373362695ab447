"""Turn a model's answers into values of the wanted form, each with its evidence."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from genie.confidence.calibration import Features
from genie.documents import Document
from genie.models.protocol import Answer
from genie.normalize import KINDS, NUMERIC, Mention, Normaliser
from genie.pipeline.passages import Search, is_fit
from genie.pipeline.predictions import Prediction, Predictions
from genie.result import Evidence, Method
from genie.schema import FieldSpec
from genie.text.style import restyle
from genie.text.words import Span, as_written


def normalise(search: Search) -> Predictions:
    request, items = search.request, []
    values = Values(request.document, search.normaliser)
    for name, spec in request.task.specs.items():
        own = (_cells if spec.columns else _values)(name, spec, search, values)
        absence = Features(spec.field.name, True, search.absence(spec), passages=search.passages)
        # What was not read may hold the value.
        items += own or [Prediction(name, None, absence, doubted=bool(request.document.unread))]
    return Predictions(request, items, search.share_read())


def _values(name: str, spec: FieldSpec, search: Search, values: "Values") -> list[Prediction]:
    def predictions(answers: Sequence[Answer]) -> list[Prediction]:
        return [
            _prediction(name, spec, evidence, answer, search, place)
            for place, (evidence, answer) in enumerate(values.make(spec, answers))
        ]

    found = predictions(search.answers(spec))
    if found and spec in search.request.task.open:
        by_value: dict[str | None, Prediction] = {}
        for one in (
            *found,
            *(p for other in search.candidates(spec) for p in predictions([other])),
        ):
            by_value.setdefault(one.evidence.value if one.evidence else None, one)
        return [found[0]._replace(others=list(by_value.values())[1:])]
    return found


def _cells(name: str, spec: FieldSpec, search: Search, values: "Values") -> list[Prediction]:
    records = (
        [
            (column, *made)
            for column in spec.columns
            if (cell := (answer.cells or {}).get(column.field.name))
            for made in values.make(column, [cell], answer.span)
        ]
        for answer in search.answers(spec)
    )
    found = [
        _prediction(name, column, evidence, answer, search, place, spec)
        for place, cells in enumerate(filter(None, records))
        for column, evidence, answer in cells
    ]
    # Records whose cells alternate in the text may have taken one another's.
    order = [place for _, place in sorted((one.span, one.place) for one in found if one.span)]
    doubted = {place for pair in pairwise(order) if pair[0] > pair[1] for place in pair}
    filled = {(one.place, one.column) for one in found}
    required = [column.field.name for column in spec.columns if column.field.required]
    doubted.update(one.place for one in found for own in required if (one.place, own) not in filled)
    return [one._replace(doubted=True) if one.place in doubted else one for one in found]


def _prediction(
    name: str,
    spec: FieldSpec,
    evidence: Evidence,
    answer: Answer,
    search: Search,
    place: int,
    record: FieldSpec | None = None,
) -> Prediction:
    """spec: the cell's, where there is a record."""
    unread = evidence.method == "ambiguous" or (
        spec.field.type in KINDS and evidence.method == "copied"
    )
    confidence = answer.confidence
    if spec.field.required and spec.options:
        confidence = min(confidence / max(1 - answer.absence, 1e-9), 1)
    features = Features(
        f"{record.field.name}.{spec.field.name}" if record else spec.field.name,
        absent=False,
        confidence=confidence,
        lowest=max(answer.lowest, confidence),
        rival=0.0 if record else search.rival(spec, answer),
        unquoted=evidence.start is None,
        rewritten=evidence.method == "rewritten",
        unparsed=unread,
        chosen=bool(spec.options),
        listed=bool(record) or spec.field.many,
        passages=search.passages,
    )
    column = spec.field.name if record else None
    return Prediction(name, evidence, features, place, column, doubted=unread)


class Values:
    """Makes the values of one document."""

    def __init__(self, document: Document, normaliser: Normaliser) -> None:
        self._document, self._normaliser, self.text = document, normaliser, document.text

    def make(
        self, spec: FieldSpec, answers: Sequence[Answer], row: Span | None = None
    ) -> list[tuple[Evidence, Answer]]:
        """row: for a cell, the span of its record's quotes."""
        kept: dict[object, tuple[Evidence, Answer]] = {}
        for answer in (part for whole in answers for part in self._parts(spec, whole)):
            if not is_fit(self._normaliser, spec, answer):
                continue
            evidence, kind = self._evidence(spec, answer, row)
            unique = kind not in NUMERIC if spec.field.unique is None else spec.field.unique
            key: object = evidence.start, evidence.end
            if evidence.value is not None and (unique or evidence.start is None):
                # A name comes again in capitals, over a signature. In a code, case may matter.
                key = evidence.value.casefold() if " " in evidence.value else evidence.value
            kept.setdefault(key, (evidence, answer))
        found = list(kept.values())
        if spec.options:
            found.sort(key=lambda one: (one[0].start is None, one[0].start))
        return found

    def _parts(self, spec: FieldSpec, answer: Answer) -> list[Answer]:
        """In a typed list, a quote that runs over several values gives each of them."""
        span, kind = answer.span, spec.field.type
        if not spec.field.many or kind not in KINDS or span is None or self._mention(spec, span)[1]:
            return [answer]
        conventions = self._normaliser.conventions
        inside = Normaliser(self.text[slice(*span)], conventions).mentions(kind)
        spans = [(span[0] + mention.start, span[0] + mention.end) for mention in inside]
        return [answer._replace(span=one) for one in spans] if len(spans) > 1 else [answer]

    def _evidence(self, spec: FieldSpec, answer: Answer, row: Span | None) -> tuple[Evidence, str]:
        """The evidence for an answer, and the type that its value turned out to have."""
        span = answer.span
        bare = Evidence(
            answer.written,
            None,
            None,
            None,
            round(answer.confidence, 4),
            attention=answer.attention,
        )
        if spec.options:
            return self._at(
                replace(bare, method="chosen"), span or self._named(spec, bare, row)
            ), "text"
        if span is None:
            return replace(bare, method="generated"), "text"
        if answer.written and not spec.retyped:
            return self._at(replace(bare, method="rewritten"), span), "text"
        kind, mention = self._mention(spec, span)
        if mention is None:
            copy = as_written(self.text[slice(*span)])
            styled = restyle(spec.style, copy) if spec.style and not spec.retyped else copy
            method: Method = "copied" if styled == copy else "rewritten"
            return self._at(replace(bare, value=styled, method=method), span), kind
        written = as_written(self.text[mention.start : mention.end])
        typed = self._at(replace(bare, unit=mention.unit), (mention.start, mention.end))
        if len(mention.readings) == 1:
            return replace(typed, value=mention.readings[0], method="normalised"), kind
        # A date as written cannot be taken for ISO, but a number could be taken for settled.
        value = None if kind in NUMERIC else written
        return replace(typed, value=value, method="ambiguous", readings=mention.readings), kind

    def _mention(self, spec: FieldSpec, span: Span) -> tuple[str, Mention | None]:
        kind = spec.field.type
        if kind == "text":
            return kind, None
        if kind == "auto":
            return self._normaliser.auto(spec.field.name, *span) or ("text", None)
        return kind, self._normaliser.read_or_assume(*span, kind, spec.locale)

    def _named(self, spec: FieldSpec, choice: Evidence, row: Span | None) -> Span | None:
        """Where the text, or a record's own lines, name a choice."""
        if not spec.field.choices or choice.value is None:
            return None
        pattern = rf"(?<!\w){regex.escape(choice.value)}(?!\w)"
        start = self.text.rfind("\n", 0, row[0]) + 1 if row else 0
        end = self.text.find("\n", row[1]) if row else -1
        match = regex.search(pattern, self.text, regex.IGNORECASE, start, None if end < 0 else end)
        return match.span() if match else None

    def _at(self, evidence: Evidence, span: Span | None) -> Evidence:
        if span is None:
            return evidence
        page, boxes = self._document.page_at(span[0]), self._document.boxes(*span)
        quote = self.text[slice(*span)]
        return replace(evidence, text=quote, start=span[0], end=span[1], page=page, boxes=boxes)

"""document → passages → answers → values, on one batched path. A single call is a batch of one."""

import datetime
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from genie.asking import resolve
from genie.errors import AmbiguousValueError, DataError, SchemaError
from genie.merging import Found, merge
from genie.models.folder import Trained
from genie.models.loading import DEFAULT_MODEL, load_model
from genie.models.protocol import Request
from genie.result import Result, Value
from genie.schema import Field, FieldsLike, FieldSpec
from genie.text.documents import MAX_CHARACTERS, read_document
from genie.text.forms import Conventions
from genie.text.passages import Windows
from genie.text.words import overlap
from genie.values import Values

Document = str | Path
Day = datetime.date | str

# How much is read ahead of the result that the caller is waiting for.
CHUNK_DOCUMENTS, CHUNK_TOKENS = 128, 12_000


class Extractor:
    """A loaded model. It keeps no state between calls, so threads may share it.

    `locale` and `reference_date` settle dates and numbers that a document leaves open. Given to
    `load` they hold for every call; given to a call they hold for that call.
    """

    def __init__(self, trained: Trained, name: str, conventions: Conventions) -> None:
        self._trained, self._conventions = trained, conventions
        self.name = name
        self.fields = tuple(spec.field for spec in trained.specs)
        self.trained_on = trained.trained_on

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        device: str | None = None,
        locale: str | None = None,
        reference_date: Day | None = None,
    ) -> "Extractor":
        """Load a model folder or a Hub id; with no argument, the default model."""
        conventions = Conventions(locale, reference_date)
        name = Path(model) if isinstance(model, os.PathLike) else model or DEFAULT_MODEL
        return cls(load_model(name, device), str(name), conventions)

    def extract(
        self,
        text: Document,
        field: str | Field,
        *,
        locale: str | None = None,
        reference_date: Day | None = None,
    ) -> Value:
        """One field's value: a string, a list of strings, or None."""
        if not isinstance(field, str | Field):
            raise SchemaError("`extract` takes one field. For several, use `Extractor.read`.")
        result = self.read(text, [field], locale=locale, reference_date=reference_date)
        [(name, value)] = result.fields.items()
        for evidence in result.evidence[name]:
            if evidence.value is None:
                raise AmbiguousValueError(name, evidence.text or "", evidence.readings)
        return value

    def read(
        self,
        text: Document,
        fields: FieldsLike | None = None,
        *,
        locale: str | None = None,
        reference_date: Day | None = None,
        attention: bool = False,
    ) -> Result:
        """Several fields, with evidence. A Path is a file; a str is always the text itself."""
        [result] = self.read_many(
            [text], fields, locale=locale, reference_date=reference_date, attention=attention
        )
        return result

    def read_many(
        self,
        texts: Iterable[Document],
        fields: FieldsLike | None = None,
        *,
        locale: str | None = None,
        reference_date: Day | None = None,
        attention: bool = False,
    ) -> Iterator[Result]:
        """A result for each text: lazy, batched and in order."""
        if isinstance(texts, str | Path):
            raise DataError("`read_many` takes a list of texts. For one text, use `read`.")
        specs = resolve(fields, self._trained.specs, self._trained.fixed)
        own = self._conventions
        conventions = Conventions(locale or own.locale, reference_date or own.reference_date)
        return (
            _result(Values(document.text, conventions), specs, found)
            for chunk in self._chunks(texts)
            for document, found in zip(
                chunk, self._find(chunk, list(specs.values()), attention), strict=True
            )
        )

    def _chunks(self, texts: Iterable[Document]) -> Iterator[list[Windows]]:
        model = self._trained.model
        chunk: list[Windows] = []
        try:
            for text in map(_text_of, texts):
                chunk.append(Windows(text, model.vocabulary.words(text), model.window))
                tokens = sum(document.tokens for document in chunk)
                if len(chunk) == CHUNK_DOCUMENTS or tokens >= CHUNK_TOKENS:
                    yield chunk
                    chunk = []
        except Exception:
            # The texts before a bad one still get their results.
            yield chunk
            raise
        yield chunk

    def _find(
        self, documents: Sequence[Windows], specs: Sequence[FieldSpec], attention: bool
    ) -> list[dict[FieldSpec, list[Found]]]:
        """Read every window, then read again around each quote that a border may have cut."""
        found: list[dict[FieldSpec, list[Found]]] = [{s: [] for s in specs} for _ in documents]
        first = [
            (lists, Request(passage, list(lists)), None)
            for document, lists in zip(documents, found, strict=True)
            for passage in document.all()
        ]
        second = (
            (lists, Request(document.around(span), [spec]), span)
            for document, lists in zip(documents, found, strict=True)
            for spec, items in lists.items()
            for item in merge(items, spec.field.many)
            if item.cut and (span := item.answer.span)
        )
        for reading in (first, second):
            work = list(reading)
            answered = self._trained.model.answer([request for _, request, _ in work], attention)
            for (lists, (passage, asked), near), by_field in zip(work, answered, strict=True):
                for spec, answers in zip(asked, by_field, strict=True):
                    lists[spec] += [
                        Found(answer, bool(answer.span and passage.may_cut(answer.span)))
                        for answer in answers
                        if near is None or (answer.span and overlap(answer.span, near))
                    ]
        return found


def _result(
    values: Values, specs: dict[str, FieldSpec], found: dict[FieldSpec, list[Found]]
) -> Result:
    result = Result({}, {})
    for name, spec in specs.items():
        answers = [item.answer for item in merge(found[spec], spec.field.many)]
        result.fields[name], result.evidence[name] = values.make(spec, answers)
    return result


def _text_of(document: Document) -> str:
    if isinstance(document, Path):
        return read_document(document)
    if not isinstance(document, str):
        raise DataError(f"a document is a str or a Path; got {type(document).__name__}.")
    if len(document) > MAX_CHARACTERS:
        raise DataError(
            f"a text of {len(document):,} characters is past the limit of {MAX_CHARACTERS:,}. "
            "Split it."
        )
    return document


_load_once = lru_cache(maxsize=1)(Extractor.load)
_loading = threading.Lock()


def extract(
    text: Document,
    field: str | Field,
    *,
    locale: str | None = None,
    reference_date: Day | None = None,
) -> Value:
    """One field's value by the default model, which is loaded on the first call and kept."""
    with _loading:
        extractor = _load_once()
    return extractor.extract(text, field, locale=locale, reference_date=reference_date)

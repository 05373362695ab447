"""document → passages → answers → values, on one batched path. A single call is a batch of one."""

import datetime
import os
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from genie.annotations import is_model
from genie.asking import resolve
from genie.errors import AmbiguousValueError, DataError, SchemaError
from genie.instances import Instance, to_instance
from genie.reading import Reading, read
from genie.result import Result, Value
from genie.schema import Field, FieldsLike, FieldSpec
from genie.store.folder import Trained
from genie.store.loading import DEFAULT, load_model
from genie.text.documents import Document, chunks, text_of
from genie.text.forms import Conventions
from genie.values import Values

Day = datetime.date | str

# How much is read ahead of the result that the caller is waiting for.
CHUNK_TOKENS = 12_000


class Context(TypedDict, total=False):
    locale: str | None
    reference_date: Day | None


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
        name = Path(model) if isinstance(model, os.PathLike) else model or None
        return cls(load_model(name, device), str(name or DEFAULT), conventions)

    @overload
    def extract(self, text: Document, field: str | Field, **context: Unpack[Context]) -> Value: ...
    @overload
    def extract(
        self, text: Document, field: type[Instance], **context: Unpack[Context]
    ) -> Instance: ...
    def extract(self, text: Document, field: Any, **context: Unpack[Context]) -> Any:
        """One field's value: a string, a list of strings, or None. For a Pydantic model, an
        instance of it."""
        if is_model(field):
            return to_instance(self.read(text, field, **context), field)
        if not isinstance(field, str | Field):
            raise SchemaError("`extract` takes one field. For several, use `Extractor.read`.")
        result = self.read(text, [field], **context)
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
        return self._results(texts, specs, conventions, attention)

    def _results(
        self,
        texts: Iterable[Document],
        specs: dict[str, FieldSpec],
        conventions: Conventions,
        attention: bool,
    ) -> Iterator[Result]:
        readings = (Reading(self._trained, text_of(text), list(specs.values())) for text in texts)
        for chunk in chunks(readings, lambda reading: reading.size, CHUNK_TOKENS):
            read(self._trained, chunk, attention)
            for reading in chunk:
                values = Values(reading.text, conventions)
                result = Result({}, {}, reading.share_read())
                for name, spec in specs.items():
                    made = values.make(spec, reading.answers(spec))
                    result.fields[name], result.evidence[name] = made
                yield result


_load_once = lru_cache(maxsize=1)(Extractor.load)
_loading = threading.Lock()


@overload
def extract(text: Document, field: str | Field, **context: Unpack[Context]) -> Value: ...
@overload
def extract(text: Document, field: type[Instance], **context: Unpack[Context]) -> Instance: ...
def extract(text: Document, field: Any, **context: Unpack[Context]) -> Any:
    """`Extractor.extract` by the default model, which is loaded on the first call and kept."""
    with _loading:
        extractor = _load_once()
    return extractor.extract(text, field, **context)

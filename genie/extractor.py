"""A loaded model, and the calls by which a program asks it for fields."""

import datetime
import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from genie.annotations import is_model
from genie.architectures import Dtype
from genie.checks import parse_checks
from genie.documents import DocumentLike, as_document
from genie.errors import AmbiguousValueError, DataError, SchemaError, UnsureValueError
from genie.models.folder import Trained
from genie.models.loading import DEFAULT, load_model
from genie.models.manifest import MANIFEST
from genie.normalize import Conventions
from genie.pipeline.instances import Instance, to_instance
from genie.pipeline.request import Request, Task, resolve, threshold_for
from genie.pipeline.run import run
from genie.result import Result, Value
from genie.schema import Field, FieldsLike

Day = datetime.date | str
ModelName = str | os.PathLike[str] | None


class Context(TypedDict, total=False):
    """Given to a call, these hold for that call. `load` takes all but the checks, for every call.

    locale, reference_date: settle the dates and numbers that a document leaves open.
    min_confidence, precision: either one marks each answer as accepted or as needing review.
    checks: what must hold between the fields, such as "net + tax = total".
    """

    locale: str | None
    reference_date: Day | None
    min_confidence: float | None
    precision: float | None
    checks: Iterable[str] | None


class Extractor:
    """A loaded model. It keeps no state between calls, so threads may share it."""

    def __init__(
        self, trained: Trained, name: str, conventions: Conventions, threshold: float | None = None
    ) -> None:
        self._trained, self._conventions = trained, conventions
        self.name, self.threshold = name, threshold
        self.fields = tuple(spec.field for spec in trained.specs)
        self.trained_on, self.fixed = trained.trained_on, trained.fixed
        self.calibrated = trained.calibration is not None

    @classmethod
    def load(
        cls,
        model: ModelName = None,
        *,
        device: str | None = None,
        dtype: Dtype | None = None,
        locale: str | None = None,
        reference_date: Day | None = None,
        min_confidence: float | None = None,
        precision: float | None = None,
    ) -> "Extractor":
        """Load a model folder or a Hub id; with no argument, the default model."""
        conventions = Conventions(locale, reference_date)
        name = Path(model) if isinstance(model, os.PathLike) else model or None
        trained = load_model(name, device, dtype)
        threshold = threshold_for(min_confidence, precision, trained.calibration)
        return cls(trained, str(name or DEFAULT), conventions, threshold)

    @overload
    def extract(
        self, text: DocumentLike, field: str | Field, **context: Unpack[Context]
    ) -> Value: ...
    @overload
    def extract(
        self, text: DocumentLike, field: type[Instance], **context: Unpack[Context]
    ) -> Instance: ...
    def extract(self, text: DocumentLike, field: Any, **context: Unpack[Context]) -> Any:
        """One field's value: a string, a list of strings, or None. For a Pydantic model, an
        instance of it. What a bare value could not show, an ambiguity or a doubt, is an error."""
        if not is_model(field) and not isinstance(field, str | Field):
            raise SchemaError("`extract` takes one field. For several, use `Extractor.read`.")
        request = self.ask(text, field, **context)
        [result] = self.read_each([request])
        for name in result.fields:
            for *_, evidence in result.cells(name):
                if evidence.value is None:
                    raise AmbiguousValueError(name, evidence.text or "", evidence.readings)
        if request.task.threshold is not None or False in result.checks.values():
            for name in result.needs_review or ():
                sure = [cell.confidence for *_, cell in result.cells(name)] or [result.absent[name]]
                raise UnsureValueError(name, result.fields[name], min(sure))
        if result.unread:
            warnings.warn(f"Not read: {'; '.join(result.unread)}", stacklevel=2)
        return to_instance(result, field) if is_model(field) else next(iter(result.fields.values()))

    def read(
        self,
        text: DocumentLike,
        fields: FieldsLike | None = None,
        *,
        attention: bool = False,
        **context: Unpack[Context],
    ) -> Result:
        """Several fields, with evidence. A Path is a file; a str is always the text itself."""
        [result] = self.read_many([text], fields, attention=attention, **context)
        return result

    def read_many(
        self,
        texts: Iterable[DocumentLike],
        fields: FieldsLike | None = None,
        *,
        attention: bool = False,
        **context: Unpack[Context],
    ) -> Iterator[Result]:
        """A result for each text: lazy, batched and in order."""
        if isinstance(texts, str | Path):
            raise DataError("`read_many` takes a list of texts. For one text, use `read`.")
        task = self.task(fields, **context)
        return self.read_each((Request(as_document(t), task) for t in texts), attention=attention)

    def ask(
        self, text: DocumentLike, fields: FieldsLike | None = None, **context: Unpack[Context]
    ) -> Request:
        """Check one request for `read_each`, without running the model."""
        return Request(as_document(text), self.task(fields, **context))

    def task(
        self,
        fields: FieldsLike | None = None,
        *,
        locale: str | None = None,
        reference_date: Day | None = None,
        min_confidence: float | None = None,
        precision: float | None = None,
        checks: Iterable[str] | None = None,
    ) -> Task:
        """Check the fields and the options, for any number of documents."""
        trained, own = self._trained, self._conventions
        specs = resolve(fields, trained.specs, trained.fixed)
        trained.model.check(list(specs.values()))
        threshold = threshold_for(min_confidence, precision, trained.calibration)
        return Task(
            specs,
            Conventions(locale or own.locale, reference_date or own.reference_date),
            self.threshold if threshold is None else threshold,
            parse_checks(checks, [replace(spec.field, name=name) for name, spec in specs.items()]),
        )

    def read_each(self, asks: Iterable[Request], *, attention: bool = False) -> Iterator[Result]:
        """As `read_many`, for requests that differ in their fields or options."""
        return run(self._trained, asks, attention)


_loading = threading.Lock()


@lru_cache(maxsize=2)
def _kept(model: str | Path | None, stamp: object) -> Extractor:
    """stamp: changes when a folder is trained again, or the same name means another folder."""
    return Extractor.load(model)


@overload
def extract(
    text: DocumentLike, field: str | Field, *, model: ModelName = None, **context: Unpack[Context]
) -> Value: ...
@overload
def extract(
    text: DocumentLike,
    field: type[Instance],
    *,
    model: ModelName = None,
    **context: Unpack[Context],
) -> Instance: ...
def extract(
    text: DocumentLike, field: Any, *, model: ModelName = None, **context: Unpack[Context]
) -> Any:
    """`Extractor.extract`, by a model that is loaded on the first call and kept."""
    manifest = Path(model or DEFAULT, MANIFEST).absolute()
    stamp = (manifest, manifest.stat().st_mtime_ns) if manifest.is_file() else None
    with _loading:
        extractor = _kept(Path(model) if isinstance(model, os.PathLike) else model, stamp)
    return extractor.extract(text, field, **context)

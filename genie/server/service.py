"""From a request's body to its rows."""

import asyncio
import io
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest

from genie.checks import Check, parse_checks
from genie.data import Input, ResultRow
from genie.data.datasets import DATA_SUFFIXES
from genie.documents import Document, as_document, on_ocr_page, read_stream
from genie.errors import DataError, GenieError, SchemaError
from genie.pipeline.request import Request, Task
from genie.result import Result
from genie.schema import Field, name_key
from genie.server import bodies
from genie.server.access import unexpected
from genie.server.admission import Limits
from genie.server.batcher import Batcher

if TYPE_CHECKING:
    from genie.extractor import Extractor

SMALL_FILE = 1_000_000


class Upload(NamedTuple):
    name: str
    data: bytes


class Service:
    """load: called once, when the model is first needed.
    fields, checks: a schema, for requests that give none or only the fields' names.
    """

    def __init__(
        self,
        load: Callable[[], "Extractor"],
        limits: Limits,
        fields: Sequence[Field] = (),
        checks: Sequence[str] = (),
    ) -> None:
        self._load, self.limits, self.fields, self._checks = load, limits, tuple(fields), checks
        self._extractor: Extractor | None = None
        self._loading = threading.Lock()
        self.batcher = Batcher(lambda requests: self.model().read_each(requests), limits)
        # One small file at a time, since it can unpack to a large one, and one large beside it.
        self._readers = [ThreadPoolExecutor(1, f"genie-{size}") for size in ("small", "large")]

    def close(self) -> None:
        for reader in self._readers:
            reader.shutdown(wait=False, cancel_futures=True)
        self.batcher.close()

    async def receive(self, request: HttpRequest) -> tuple[list[Input] | Upload, bodies.Options]:
        """A request's documents and its options."""
        match bodies.media_type(request):
            case "application/json":
                return await run_in_threadpool(self._from_json, await request.body())
            case "multipart/form-data":
                return await self._from_form(request)
        raise HTTPException(
            415,
            'send JSON with the header "Content-Type: application/json", '
            "or a file as multipart/form-data.",
        )

    async def rows(
        self, given: Sequence[Input] | Upload, options: bodies.Options, known: Iterable[Field] = ()
    ) -> list[ResultRow]:
        """A row for each document. In a batch, one that fails gets a row with its error.

        known: descriptions for the names that neither the schema nor the model has.
        """
        task = await run_in_threadpool(self._task, options, known)
        if isinstance(given, Upload):
            given = [Input.of(given.name, await self._read(given), given.name)]
        requests = [Request(one.document, task) for one in given if not one.error]
        futures = map(asyncio.wrap_future, self.batcher.submit(requests))
        in_batch = isinstance(options, bodies.Batch)
        answers = iter(await asyncio.gather(*futures, return_exceptions=in_batch))
        return [_row(one, None if one.error else next(answers), task) for one in given]

    def model(self) -> "Extractor":
        with self._loading:
            self._extractor = self._extractor or self._load()
            return self._extractor

    def can_answer(self, fields: list[Any]) -> bool:
        """As far as is known without loading a model. A plain T5 gives no records."""
        try:
            return not self._extractor or bool(self._task(bodies.Options(fields=fields), ()))
        except GenieError:
            return False

    def _task(self, options: bodies.Options, known: Iterable[Field]) -> Task:
        model, fields = self.model(), self.fields
        if options.fields is not None:
            learnt = {name_key(field.name) for field in model.fields}
            known = [field for field in known if name_key(field.name) not in learnt]
            described = {Field(field.name): field for field in (*known, *self.fields)}
            named = bodies.listed_fields(options.fields, self.limits.fields)
            fields = tuple(described.get(field, field) for field in named)
        task = model.task(
            fields or None,
            locale=options.locale,
            reference_date=options.reference_date,
            min_confidence=options.min_confidence,
            precision=options.precision,
            checks=options.checks,
        )
        if options.checks is None:
            return replace(task, checks=checks_within(self._checks, task.schema))
        return task

    async def _read(self, upload: Upload) -> Document:
        """OCR stops at the next page once the client has gone."""
        gone = threading.Event()

        def read() -> Document:
            own = threading.current_thread()

            def stop_if_gone(*_: object) -> None:
                if gone.is_set() and threading.current_thread() is own:
                    raise CancelledError

            with on_ocr_page(stop_if_gone):
                return read_stream(io.BytesIO(upload.data), upload.name)

        try:
            reader = self._readers[len(upload.data) > SMALL_FILE]
            return await asyncio.wrap_future(reader.submit(read))
        finally:
            gone.set()

    def _from_json(self, body: bytes) -> tuple[list[Input], bodies.Options]:
        content, most = bodies.json_object(body), self.limits.batch
        if "texts" not in content:
            one = bodies.checked(bodies.One, content)
            return [Input.of("the request", as_document(one.text), one.id)], one
        if isinstance(content["texts"], list) and (count := len(content["texts"])) > most:
            raise HTTPException(
                413, f"{count:,} texts is past the limit of {most:,}. Send them in parts."
            )
        batch = bodies.checked(bodies.Batch, content)
        return list(map(_document, batch.texts)), batch

    async def _from_form(self, request: HttpRequest) -> tuple[Upload, bodies.Options]:
        async with request.form(max_files=1) as form:
            file = form.get("file")
            if not isinstance(file, UploadFile):
                raise DataError('no file. Upload one as "file", as in curl -F file=@invoice.pdf.')
            options = bodies.form_options(form)
            name = PureWindowsPath(file.filename or "").name or "the file"
            if Path(name).suffix.lower() in DATA_SUFFIXES:
                raise DataError(
                    f'{name}: this is a data set, not a document. Send its texts as "texts", '
                    "or give it to `genie extract`."
                )
            return Upload(name, await file.read()), options


def checks_within(checks: Iterable[str], fields: Sequence[Field]) -> list[Check]:
    """Those that name no other fields."""
    found: list[Check] = []
    for check in dict.fromkeys(checks):
        with suppress(SchemaError):
            found += parse_checks(check, fields)
    return found


def _document(item: bodies.Text) -> Input:
    try:
        return Input.of("the request", as_document(item.text), item.id)
    except DataError as error:
        return Input("the request", id=item.id, error=str(error))


def _row(document: Input, answer: Result | BaseException | None, task: Task) -> ResultRow:
    if isinstance(answer, BaseException):
        problem = str(answer) if isinstance(answer, GenieError) else unexpected(answer)
        document, answer = replace(document, error=problem), None
    return ResultRow.of(document, answer, task.schema, locale=task.conventions.locale)

"""From a request's body to its rows."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest

from genie.data.datasets import DATA_SUFFIXES
from genie.data.inputs import Input
from genie.data.output import result_row
from genie.documents.reading import as_document, read_stream
from genie.errors import DataError, GenieError
from genie.pipeline.request import Request, Task
from genie.result import Result
from genie.schema import Field
from genie.server import bodies
from genie.server.access import unexpected
from genie.server.admission import Limits
from genie.server.batcher import Batcher

if TYPE_CHECKING:
    from genie.extractor import Extractor

Row = dict[str, Any]


class Service:
    """load: called once, when the model is first needed.
    fields: a schema, for requests that give no fields or only their names.
    """

    def __init__(
        self, load: Callable[[], "Extractor"], fields: Sequence[Field], limits: Limits
    ) -> None:
        self._load, self.fields, self.limits = load, tuple(fields), limits
        self._extractor: Extractor | None = None
        self._loading = threading.Lock()
        self.batcher = Batcher(lambda asks: self._model().read_each(asks), limits)
        # One file at a time: a small one can unpack to a large one.
        self._files = ThreadPoolExecutor(1, "genie-files")

    def close(self) -> None:
        self._files.shutdown(wait=False, cancel_futures=True)
        self.batcher.close()

    async def read(self, request: HttpRequest) -> tuple[list[Input], bodies.Options]:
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

    async def rows(self, documents: Sequence[Input], options: bodies.Options) -> list[Row]:
        """A row for each document. In a batch, one that fails gets a row with its error."""
        task = await run_in_threadpool(self._task, options)
        asks = [
            Request(as_document(document.text), task)
            for document in documents
            if not document.error
        ]
        futures = map(asyncio.wrap_future, self.batcher.submit(asks))
        in_batch = isinstance(options, bodies.Batch)
        answers = iter(await asyncio.gather(*futures, return_exceptions=in_batch))
        return [_row(document, None if document.error else next(answers)) for document in documents]

    def _model(self) -> "Extractor":
        with self._loading:
            self._extractor = self._extractor or self._load()
            return self._extractor

    def _task(self, options: bodies.Options) -> Task:
        fields = self.fields
        if options.fields is not None:
            named = bodies.listed_fields(options.fields, self.limits.fields)
            described = {Field(field.name): field for field in self.fields}
            fields = tuple(described.get(field, field) for field in named)
        return self._model().task(
            fields or None,
            locale=options.locale,
            reference_date=options.reference_date,
            min_confidence=options.min_confidence,
            precision=options.precision,
        )

    def _from_json(self, body: bytes) -> tuple[list[Input], bodies.Options]:
        content, most = bodies.json_object(body), self.limits.batch
        if "texts" not in content:
            one = bodies.checked(bodies.One, content)
            return [Input("the request", as_document(one.text).text, one.id)], one
        if isinstance(content["texts"], list) and (count := len(content["texts"])) > most:
            raise HTTPException(
                413, f"{count:,} texts is past the limit of {most:,}. Send them in parts."
            )
        batch = bodies.checked(bodies.Batch, content)
        return list(map(_document, batch.texts)), batch

    async def _from_form(self, request: HttpRequest) -> tuple[list[Input], bodies.Options]:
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
            text = (
                await asyncio.wrap_future(self._files.submit(read_stream, file.file, name))
            ).text
        return [Input(name, text, name)], options


def _document(item: bodies.Text) -> Input:
    try:
        return Input("the request", as_document(item.text).text, item.id)
    except DataError as error:
        return Input("the request", id=item.id, error=str(error))


def _row(document: Input, answer: Result | BaseException | None) -> Row:
    if isinstance(answer, BaseException):
        problem = str(answer) if isinstance(answer, GenieError) else unexpected(answer)
        document, answer = replace(document, error=problem), None
    return result_row(document, answer, Path())

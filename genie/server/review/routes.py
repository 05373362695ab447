"""The review page's own requests. They are no part of the API, and may change with the page."""

from dataclasses import asdict
from typing import Annotated

import pydantic
from fastapi import APIRouter, Body, Request, Response
from starlette.concurrency import run_in_threadpool

from genie.data.field_syntax import parse_fields
from genie.errors import DataError
from genie.schema import Field
from genie.server.admission import while_connected
from genie.server.bodies import Batch, Json
from genie.server.review.session import ReviewSession
from genie.server.review.training import Training
from genie.server.review.values import Cell
from genie.server.review.workbook import workbook_of
from genie.server.service import Service, Upload

Key = Annotated[str, Body(embed=True)]


class OnCard(pydantic.BaseModel):
    key: str
    name: str
    column: int = 0


class Decision(OnCard):
    cells: list[Cell] | None
    was: list[str | None] | None


class Selection(OnCard):
    spans: list[tuple[int, int]]


class Search(OnCard):
    words: str
    after: int


class Typed(OnCard):
    lines: list[str]


def review_routes(session: ReviewSession, service: Service, training: Training) -> APIRouter:
    router = APIRouter(prefix="/review")

    @router.post("/overview")
    def overview() -> Json:
        return Json(session.overview())

    @router.post("/show")
    def show(key: Key) -> Json:
        return Json(session.show(key))

    @router.post("/page")
    def page(key: Key, number: Annotated[int, Body()]) -> Json:
        return Json(session.page(key, number))

    @router.post("/extract")
    async def extract(request: Request, key: str | None = None) -> Json:
        """A body as for the API, its fields as typed. key: the document to read in its place."""
        given, options = await service.receive(request)
        if isinstance(options, Batch):
            raise DataError("the page takes one document at a time.")
        if key:
            given, options = await run_in_threadpool(session.again, key, options)
        typed, known = list(map(str, options.fields or ())), session.forms.fields
        names = {field.name for field in known}
        fields = [Field(one) for one in typed if one in names]
        fields += parse_fields(one for one in typed if one not in names)
        options = options.model_copy(update={"fields": fields or None})
        rows = (training.service_for(fields) or service).rows(given, options, known)
        [row] = await while_connected(request, rows)
        file = given.data if isinstance(given, Upload) else None
        key = await run_in_threadpool(session.add, row, file, key)
        return Json(await run_in_threadpool(session.show, key))

    @router.post("/decide")
    def decide(one: Decision) -> Json:
        return Json(session.decide(one.key, one.name, one.cells, one.was))

    @router.post("/select")
    def select(one: Selection) -> Json:
        reader, spec = session.read(one.key, one.name, one.column)
        return Json([cell.model_dump() for cell in reader.selected(spec, one.spans)])

    @router.post("/find")
    def find(one: Search) -> Json:
        reader, spec = session.read(one.key, one.name, one.column)
        return Json([cell.model_dump() for cell in reader.found(spec, one.words, one.after)])

    @router.post("/type")
    def typed(one: Typed) -> Json:
        reader, spec = session.read(one.key, one.name, one.column)
        return Json([reader.typed(spec, line).model_dump() for line in one.lines])

    @router.post("/workbook")
    def workbook() -> Response:
        return Response(workbook_of(session), media_type="application/octet-stream")

    @router.post("/training")
    async def status() -> Json:
        return Json(asdict(training.status))

    @router.post("/train")
    async def train(minutes: Annotated[float, Body(embed=True, gt=0, le=1440)]) -> Json:
        training.start(minutes)
        return await status()

    @router.post("/stop")
    async def stop() -> Json:
        await training.stop()
        return await status()

    return router

"""The review page's own requests. They are no part of the API, and may change with the page."""

import threading
from collections.abc import Awaitable, Callable

import pydantic
from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from genie.server.answers import Json
from genie.server.bodies import Fields, NliConfig, checked, json_object, listed_fields, media_type
from genie.server.intake import Intake, Limits
from genie.server.review.desk import Desk, Item, View
from genie.server.review.proposals import Extracted


class Nothing(pydantic.BaseModel):
    pass


class Shown(pydantic.BaseModel):
    key: str


class Added(pydantic.BaseModel):
    row: Extracted
    fields: Fields = None
    key: str | None = None


class Decided(Shown):
    name: str
    items: list[Item] | None


class Selected(Shown):
    name: str
    start: int
    end: int


def review_routes(desk: Desk, limits: Limits) -> APIRouter:
    router, turn = APIRouter(prefix="/review"), threading.Lock()
    intake = Intake(limits)  # its own, so that a busy model keeps no decision from being saved

    def route(
        shape: type[NliConfig], act: Callable[[NliConfig], View]
    ) -> Callable[..., Awaitable[Json]]:
        def answer(body: bytes) -> Json:
            asked = checked(shape, json_object(body))
            try:
                with turn:
                    return Json(act(asked))
            except OSError as error:
                problem = f"{desk.labels.path}: {error.strerror or error}. Nothing was saved."
                raise HTTPException(500, problem) from None

        async def endpoint(request: Request) -> Json:
            if media_type(request) != "application/json":
                raise HTTPException(415, 'send JSON, as "Content-Type: application/json".')
            async with intake.admit(request) as counted:
                return await run_in_threadpool(answer, await counted.body())

        return endpoint

    def add(asked: Added) -> View:
        fields = listed_fields(asked.fields, limits.fields) if asked.fields else ()
        return desk.add(asked.row, fields, asked.key)

    router.post("/overview")(route(Nothing, lambda _: desk.overview()))
    router.post("/show")(route(Shown, lambda asked: desk.show(asked.key)))
    router.post("/add")(route(Added, add))
    router.post("/decide")(route(Decided, lambda d: desk.decide(d.key, d.name, d.items)))
    router.post("/read")(route(Selected, lambda s: desk.read(s.key, s.name, s.start, s.end)))
    return router

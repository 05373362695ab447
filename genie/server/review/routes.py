"""The review page's own requests. They are no part of the API, and may change with the page."""

import threading
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body
from starlette.exceptions import HTTPException

from genie.server.admission import Limits
from genie.server.bodies import Json, listed_fields
from genie.server.review.proposals import Extracted
from genie.server.review.session import Confirmed, ReviewSession, View

Text = Annotated[str, Body(embed=True)]
Offset = Annotated[int, Body()]


def review_routes(session: ReviewSession, limits: Limits) -> APIRouter:
    router, turn = APIRouter(prefix="/review"), threading.Lock()

    def answer(act: Callable[..., View], *arguments: object) -> Json:
        try:
            with turn:
                return Json(act(*arguments))
        except OSError as error:
            problem = f"{session.labels.path}: {error.strerror or error}. Nothing was saved."
            raise HTTPException(500, problem) from None

    @router.post("/overview")
    def overview() -> Json:
        return answer(session.overview)

    @router.post("/show")
    def show(key: Text) -> Json:
        return answer(session.show, key)

    @router.post("/add")
    def add(row: Extracted, fields: Any = Body(None), key: str | None = Body(None)) -> Json:  # noqa: B008
        return answer(session.add, row, listed_fields(fields, limits.fields) if fields else (), key)

    @router.post("/decide")
    def decide(key: Text, name: Text, items: list[Confirmed] | None = None) -> Json:
        return answer(session.decide, key, name, items)

    @router.post("/read")
    def read(key: Text, name: Text, start: Offset, end: Offset) -> Json:
        return answer(session.read, key, name, start, end)

    return router

"""The routes."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from genie.errors import GenieError, ModelError
from genie.server.access import Access, Token
from genie.server.admission import Admission, while_connected
from genie.server.bodies import Batch, Json, first_problem, refusal
from genie.server.review.routes import review_routes
from genie.server.review.session import ReviewSession
from genie.server.review.training import Training
from genie.server.service import Service
from genie.server.spec import describe

STATIC = Path(__file__).parent / "static"


def create_app(
    service: Service, session: ReviewSession, training: Training, token: Token
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await training.close()
        service.close()

    app = FastAPI(
        title="Genie",
        summary="Pull normalised fields out of documents.",
        version=version("genie-ie"),
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        lifespan=lifespan,
    )

    @app.post("/extract", tags=["API"], summary="Extract fields from a text, a batch or a file")
    async def extract(request: Request) -> Json:
        documents, options = await service.receive(request)
        found = await while_connected(request, service.rows(documents, options))
        rows = [row.to_dict() for row in found]
        return Json(rows if isinstance(options, Batch) else rows[0])

    @app.get("/health", tags=["API"], summary="Say that it is up, and how many texts are waiting")
    async def health() -> dict[str, str | int]:
        return {"status": "ok", "waiting": service.batcher.waiting}

    app.include_router(review_routes(session, service, training), include_in_schema=False)
    _add_pages(app)
    for kind in (HTTPException, GenieError, ClientDisconnect, RequestValidationError, OSError):
        app.add_exception_handler(kind, _refuse)
    # The page has its own count, so that a busy model keeps no decision from being saved.
    for path in ("/extract", "/review/"):
        app.add_middleware(Admission, limits=service.limits, path=path)
    app.add_middleware(Access, token=token)
    describe(app, service, token, [spec.field for spec in session.forms.learnt])
    return app


def _add_pages(app: FastAPI) -> None:
    # Windows takes the type from its registry, where it may be one that browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> FileResponse:
        return FileResponse(STATIC / "docs.html")


async def _refuse(request: Request, error: Exception) -> Json:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(422, first_problem(error.errors()))
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return refusal(500, f"{where}{error.strerror or error}. Mend that, and try again.")
    return refusal(500 if isinstance(error, ModelError) else 422, str(error))

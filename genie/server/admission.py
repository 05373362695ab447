"""How much the server takes in at once. What is past a limit is refused before it is read."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from genie.server.bodies import refusal

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Limits:
    """body, bodies: bytes in one request, and in all that are in progress.
    fields, batch: fields and texts in one request.
    requests: in progress. texts, characters: in the queue for the model.
    silence: the seconds that the headers may take, and for which a body may stop arriving.
    """

    body: int = 50_000_000
    bodies: int = 250_000_000
    fields: int = 200
    batch: int = 256
    requests: int = 128
    texts: int = 1024
    characters: int = 100_000_000
    silence: float = 30.0


def busy(reason: str) -> HTTPException:
    return HTTPException(503, f"the server is busy: {reason}. Try again.", {"Retry-After": "1"})


async def while_connected(request: Request, work: Coroutine[Any, Any, Answer]) -> Answer:
    """Clients that time out and try again must not leave their texts in the model's way."""
    answer, gone = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        answer.cancel()
        gone.cancel()


class Admission:
    """Counts the requests in progress under one path, and their bytes."""

    def __init__(self, app: ASGIApp, limits: Limits, path: str) -> None:
        self._app, self._limits, self._path = app, limits, path
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").startswith(self._path):
            return await self._app(scope, receive, send)
        limits, taken = self._limits, 0
        silence: float | None = limits.silence

        async def counted() -> Message:
            """A body is counted as it arrives, since it may declare no length."""
            nonlocal taken, silence
            try:
                message = await asyncio.wait_for(receive(), silence)
            except TimeoutError:
                raise HTTPException(408, "the body stopped arriving. Send it again.") from None
            size = len(message.get("body", b""))
            taken, self._bytes = taken + size, self._bytes + size
            silence = silence if message.get("more_body") else None
            self._check_size(taken)
            if self._bytes > limits.bodies:
                raise busy(f"it holds {limits.bodies:,} bytes of requests")
            return message

        self._requests += 1
        try:
            self._check_size(int(Headers(scope=scope).get("content-length", 0)))
            if self._requests > limits.requests:
                raise busy(f"{limits.requests:,} requests are in progress")
            await self._app(scope, counted, send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, send)
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - taken

    def _check_size(self, size: int) -> None:
        if size > self._limits.body:
            raise HTTPException(
                413, f"the body is past the limit of {self._limits.body:,} bytes. Send it in parts."
            )

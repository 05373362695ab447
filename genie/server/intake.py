"""How much the server takes in at once. What is past a limit is refused before it is read."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from genie.server.answers import busy


@dataclass(frozen=True)
class Limits:
    """body, bodies: bytes in one request, and in all that are in progress.
    fields, batch: fields and texts in one request.
    requests: in progress. texts, characters: in the queue for the model.
    silence: the seconds for which a body may stop arriving.
    """

    body: int = 50_000_000
    bodies: int = 250_000_000
    fields: int = 200
    batch: int = 256
    requests: int = 128
    texts: int = 1024
    characters: int = 100_000_000
    silence: float = 30.0


class Intake:
    """Counts the requests in progress and their bytes. It lives on the event loop."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._requests = self._bytes = 0

    @asynccontextmanager
    async def admit(self, request: Request) -> AsyncIterator[Request]:
        """The request, with a body that is counted as it arrives: it may declare no length."""
        limits, taken = self._limits, 0

        async def receive() -> Message:
            nonlocal taken
            try:
                async with asyncio.timeout(limits.silence):
                    message = await request.receive()
            except TimeoutError:
                raise HTTPException(408, "the body stopped arriving. Send it again.") from None
            size = len(message.get("body", b""))
            taken, self._bytes = taken + size, self._bytes + size
            self._check_size(taken)
            if self._bytes > limits.bodies:
                raise busy(f"it holds {limits.bodies:,} bytes of requests")
            return message

        self._check_size(int(request.headers.get("content-length", 0)))
        if self._requests >= limits.requests:
            raise busy(f"{limits.requests:,} requests are in progress")
        self._requests += 1
        try:
            yield Request(request.scope, receive)
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - taken

    def _check_size(self, size: int) -> None:
        if size > self._limits.body:
            raise HTTPException(
                413, f"the body is past the limit of {self._limits.body:,} bytes. Send it in parts."
            )

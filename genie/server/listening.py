"""The address that the server listens on, its connections, and its token."""

import asyncio
import os
import re
import secrets
import socket
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from genie.documents.reading import read_document
from genie.errors import OptionError
from genie.server.access import Token, is_loopback

_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


def read_token(file: str | None) -> Token:
    """The token, which is never an argument: other users can see a command line."""
    token = read_document(Path(file)).text if file else os.environ.get("GENIE_TOKEN") or None
    if token is not None and not re.fullmatch(r"\s*[!-~]{16,}\s*", token):
        raise OptionError(
            f"{file or 'GENIE_TOKEN'}: a token is 16 or more ASCII characters, with no spaces. "
            + _MAKE_ONE
        )
    return Token(token.strip()) if token else Token(secrets.token_urlsafe(), is_made=True)


def listen(host: str, port: int, token: Token) -> socket.socket:
    if token.is_made and not is_loopback(host):
        raise OptionError(
            f'other machines could reach "{host}", so it needs a token, in GENIE_TOKEN or '
            f"--token-file. {_MAKE_ONE}"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise OptionError(
            f"cannot listen on {host}, port {port}: {error}. Give another --port or --host."
        ) from None
    # asyncio does this only for sockets of its own. Without it, an answer may wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def server_for(app: ASGIApp, silence: float) -> uvicorn.Server:
    """It keeps no access log, since a client may put anything in an address."""

    class Connection(H11Protocol):
        """Uvicorn waits for a request's headers without end, once their first byte has come."""

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self.deadline_for_headers = self.loop.call_later(silence, self.drop_if_idle)

        def on_response_complete(self) -> None:
            self.deadline_for_headers.cancel()
            self.deadline_for_headers = self.loop.call_later(silence, self.drop_if_idle)
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self.deadline_for_headers.cancel()
            super().connection_lost(exc)

        def drop_if_idle(self) -> None:
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()

    config = uvicorn.Config(
        app,
        http=Connection,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=30,
    )
    return uvicorn.Server(config)

"""Who may ask. Another site in the user's browser can neither read nor change anything."""

import hmac
import ipaddress
import logging
import re
import traceback
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from genie.server.bodies import refusal

PAGES = ("/", "/docs")
# These hold nothing of the user's. The page must load before it can ask for the token.
_PUBLIC = re.compile(r"/(docs|health|openapi\.json|(static|swagger)/[\w.-]+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_log = logging.getLogger(__name__)


class Token(NamedTuple):
    """is_made: the user set none, so it guards the documents under review but not the API."""

    secret: str
    is_made: bool = False


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    """The outermost layer: it checks each request, and keeps documents out of the log."""

    def __init__(self, app: ASGIApp, token: Token) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)
        except Exception as error:
            await refusal(500, unexpected(error))(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # A site can point its own name at this machine, but it cannot know a token.
        if self._token.is_made and not is_loopback(_without_port(headers.get("host", ""))):
            return refusal(
                403,
                "with no token, this server answers only to localhost. "
                "Use that name, or start it with GENIE_TOKEN set.",
            )
        follows_link = scope["method"] == "GET" and scope["path"] in PAGES
        if _from_another_site(headers) and not follows_link:
            return refusal(403, "other web sites may not use this server. Open its own page.")
        is_open = self._token.is_made and scope["path"] == "/extract"
        if not is_open and not _PUBLIC.fullmatch(scope["path"]):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                given.strip().encode(), self._token.secret.encode()
            ):
                problem = 'the token is missing or wrong. Send "Authorization: Bearer TOKEN".'
                return refusal(401, problem, {"WWW-Authenticate": "Bearer"})
        return None


def unexpected(error: BaseException) -> str:
    """Log where a fault arose, without its message, which may quote a document."""
    kind = type(error).__name__
    _log.error("genie: %s in\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
    return f"the server failed on this request ({kind}). Its log says where."


def _without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host).strip("[]").lower()


def _from_another_site(headers: Headers) -> bool:
    """The browser's own word comes first, since a proxy may have changed the host."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")

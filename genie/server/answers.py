"""What the server sends: JSON that holds any text, and errors in one shape."""

from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from genie.data.output import json_line


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json_line(content).encode()


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": message}, status, headers)


def busy(reason: str) -> HTTPException:
    return HTTPException(503, f"the server is busy: {reason}. Try again.", {"Retry-After": "1"})

"""The kinds of answer, with the headers that they all need."""

from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from cnatar.errors import CnatarError, DocumentError, UsageError
from cnatar.server.gate import Refusal
from cnatar.writers import html, records

# An open document's address is its only key, and its text is not for the browser's cache on disk.
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_STATUS = {"too-large": 413, "unsupported-format": 415, "crashed": 500}


def status_of(code: str) -> int:
    """For a document that failed."""
    return _STATUS.get(code, 422)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, "bad-request", error.detail)
    if isinstance(error, DocumentError):
        return Refusal(status_of(error.code), error.code, error.message)
    if isinstance(error, CnatarError) and not isinstance(error, UsageError):
        return Refusal(500, "crashed", str(error))
    return Refusal(400, "bad-request", str(error))


def json(value: Any, status: int = 200) -> Response:
    return Response(records.dumps(value) + "\n", status, HEADERS, "application/json")


def page(template: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(html.render(template, package="cnatar.server", **values), status, HEADERS)


def pdf(data: bytes, name: str) -> Response:
    stem = "document" if name == "-" else PurePath(name).stem
    attachment = f"attachment; filename*=UTF-8''{quote(stem, safe='', errors='replace')}-highlighted.pdf"
    return Response(data, 200, HEADERS | {"Content-Disposition": attachment}, "application/pdf")

"""The routes."""

import asyncio
import json
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cnatar import __version__
from cnatar.errors import CnatarError, UsageError
from cnatar.pipeline import Ranker
from cnatar.server import schema
from cnatar.server.gate import RETRY_SECONDS, Gate, Limits, Refusal
from cnatar.server.upload import Upload
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Length, Ranking
from cnatar.writers import html

_STATUS = {"too-large": 413, "unsupported-format": 415, "crashed": 500}
_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}
_REFUSED = (Refusal, HTTPException, ClientDisconnect, CnatarError)
_DEFAULT_LIMITS = Limits()
_THREADS = 3  # As in `Ranker.rank_many`: one document parses and one is scored while another is encoded.


def create_app(
    ranker: Ranker, limits: Limits = _DEFAULT_LIMITS, names: Iterable[str] = (), *, any_address: bool = False
) -> FastAPI:
    """It answers to the loopback names, to `names`, and under `any_address` to any IP address."""
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="cnatar",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Gate, limits=limits, names=names, any_address=any_address, refuse=_refuse)
    for kind in _REFUSED:
        app.add_exception_handler(kind, _refuse)
    pool, free = ThreadPoolExecutor(_THREADS, "cnatar-serve"), asyncio.Semaphore(_THREADS)

    async def answer(request: Request, work: Callable[[Ranker, Upload], Response]) -> Response:
        try:
            upload = await Upload.of(request)
            async with free:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await asyncio.get_running_loop().run_in_executor(pool, work, ranker, upload)
        except _REFUSED:
            raise
        except asyncio.CancelledError:
            raise Refusal(503, "busy", "the server is stopping") from None
        except Exception as error:
            raise Refusal(500, "crashed", f"{type(error).__name__}: {error}") from error

    @app.post("/rank", responses=schema.RESPONSES, openapi_extra=schema.REQUEST, operation_id="rank")
    async def rank(request: Request) -> Response:
        """Rank every sentence of a document by importance. Send JSON, a form, or a file as the body."""
        return await answer(request, _records)

    @app.post("/read", include_in_schema=False)
    async def read(request: Request) -> Response:
        return await answer(request, _page)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def home() -> Response:
        return _form()

    @app.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> Response:
        page = html.render("api.html", api=app.openapi(), address=request.base_url)
        return HTMLResponse(page, headers=_HEADERS)

    return app


def _records(ranker: Ranker, upload: Upload) -> Response:
    items, several = upload.read()
    results = [_cut(_rank(ranker, [item], options), options) for item, options in items]
    if several:
        return _json([result.to_dict() for result in results])
    [result] = results
    return _json(result.to_dict(), _STATUS.get(result.code, 422) if isinstance(result, Failure) else 200)


def _page(ranker: Ranker, upload: Upload) -> Response:
    """Several documents make one page, ranked as a collection."""
    items, _ = upload.read()
    options = items[0][1] if items else schema.Options.model_validate({})
    try:
        result = _rank(ranker, [item for item, _ in items], options)
    except UsageError as error:
        result = Failure("-", "unreadable", str(error))
    if isinstance(result, Failure):
        message = result.error if result.id == "-" else f"{result.id}: {result.error}"
        return _form(message, _STATUS.get(result.code, 422), upload.fields.get("text", ""), options.query or "")
    shown = None if options.length == Length() else options.length.cut(result)
    return HTMLResponse(html.page(result, shown, home="./"), headers=_HEADERS)


def _rank(ranker: Ranker, items: list[Document | Failure], options: schema.Options) -> Ranking | Failure:
    documents = [item for item in items if isinstance(item, Document)]
    if len(documents) < len(items):
        return next(item for item in items if isinstance(item, Failure))
    id, ranker = documents[0].id if len(documents) == 1 else "-", ranker.but(language=options.language)

    def rank() -> Ranking:
        if len(documents) == 1:
            return ranker.rank(documents[0], query=options.query)
        return ranker.rank_merged(documents, query=options.query)

    return Failure.or_result(id, rank) or Failure(id, "empty", "the document has no text")


def _cut(result: Ranking | Failure, options: schema.Options) -> Ranking | Failure:
    return result if isinstance(result, Failure) else options.length.cut(result, options.order)


async def _refuse(request: Request, error: Exception) -> Response:
    status, code, message, headers = 400, "bad-request", str(error), {}
    if isinstance(error, Refusal):
        status, code = error.status, error.code
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, CnatarError) and not isinstance(error, UsageError):
        status, code = 500, "crashed"
    if status == 503:
        headers["Retry-After"] = str(RETRY_SECONDS)
    in_browser = request.scope["path"] == "/read" and code != "forbidden"
    response = _form(message, status) if in_browser else _json({"code": code, "error": message}, status)
    response.headers.update(headers)
    return response


def _form(error: str = "", status: int = 200, text: str = "", query: str = "") -> Response:
    return HTMLResponse(
        html.render("form.html", script="form.js", error=error, text=text, query=query), status, _HEADERS
    )


def _json(value: Any, status: int = 200) -> Response:
    body = json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"
    return Response(body, status, _HEADERS, "application/json")

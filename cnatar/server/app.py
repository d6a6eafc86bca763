"""The application: the gate, the routes, and how a refusal is told."""

from collections.abc import Iterable
from contextlib import suppress

from fastapi import FastAPI, Request
from fastapi.responses import Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cnatar import __version__, tokens
from cnatar.errors import CnatarError
from cnatar.pipeline import Ranker
from cnatar.server import advice, api, pages, responses
from cnatar.server.gate import RETRY_SECONDS, Gate, Limits, Refusal
from cnatar.server.jobs import Workers

_DEFAULT_LIMITS = Limits()


def create_app(
    ranker: Ranker,
    limits: Limits = _DEFAULT_LIMITS,
    names: Iterable[str] = (),
    *,
    any_address: bool = False,
    tokenizers: Iterable[str] = (),
) -> FastAPI:
    """It answers to the loopback names, to `names`, and under `any_address` to any IP address.

    A request may name one of `tokenizers`, of which the first is the default.
    """

    async def refuse(request: Request, error: Exception) -> Response:
        refusal = responses.as_refusal(error)
        if request.scope["path"].startswith("/read") and refusal.code != "forbidden":
            response = pages.form(request, limits, [pages.sentence(refusal.message)], refusal.status)
        else:
            body = {"code": refusal.code, "error": advice.for_program(refusal.message)}
            response = responses.json(body, refusal.status)
        response.headers.update(getattr(error, "headers", None) or {})
        if refusal.status == 503:
            response.headers["Retry-After"] = str(RETRY_SECONDS)
        return response

    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="cnatar",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Gate, limits=limits, names=names, any_address=any_address, refuse=refuse)
    for kind in (Refusal, HTTPException, ClientDisconnect, CnatarError):
        app.add_exception_handler(kind, refuse)
    workers = Workers()
    app.include_router(api.routes(ranker, workers, limits, _counters(list(tokenizers), ranker.runtime.offline)))
    app.include_router(pages.routes(ranker, workers, limits))
    return app


def _counters(names: list[str], offline: bool) -> api.Tokenizers:
    """The usual one is offered too if it is on this machine, but is never fetched unasked."""
    counters = {name: tokens.token_counter(name, offline) for name in names}
    with suppress(CnatarError):
        counters.setdefault(tokens.DEFAULT, tokens.token_counter(tokens.DEFAULT, offline=True))
    return counters

"""What a browser uses: the form, and the page of an open document."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response, StreamingResponse

from cnatar import readers
from cnatar.corpus.questions import Questions
from cnatar.errors import CnatarError, UsageError
from cnatar.pipeline import Ranker
from cnatar.server import advice, responses
from cnatar.server.documents import OpenDocument, Shelf, open_document
from cnatar.server.gate import MAX_QUESTION_CHARACTERS, Limits, Refusal
from cnatar.server.jobs import Job, Workers
from cnatar.server.upload import UNNAMED, Upload
from cnatar.types.document import Failure
from cnatar.writers import html, records
from cnatar.writers.escapes import visible
from cnatar.writers.html.views import first_layer

_LINES = "application/x-ndjson"
_GONE = "This document is no longer open: it was closed, or it made room for others. Choose it again."


def routes(ranker: Ranker, workers: Workers, limits: Limits) -> APIRouter:
    router, shelf = APIRouter(include_in_schema=False), Shelf(limits)

    def held(key: str) -> OpenDocument:
        if not (document := shelf.get(key)):
            raise Refusal(404, "bad-request", _GONE)
        return document

    def address(document: OpenDocument, upload: Upload) -> str:
        question = _question(upload.fields)
        return f"read/{shelf.add(document)}" + (f"?{urlencode({'query': question})}" if question else "")

    async def progress(upload: Upload) -> AsyncIterator[str]:
        """A JSON line every so often, and then the address or the errors."""
        try:
            async for step in workers.watch(partial(_open, ranker, upload)):
                if isinstance(step, Job):
                    yield _line(doing=visible(step.doing), done=step.done)
                else:
                    yield (
                        _line(errors=_errors(step)) if isinstance(step, list) else _line(address=address(step, upload))
                    )
        except (Refusal, CnatarError) as error:
            yield _line(errors=[sentence(str(error))])

    @router.api_route("/", methods=["GET", "HEAD"])
    async def home(request: Request) -> Response:
        return form(request, limits, closed="closed" in request.query_params)

    @router.post("/columns")
    async def columns(request: Request) -> Response:
        upload = await Upload.of(request)
        return responses.json(await workers.run(request, lambda job: _columns(upload)))

    @router.post("/read")
    async def read(request: Request) -> Response:
        request.state.upload = upload = await Upload.of(request)
        if request.headers.get("accept") == _LINES:
            return StreamingResponse(progress(upload), headers=responses.HEADERS, media_type=_LINES)
        if isinstance(result := await workers.run(request, partial(_open, ranker, upload)), list):
            return form(request, limits, _errors(result), responses.status_of(result[0].code))
        return RedirectResponse(address(result, upload), 303)

    @router.get("/read/{key}")
    async def show(request: Request, key: str) -> Response:
        return await workers.run(request, partial(_page, held(key), key, request.query_params))

    @router.post("/read/{key}/pdf")
    async def highlight(request: Request, key: str) -> Response:
        return await workers.run(request, partial(_pdf, held(key), await Upload.of(request)))

    @router.post("/read/{key}/close")
    async def close(key: str) -> Response:
        shelf.close(key)
        return RedirectResponse("../../?closed", 303)

    return router


def form(
    request: Request, limits: Limits, errors: Sequence[str] = (), status: int = 200, *, closed: bool = False
) -> Response:
    """It keeps what the request typed."""
    upload = getattr(request.state, "upload", Upload([], {}))
    return responses.page(
        "form.html",
        status,
        script=("files.js", "form.js"),
        root="../" * (request.scope["path"].count("/") - 1) or "./",
        limits=limits,
        errors=errors,
        closed=closed,
        fields=upload.fields,
        tables=list(zip(upload.files, _columns(upload), strict=True)),
    )


def sentence(message: str) -> str:
    text = visible(advice.for_browser(message))
    return text[:1].upper() + text[1:].removesuffix(".") + "."


def _errors(failures: Sequence[Failure]) -> list[str]:
    return [sentence(f.error) if f.id == UNNAMED else visible(f"{f.id}: {f.error}.") for f in failures[:20]]


def _line(**fields: Any) -> str:
    return records.dumps(fields) + "\n"


def _columns(upload: Upload) -> list[list[str]]:
    return [readers.columns(file.data, file.name, file.options) for file in upload.files]


def _question(fields: Mapping[str, Any]) -> str | None:
    if not isinstance(question := fields.get("query", ""), str) or len(question) > MAX_QUESTION_CHARACTERS:
        raise UsageError(f"ask one question, of at most {MAX_QUESTION_CHARACTERS:,} characters")
    return Questions((question.strip(),)).given[0] if question.strip() else None


def _open(ranker: Ranker, upload: Upload, job: Job) -> OpenDocument | list[Failure]:
    question = _question(upload.fields)
    if isinstance(document := open_document(ranker, upload, job), OpenDocument):
        document.rank(question)
    return document


def _page(document: OpenDocument, key: str, fields: Mapping[str, str], job: Job) -> Response:
    try:
        ranking, error = document.rank(_question(fields)), ""
    except UsageError as problem:
        ranking, error = document.rank(None), sentence(str(problem))
    values = html.page_values([(ranking, None)], failed=document.failed)
    values["script"] += ["document.js"]
    own = {"key": key, "typed": fields.get("query", ""), "error": error, "has_pdf": bool(document.pdf)}
    return responses.page("document.html", 400 if error else 200, **values, **own)


def _pdf(document: OpenDocument, upload: Upload, job: Job) -> Response:
    """With the sentences whose indices the page sends highlighted."""
    from cnatar.writers import pdf

    if not document.pdf:
        raise Refusal(404, "bad-request", "this document is not a PDF")
    ranking, indices = document.rank(_question(upload.fields)), set(upload.fields.get("indices", "").split())
    chosen = replace(ranking, sentences=[s for s in ranking if str(s.index) in indices]) or first_layer(ranking)
    return responses.pdf(pdf.highlighted(document.pdf, chosen), ranking.id)

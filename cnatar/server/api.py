"""`POST /rank`, which keeps nothing, and the page that describes it."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import Response

from cnatar.corpus.questions import Questions
from cnatar.errors import UsageError
from cnatar.pipeline import Ranker
from cnatar.server import advice, responses, schema
from cnatar.server.gate import MAX_DOCUMENTS, MAX_QUESTIONS, Limits, Refusal
from cnatar.server.jobs import Job, Workers
from cnatar.server.upload import Upload
from cnatar.types.document import MAX_CHARACTERS, Document, Failure
from cnatar.types.ranking import Count, Length, Ranking
from cnatar.writers import Style

Tokenizers = Mapping[str, Count]
"""Those that a request may name, loaded at start-up. The first is the default."""


def routes(ranker: Ranker, workers: Workers, limits: Limits, tokenizers: Tokenizers) -> APIRouter:
    router = APIRouter()

    @router.post("/rank", responses=schema.RESPONSES, openapi_extra=schema.REQUEST, operation_id="rank")
    async def rank(request: Request) -> Response:
        """Rank every sentence of a document by importance. Send JSON, a form, or a file as the body."""
        return await workers.run(request, partial(_answer, ranker, tokenizers, await Upload.of(request)))

    @router.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> Response:
        def describe(job: Job) -> Response:
            document = Document(str(schema.EXAMPLE["id"]), str(schema.EXAMPLE["text"]))
            [answer] = _rank(ranker, tokenizers, document, schema.Options.of(schema.EXAMPLE), job)
            values = {"example": json.dumps(schema.EXAMPLE), "answer": json.dumps(answer.to_dict(), indent=2)}
            most = {"documents": MAX_DOCUMENTS, "characters": MAX_CHARACTERS, "questions": MAX_QUESTIONS}
            api, address = request.app.openapi(), request.base_url
            return responses.page(
                "api.html", api=api, address=address, limits=limits, most=most, tokenizers=tokenizers, **values
            )

        return await workers.run(request, describe)

    return router


def _answer(ranker: Ranker, tokenizers: Tokenizers, upload: Upload, job: Job) -> Response:
    items, several = upload.read()
    if any(options.format == "pdf" for _, options in items):
        return _highlighted(ranker, tokenizers, upload, items, job)
    results = [result for item, options in items for result in _rank(ranker, tokenizers, item, options, job)]
    if several or len(results) > 1 or (items[0][1].asks_several and isinstance(results[0], Ranking)):
        return responses.json([result.to_dict() for result in results])
    [result] = results
    return responses.json(result.to_dict(), responses.status_of(result.code) if isinstance(result, Failure) else 200)


def _highlighted(
    ranker: Ranker,
    tokenizers: Tokenizers,
    upload: Upload,
    items: Sequence[tuple[Document | Failure, schema.Options]],
    job: Job,
) -> Response:
    from cnatar.writers import pdf

    (item, options), data = items[0], upload.parts()[0].data
    if len(items) > 1 or options.asks_several or not data.startswith(b"%PDF-"):
        raise UsageError("format=pdf highlights one PDF, for one question at most")
    if not (options.n or options.percent or options.words or options.tokens):
        options = options.model_copy(update={"percent": pdf.USUAL.percent})
    [result] = _rank(ranker, tokenizers, item, options, job)
    if isinstance(result, Failure):
        return responses.json(result.to_dict(), responses.status_of(result.code))
    return responses.pdf(pdf.highlighted(data, result), result.id)


def _rank(
    ranker: Ranker, tokenizers: Tokenizers, item: Document | Failure, options: schema.Options, job: Job
) -> list[Ranking] | list[Failure]:
    """A cut ranking for each question, from one reading of the document."""
    style = Style("json", _length(options, tokenizers), options.order)
    questions = Questions(options.queries, options.query_field)

    def rank(document: Document) -> list[Ranking]:
        if len(own := questions.of(document)) > MAX_QUESTIONS:
            raise UsageError(f"a document has {len(own):,} questions; ask at most {MAX_QUESTIONS} at a time")
        job.begin("Ranking", 0, 1)
        prepared, results = ranker.but(language=options.language).prepare(document), []
        for question in own if prepared.analysis.sentences else ():
            job.begin("Ranking", 0, 1)
            results.append(style.shown(prepared.rank(query=question)))
        return results

    result = item if isinstance(item, Failure) else Failure.or_result(item.id, partial(rank, item))
    if isinstance(result, Failure):
        return [Failure(result.id, result.code, advice.for_program(result.error))]
    return result or [Failure(item.id, "empty", "the document has no text")]


def _length(options: schema.Options, tokenizers: Tokenizers) -> Length:
    """A tokenizer's name is only ever looked up, so that no request makes the server open a path or download."""
    counts = bool(options.tokens or options.tokenizer)
    count = tokenizers.get(options.tokenizer or next(iter(tokenizers), "")) if counts else None
    if counts and not count:
        problem = f"this server's tokenizers are: {', '.join(tokenizers) or 'none'}"
        raise Refusal(400, "bad-request", f"{problem}; another is added by starting the server with it")
    return Length(options.n, options.percent, options.words, options.tokens, count=count, per=options.per)

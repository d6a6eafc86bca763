"""What a request must pass before any work is done for it: its Host, its Origin, its size and the queue."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cnatar.types.document import MAX_CHARACTERS

RETRY_SECONDS = 2
MAX_DOCUMENTS, MAX_QUESTIONS, MAX_QUESTION_CHARACTERS = 1000, 100, 10_000


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 20 << 20
    queue: int = 64
    """Requests in hand at once: being received, waiting, or being ranked."""
    upload_seconds: float = 60
    idle_seconds: int = 10
    """For a connection to send the headers of its next request."""
    open_documents: int = 20
    open_characters: int = MAX_CHARACTERS
    """In all the open documents together."""

    @property
    def megabytes(self) -> str:
        return f"{self.max_bytes / (1 << 20):g} MB"


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        limits: Limits,
        names: Iterable[str],
        any_address: bool,
        refuse: Callable[[Request, Refusal], Awaitable[Response]],
    ) -> None:
        self._app, self._limits, self._any_address, self._refuse = app, limits, any_address, refuse
        self._names = {"localhost", "127.0.0.1", "::1", *map(str.lower, names)}
        self._in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        try:
            self._check(request)
        except Refusal as refusal:
            response = await self._refuse(request, refusal)
            return await response(scope, receive, send)
        queued = _is_work(request)
        self._in_hand += queued
        try:
            await self._app(scope, self._bounded(receive), send)
        finally:
            self._in_hand -= queued

    def _check(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        # Another site can point its own name at this machine; its pages then arrive under that name.
        if not self._is_ours(host):
            raise Refusal(400, "forbidden", "the Host header does not name this server; add it with --allow-host")
        if _is_work(request) and self._in_hand >= self._limits.queue:
            raise Refusal(503, "busy", f"the queue is full; try again in {RETRY_SECONDS} seconds")
        if request.method != "POST":
            return
        if (origin := request.headers.get("origin")) and origin.lower().partition("://")[2] != host:
            raise Refusal(403, "forbidden", "a page of another site may not post here")
        if int(request.headers.get("content-length", 0)) > self._limits.max_bytes:
            raise self._too_large()

    def _is_ours(self, host: str) -> bool:
        name, _, port = host.rpartition(":")
        name = (name if port.isdigit() else host).removeprefix("[").removesuffix("]")
        try:
            return name in self._names or (self._any_address and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False

    def _bounded(self, receive: Receive) -> Receive:
        """Hold a body to the size limit even if it is chunked, and free the place of a client that stalls."""
        size, deadline = 0, asyncio.get_running_loop().time() + self._limits.upload_seconds
        uploading = True

        async def bounded() -> Message:
            nonlocal size, uploading
            try:
                async with asyncio.timeout_at(deadline if uploading else None):
                    message = await receive()
            except TimeoutError:
                raise Refusal(408, "bad-request", f"the body took over {self._limits.upload_seconds:g} s") from None
            size, uploading = size + len(message.get("body", b"")), message.get("more_body", False)
            if size > self._limits.max_bytes:
                raise self._too_large()
            return message

        return bounded

    def _too_large(self) -> Refusal:
        problem = f"the request is over {self._limits.megabytes}"
        return Refusal(413, "too-large", f"{problem}; split it, or raise --max-megabytes")


def _is_work(request: Request) -> bool:
    path = request.scope["path"]
    return not path.endswith("/close") and (request.method == "POST" or path.startswith(("/read/", "/docs")))

"""Running a request's work on a thread, where it tells its progress and stops when its client has gone."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from cnatar.errors import CnatarError
from cnatar.server.gate import Refusal
from cnatar.system import progress

Result = TypeVar("Result")

_THREADS = 3  # As in `Ranker.rank_many`: one document parses and one is scored while another is encoded.
_SHARES = {"parse": (0.0, 0.5), "embed": (0.5, 1.0)}
_TICK_SECONDS = 0.2


class Cancelled(BaseException):
    """No `Exception`, which would be taken for one document's failure."""


class Job:
    def __init__(self) -> None:
        self.doing, self.done, self.cancelled = "Waiting for its turn", 0.0, False
        self._span = (0.0, 1.0)

    def begin(self, doing: str, start: float, end: float) -> None:
        """A step that takes the job from `start` to `end`, which are shares of the whole."""
        self.doing, self._span = doing, (start, end)
        self.hear("", 0, 1)

    def hear(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        (start, end), (low, high) = self._span, _SHARES.get(stage, (0.0, 0.0))
        self.done = max(self.done, start + (end - start) * (low + (high - low) * done / max(total, 1)))


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "cnatar-serve")

    async def run(self, request: Request, work: Callable[[Job], Result]) -> Result:
        with self._started(work) as (_, future):
            gone = asyncio.ensure_future(_until_gone(request))
            try:
                await asyncio.wait([future, gone], return_when=asyncio.FIRST_COMPLETED)
            except asyncio.CancelledError:
                raise Refusal(503, "busy", "the server is stopping") from None
            finally:
                gone.cancel()
            if not future.done():
                raise ClientDisconnect
            return future.result()

    async def watch(self, work: Callable[[Job], Result]) -> AsyncIterator[Job | Result]:
        """The job every so often, and then its result. To stop listening stops the job."""
        with self._started(work) as (job, future):
            while not (await asyncio.wait([future], timeout=_TICK_SECONDS))[0]:
                yield job
            yield future.result()

    @contextmanager
    def _started(self, work: Callable[[Job], Any]) -> Iterator[tuple[Job, "asyncio.Future[Any]"]]:
        job = Job()
        future = asyncio.get_running_loop().run_in_executor(self._pool, _do, work, job)
        try:
            yield job, future
        finally:
            job.cancelled = True
            future.cancel()


def _do(work: Callable[[Job], Result], job: Job) -> Result:
    try:
        with progress.reported_to(job.hear):
            return work(job)
    except (Refusal, CnatarError):
        raise
    except Exception as error:
        raise Refusal(500, "crashed", f"{type(error).__name__}: {error}") from error


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass

"""Ranking on Ray Data. The driver reads and writes, so the nodes need no shared file system."""

import logging
import os
import pickle
import secrets
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from cnatar.batches import workers_beside
from cnatar.corpus.job import Job, Task
from cnatar.corpus.outcome import Outcome
from cnatar.corpus.workers import count_for, hire, placed
from cnatar.errors import CnatarError, SetupError
from cnatar.system import concurrency, machine
from cnatar.system.conveyor import Conveyor, Crew
from cnatar.types.document import Document

ROUND = 100_000_000
"""Characters sent to the cluster at once. This bounds the driver's memory; each round starts its actors afresh."""
_OVERHEAD = 2_000  # What a document weighs in a round besides its text.
_BLOCK = {"cpu": 30_000, "cuda": 1_000_000}  # An actor's task: what is lost when one dies.


class Cluster(AbstractContextManager["Cluster"]):
    """An engine, which starts or joins Ray once there is something to rank."""

    def __init__(self, job: Job, address: str | None, workers: int | None) -> None:
        if not find_spec("ray"):
            raise SetupError("--ray needs Ray; run `pip install 'ray[data]'`")
        self._job, self._address, self._workers = job, address, workers
        self._ray: Any = None

    def __exit__(self, *_: object) -> None:
        if self._ray:
            self._ray.shutdown()

    def __call__(self, tasks: Iterator[Task]) -> Iterator[Outcome]:
        for batch in concurrency.batches(tasks, _weight, ROUND):
            outcomes = self._rank([task for task in batch if isinstance(task.document, Document)])
            for task in batch:
                yield next(outcomes) if isinstance(task.document, Document) else self._job.do([task])[0]

    def _rank(self, tasks: list[Task]) -> Iterator[Outcome]:
        ray = self._ray = self._ray or _connect(self._address)
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if self._job.has_encoder and self._job.runtime.device != "cpu" else 0
        cpus = max(1, int(resources.get("CPU", 1)))
        workers = self._workers or gpus or count_for(self._job, cpus, resources.get("memory", 0))
        smallest = min(int(node["Resources"].get("CPU", 0)) or cpus for node in ray.nodes() if node["Alive"])
        threads = self._job.runtime.threads or max(1, min(cpus // workers, smallest))
        blocks = list(concurrency.batches(tasks, _weight, _BLOCK["cuda" if gpus else "cpu"]))
        rows = [{"place": place, "block": pickle.dumps(block)} for place, block in enumerate(blocks)]
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows)).map_batches(
            _Actor,
            fn_constructor_args=[self._job.on(threads)],
            batch_size=1,
            # A pool that may start with one actor does not wait for a busy cluster to free them all.
            compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=min(workers, len(rows)), max_size=workers),
            num_cpus=threads,
            num_gpus=min(gpus, 1),
        )
        early: dict[int, bytes] = {}
        arrivals = iter(dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0))
        for place in range(len(rows)):
            try:
                while place not in early:
                    early.update((row["place"], row["block"]) for row in next(arrivals).to_pylist())
            except ray.exceptions.RayError as error:
                raise SetupError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error
            if isinstance(results := pickle.loads(early.pop(place)), Exception):
                raise results
            yield from results


class _Actor:
    """Ranks through workers of its own, since Ray would retry for ever a document that kills its actor."""

    def __init__(self, job: Job) -> None:
        self._job, self._lifetime = job, ExitStack()

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        return {"place": batch["place"], "block": [pickle.dumps(self._rank(block)) for block in batch["block"]]}

    @cached_property
    def _crew(self) -> Crew[Task, Outcome]:
        job, cores = placed(self._job), self._job.runtime.threads or 1
        count = workers_beside(1, cores, machine.free_memory()) if job.runtime.device == "cuda" else 1
        return hire(job, count, cores, self._lifetime)

    def _rank(self, block: bytes) -> list[Outcome] | Exception:
        try:
            with Conveyor(pickle.loads(block), Task.size, ROUND) as conveyor:
                return list(conveyor.results(lambda: self._crew))
        except (CnatarError, OSError) as error:
            return error


def _weight(task: Task) -> int:
    return task.size() + _OVERHEAD


def keep_to_loopback() -> None:
    """For a process that will start a Ray of its own. Call it before Ray is imported."""
    # Ray otherwise swaps loopback for the machine's network address.
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    os.environ.setdefault("RAY_worker_niceness", "0")  # Its default of 15 starves the run on a busy machine.
    from ray._private import services

    # With the dashboard and usage reports both off, Ray still starts their process, which asks the metadata
    # addresses of three clouds where it is running. No option prevents that.
    services.start_api_server = lambda *_, **__: ("", None)


def _connect(address: str | None) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # Its core logs an "error" for every actor of Ray Data.
    warnings.filterwarnings("ignore", module=r"(ray|urllib3)\b")
    local: dict[str, Any] = {}
    if not address:
        # Without a token, any user of this machine could run code in it.
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
        keep_to_loopback()
        local = {"include_dashboard": False, "num_cpus": machine.cores(), "_node_ip_address": "127.0.0.1"}
    import ray
    import ray.data

    try:
        with _muted():
            ray.init(address or "local", log_to_driver=False, logging_level=logging.CRITICAL, **local)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise SetupError(f"cannot {f'reach Ray at {address}' if address else 'start Ray'}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray


@contextmanager
def _muted() -> Iterator[None]:
    """Ray's core announces itself on standard error, whatever its log level."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)

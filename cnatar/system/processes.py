"""Python processes that run our functions, are replaced when they die, and die with their parent.

multiprocessing and pebble would either fork a process that has threads, or run the user's unguarded script again.
loky cannot time one call out, and fails every call when one worker dies.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

Result = TypeVar("Result")
_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class ChildDied(Exception):
    """The message completes "the process …"."""


class Pool:
    """Any thread may call. A process starts when none is idle, up to `size`, and stays for the next call."""

    def __init__(self, size: int = 1024, *, quiet: bool = False, memory: int = 0) -> None:
        self._quiet, self._memory, self._places = quiet, memory, threading.Semaphore(size)
        self._idle: dict[int, list[subprocess.Popen[bytes]]] = defaultdict(list)  # By parent: a fork needs its own.
        self._started: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()
        self._closed = False

    def call(self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None) -> Result:
        """Return or raise what `function` does. It must be importable, and the values must pickle."""
        with self._places:
            process = self._take()
            returned, value = _ask(process, (function, arguments), timeout)
            self._idle[os.getpid()].append(process)
        if not returned:
            raise value
        return value

    def close(self) -> None:
        self._closed = True
        for process in list(self._started):
            process.kill()
            process.wait()

    def _take(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise ChildDied("was stopped")
        with suppress(IndexError):
            while (process := self._idle[os.getpid()].pop()).poll() is not None:
                _stop(process)
            return process
        paths = os.pathsep.join(filter(None, [*sys.path, _ROOT]))
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._memory)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self._quiet else None,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": paths},
            start_new_session=True,  # Ctrl-C is the parent's to handle. The next line says so on Windows.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._started.add(process)
        weakref.finalize(self, _stop, process)
        return process


def _ask(process: "subprocess.Popen[bytes]", request: object, timeout: float | None) -> tuple[bool, Any]:
    assert process.stdin and process.stdout
    alarm, began = threading.Timer(timeout or 0, process.kill), time.monotonic()
    if timeout:
        alarm.daemon = True
        alarm.start()
    try:
        pickle.dump(request, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        _stop(process, patience=1)
        if timeout and time.monotonic() - began >= timeout:
            raise ChildDied(f"did not finish in {timeout:.0f} seconds") from error
        status = process.returncode
        raise ChildDied(f"died ({signal.strsignal(-status) if status < 0 else f'status {status}'})") from error
    except BaseException:
        _stop(process)  # Nobody will take its answer.
        raise
    finally:
        alarm.cancel()


def _stop(process: "subprocess.Popen[bytes]", patience: float = 0) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(patience)
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving it closes the pipes and waits.


def _serve(memory: int) -> None:
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What a library prints must not land among the answers.
    if memory and sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The user's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, requests], daemon=True).start()
    with suppress(BrokenPipeError):
        for function, arguments in iter(requests.get, None):
            try:
                answer = pickle.dumps((True, function(*arguments)))
            except Exception as error:
                answer = pickle.dumps((False, error))
            answers.write(answer)
            answers.flush()


def _listen(pipe: BinaryIO, requests: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the parent dies, on every system, and this notices even during a call."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))

"""A Python process that runs our functions, is replaced when it dies, and dies with its parent.

multiprocessing would either fork a process that has threads, or run the user's unguarded script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class ChildDied(Exception):
    """The message completes "the process …"."""


class Child:
    """Starts at its first call. One call at a time; `close` may come from any thread."""

    def __init__(self, *, quiet: bool = False, memory: int = 0) -> None:
        self._quiet, self._memory = quiet, memory
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def call(self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None) -> Result:
        """Return or raise what `function` does. It must be importable, and the values must pickle."""
        if self._closed:
            raise ChildDied("was stopped")
        if self._process is None or self._process.poll() is not None:
            self._process = self._start()
        process = self._process
        assert process.stdin and process.stdout
        alarm = threading.Timer(timeout or threading.TIMEOUT_MAX, process.kill)
        alarm.daemon = True
        alarm.start()
        began = time.monotonic()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            returned, value = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _stop(process, patience=1)
            if timeout and time.monotonic() - began >= timeout:
                raise ChildDied(f"did not finish in {timeout:.0f} seconds") from error
            status = process.returncode
            raise ChildDied(f"died ({signal.strsignal(-status) if status < 0 else f'status {status}'})") from error
        except BaseException:
            _stop(process)  # Its late answer would be taken for the next call's.
            raise
        finally:
            alarm.cancel()
        if not returned:
            raise value
        return value

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()
            self._process.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid()), str(self._memory)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self._quiet else None,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [*sys.path, os.path.dirname(_PACKAGE)]))},
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )
        weakref.finalize(self, _stop, process)
        return process


_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def _stop(process: "subprocess.Popen[bytes]", patience: float = 0) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(patience)
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving it closes the pipes and waits.


def _serve(parent: int, memory: int) -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What a library prints must not land among the answers.
    if memory and sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The user's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    threading.Thread(target=_follow, args=[parent], daemon=True).start()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, arguments = pickle.load(requests)
            try:
                answer = pickle.dumps((True, function(*arguments)))
            except Exception as error:
                answer = pickle.dumps((False, error))
            answers.write(answer)
            answers.flush()
    os._exit(0)


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))

"""Which of the runs that share an output folder is writing which output.

A lock for each output would take a file handle each, and a run reads hundreds ahead. So a run holds one lock, which
the system frees if it is killed, and a claim is a small file that names the run.
"""

import os
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout


class Claims:
    def __init__(self, folder: Path) -> None:
        self._folder, self._run = folder, uuid.uuid4().hex
        self._turn = FileLock(folder / "locks", poll_interval=0.002)
        self._alive = FileLock(folder / f"{self._run}.run", thread_local=False)
        self._held: set[str] = set()
        with self._turn:
            self._alive.acquire()
            self._clear_abandoned()

    def close(self) -> None:
        with self._turn:
            self._alive.release()
            self._clear_abandoned()

    def take(self, key: str) -> bool:
        claim = self._folder / f"{key}.claim"
        with self._turn:
            if key in self._held or (claim.exists() and self._is_alive(claim.read_text())):
                return False
            if not self._alive.is_locked:  # The reading thread has outlived the run.
                return False
            claim.write_text(self._run)
            self._held.add(key)
        return True

    def release(self, key: str) -> None:
        with self._turn:
            (self._folder / f"{key}.claim").unlink(missing_ok=True)
            self._held.discard(key)

    def _is_alive(self, run: str) -> bool:
        if not run.isalnum() or not (lock := self._folder / f"{run}.run").exists():
            return False
        with suppress(Timeout), FileLock(lock, timeout=0):
            return False
        return True

    def _clear_abandoned(self) -> None:
        """Take away the claims of runs that have ended, and what they had half written."""
        is_alive = cache(self._is_alive)
        for name in os.listdir(self._folder):
            if name.endswith(".run") and not is_alive(name.removesuffix(".run")):
                (self._folder / name).unlink(missing_ok=True)
            elif name.endswith(".claim") and not is_alive((claim := self._folder / name).read_text()):
                claim.with_suffix(".partial").unlink(missing_ok=True)
                claim.unlink()

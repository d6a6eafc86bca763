"""An output folder and its bookkeeping, which several processes may share.

For each output, `.cnatar` has a stamp that says what it was made from and what it should hold. Only a file with a
stamp is ours to replace.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from cnatar.corpus.output_dir.names import BOOKKEEPING, digest
from cnatar.errors import SetupError
from cnatar.system.files import atomic

FORMAT = "1"
Stamp = dict[str, Any]


class Folder(AbstractContextManager["Folder"]):
    def __init__(self, path: Path) -> None:
        self.path, self._real, self._books = path, Path(os.path.realpath(path)), path / BOOKKEEPING
        if not (version := self._books / "format").exists():
            with atomic(version) as partial:
                partial.write_text(FORMAT + "\n")
        if (found := version.read_text(errors="replace").strip()) != FORMAT:
            raise SetupError(f"{path} has format {found}, not {FORMAT}; upgrade cnatar or choose another --output-dir")
        self._locks = open(self._books / "locks", "ab")  # noqa: SIM115
        self._held: set[str] = set()

    def __exit__(self, *_: object) -> None:
        self._locks.close()

    def holds(self, path: str) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._real)

    def is_output(self, path: str) -> bool:
        """Whether this is the folder itself, or a file that cnatar wrote in it."""
        if "\0" in path or not self.holds(path):
            return False
        name = Path(os.path.realpath(path)).relative_to(self._real)
        return name.parts[:1] in ((), (BOOKKEEPING,)) or self._book(name.as_posix()).exists()

    def is_foreign(self, name: str) -> bool:
        return os.path.lexists(self.path / name) and not self._book(name).exists()

    def lock(self, name: str, *, wait: bool = False) -> bool:
        """Take an output for this process. Each has a byte of one file, which the system frees if we are killed."""
        if name in self._held:
            return False
        try:
            fcntl.lockf(self._locks, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB), 1, _byte(name))
        except (BlockingIOError, PermissionError):
            return False
        self._held.add(name)
        return True

    def unlock(self, name: str) -> None:
        fcntl.lockf(self._locks, fcntl.LOCK_UN, 1, _byte(name))
        self._held.discard(name)

    def current(self, name: str, made_from: str) -> Stamp | None:
        """The output's stamp, if it was made from this and is still as it was written."""
        stamp = _read_stamp(self._book(name))
        return stamp if stamp.get("made_from") == made_from and stamp["content"] == content(self.path / name) else None

    def stamps(self) -> Iterator[Stamp]:
        return map(_read_stamp, self._books.glob("*.stamp"))

    def journal(self, name: str) -> Path:
        return self._book(name, ".rows")

    @contextmanager
    def writing(self, name: str, stamp: Stamp) -> Iterator[TextIO]:
        """Write a locked output, whole or not at all. The block may add to `stamp`, and sets "absent" for no file."""
        # A fixed name, so that the next run writes over what a killed one left.
        partial, target = self._book(name, ".partial"), self.path / name
        try:
            with open(partial, "w", encoding="utf-8", newline="") as file:
                yield file
            self._book(name).write_text(json.dumps(stamp | {"content": content(partial)}))
            if stamp.get("absent"):
                target.unlink(missing_ok=True)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)

    def _book(self, name: str, suffix: str = ".stamp") -> Path:
        return self._books / (digest(name) + suffix)


def content(path: str | Path) -> str | None:
    """A hash of a regular file. Times and sizes would miss some edits, and make a copied corpus look new."""
    if path != "-" and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _read_stamp(path: Path) -> Stamp:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _byte(name: str) -> int:
    return int(digest(name)[:15], 16)

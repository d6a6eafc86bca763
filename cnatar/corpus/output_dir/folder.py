"""An output folder and its bookkeeping, which several processes may share.

For each output, `.cnatar` has a stamp that says what it was made from and what it should hold. Only a file with a
stamp is ours to replace.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from cnatar.corpus.output_dir.claims import Claims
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
        self._claims = Claims(self._books)

    def __exit__(self, *_: object) -> None:
        self._claims.close()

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

    def lock(self, name: str) -> bool:
        """Take an output for this run, unless a live one has it."""
        return self._claims.take(digest(name))

    def unlock(self, name: str) -> None:
        self._claims.release(digest(name))

    def current(self, name: str, made_from: str) -> Stamp | None:
        """The output's stamp, if it was made from this and is still as it was written."""
        stamp = _read_stamp(self._book(name))
        return stamp if stamp.get("made_from") == made_from and stamp["content"] == content(self.path / name) else None

    def stamps(self) -> Iterator[Stamp]:
        return map(_read_stamp, self._books.glob("*.stamp"))

    def journal(self, name: str) -> Path:
        return self._book(name, ".rows")

    @contextmanager
    def writing(self, name: str, stamp: Stamp) -> Iterator[BinaryIO]:
        """Write a locked output, whole or not at all. The block may add to `stamp`, and sets "absent" for no file."""
        # A fixed name, so that the next run writes over what a killed one left.
        partial, target = self._book(name, ".partial"), self.path / name
        try:
            with open(partial, "wb") as file:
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

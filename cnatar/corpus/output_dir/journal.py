"""The finished rows of a file of rows, so that a second run ranks only the others.

The first line is the recipe. Each other line is a hash of a row, a space, and its piece of the output as a JSON string.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cnatar.corpus.output_dir.names import digest
from cnatar.types.document import Document


def key(document: Document) -> str:
    return digest(json.dumps([document.id, document.text, document.sentences, document.meta], sort_keys=True))


class Journal:
    def __init__(self, file: BinaryIO, recipe: str | None) -> None:
        self._file = file
        self._offsets: dict[bytes, int] = {}
        end = 0
        if recipe and file.readline() == f"{recipe}\n".encode():
            end = file.tell()
            for line in file:
                if line.endswith(b'"\n'):  # A kill may have cut the last line short.
                    self._offsets[line[: line.find(b" ")]] = end
                    end = file.tell()
        file.truncate(end)

    def piece(self, key: str) -> str | None:
        if (offset := self._offsets.get(key.encode())) is None:
            return None
        self._file.seek(offset)
        try:
            return json.loads(self._file.readline().partition(b" ")[2])
        except ValueError:
            return None


@contextmanager
def finished(path: Path, recipe: str | None) -> Iterator[Journal]:
    """What earlier runs of this recipe finished. Anything else is discarded."""
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b") as file:
        yield Journal(file, recipe)


def append(path: Path, recipe: str, key: str, piece: str) -> None:
    with open(path, "ab") as file:
        file.write((f"{recipe}\n" * (not file.tell()) + f"{key} {json.dumps(piece)}\n").encode())

"""The finished rows of a file of rows, so that a second run ranks only the others.

The first line is the recipe. Each other line is a hash of a row and its `Entry`, with spaces between, and the piece as
a JSON string.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cnatar.corpus.output_dir.names import digest
from cnatar.types.document import Document


class Entry(NamedTuple):
    language: str
    models: str
    """The fingerprint of that language's models."""
    piece: str


def key(document: Document) -> str:
    return digest(
        json.dumps(
            [document.id, document.text, document.sentences, document.meta, document.title, repr(document.blocks)],
            sort_keys=True,
        )
    )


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

    def entry(self, key: str) -> Entry | None:
        if (offset := self._offsets.get(key.encode())) is None:
            return None
        self._file.seek(offset)
        try:
            _, language, models, piece = self._file.readline().decode().split(" ", 3)
            return Entry(language, models, json.loads(piece))
        except ValueError:
            return None


@contextmanager
def finished(path: Path, recipe: str | None) -> Iterator[Journal]:
    """What earlier runs of this recipe finished. Anything else is discarded."""
    with open(path, "a+b") as file:
        file.seek(0)
        yield Journal(file, recipe)


def append(path: Path, recipe: str, key: str, entry: Entry) -> None:
    line = f"{key} {entry.language} {entry.models} {json.dumps(entry.piece)}\n"
    with open(path, "ab") as file:
        file.write((f"{recipe}\n" * (not file.tell()) + line).encode())

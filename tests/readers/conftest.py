import io
import zipfile

import pytest

from cnatar import Failure
from cnatar.readers import ReadOptions, read_bytes


@pytest.fixture(scope="session")
def read():
    def call(data, name="-", **options):
        return list(read_bytes(data.encode() if isinstance(data, str) else data, name, ReadOptions(**options)))

    return call


@pytest.fixture(scope="session")
def blocks(read):
    """(kind, text) for each block of a file's one document."""

    def call(data, name="-"):
        (document,) = read(data, name)
        assert not isinstance(document, Failure), document
        return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]

    return call


@pytest.fixture(scope="session")
def outline(read):
    """A line for each block of a file's documents, such as "item2 (a) Ann| Words". Furniture has a "~"."""

    def line(block, text):
        label = f"{block.kind}{block.level or ''}{'~' * block.furniture}"
        return " ".join(filter(None, (label, block.marker, block.speaker))) + f"| {text[block.start : block.end]}"

    return lambda data, name: [line(block, each.text) for each in read(data, name) for block in each.blocks]


@pytest.fixture(scope="session")
def zipped():
    def call(parts):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
            for path, text in parts.items():
                file.writestr(path, text)
        return data.getvalue()

    return call

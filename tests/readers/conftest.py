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

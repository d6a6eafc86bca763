"""Running a native reader in another process, so that a crash or a hang costs one document."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from cnatar.errors import DocumentError
from cnatar.system.processes import ChildDied, Pool
from cnatar.types.document import Document

SECONDS = 60.0
SECONDS_A_MEGABYTE = 10.0
MAX_MEMORY = 4 << 30

_pool = Pool(quiet=True, memory=MAX_MEMORY)


def read(module: str, data: bytes, name: str) -> Document:
    """`module.read(data, name)`."""
    try:
        return _pool.call(_read, module, data, name, timeout=SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6)
    except ChildDied as error:
        raise DocumentError("crashed", f"the reader {error}; the file may be damaged") from error


def _read(module: str, data: bytes, name: str) -> Document:
    with blaming_the_file():
        return import_module(module).read(data, name)


@contextmanager
def blaming_the_file() -> Iterator[None]:
    """Whatever a reader's library raises costs one document."""
    try:
        yield
    except DocumentError:
        raise
    except MemoryError:
        raise DocumentError("too-large", "reading it takes too much memory; split it") from None
    except Exception as error:
        raise DocumentError("crashed", f"the reader failed with {type(error).__name__}: {error}") from None

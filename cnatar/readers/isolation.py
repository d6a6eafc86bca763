"""Running a native reader in another process, so that a crash or a hang costs one document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from cnatar.errors import DocumentError
from cnatar.system.processes import ChildDied, Pool, Result

SECONDS = 60.0
SECONDS_A_MEGABYTE = 10.0
MAX_MEMORY = 4 << 30

_pool = Pool(quiet=True, memory=MAX_MEMORY)


def run(function: Callable[..., Result], data: bytes | str, *arguments: Any) -> Result:
    """`function(data, *arguments)`, in a time that suits the size of `data`."""
    try:
        return _pool.call(_run, function, data, *arguments, timeout=SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6)
    except ChildDied as error:
        raise DocumentError("crashed", f"the reader {error}; the file may be damaged") from error


def read(module: str, data: bytes | str, name: str, *more: Any) -> Any:
    """`module.read(data, name, *more)`. Only the other process imports the module."""
    return run(_read, data, module, name, *more)


def _read(data: bytes | str, module: str, *arguments: Any) -> Any:
    return import_module(module).read(data, *arguments)


def _run(function: Callable[..., Result], *arguments: Any) -> Result:
    with blaming_the_file():
        return function(*arguments)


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

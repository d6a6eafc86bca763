"""Writing so that a reader sees all of a file or folder, or none of it."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic(target: Path, mark: str = "") -> Iterator[Path]:
    """Yield a hidden name beside `target` for a new file or folder, which is renamed to `target` once whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{mark}{uuid.uuid4().hex}.partial")
    try:
        yield partial
        os.replace(partial, target)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        else:
            partial.unlink(missing_ok=True)


def replacing(target: Path) -> AbstractContextManager[Path]:
    """`atomic` for a file among the user's own. It first clears what killed processes left of that file."""
    mark = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
    for partial in target.parent.glob(f".{mark}-*-*.partial"):
        import psutil

        with suppress(OSError, ValueError):
            # In a container, the killed process may have had our number.
            if (writer := int(partial.name.split("-")[1])) == os.getpid() or not psutil.pid_exists(writer):
                partial.unlink()
    return atomic(target, f"{mark}-{os.getpid()}-")

"""Where a single output goes: standard output, or a file that appears whole or not at all."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from cnatar.cli.console import Console
from cnatar.errors import SetupError, UsageError
from cnatar.system.files import replacing
from cnatar.writers import Writer


class _NothingToWrite(Exception):
    pass


def is_terminal(output: str | None) -> bool:
    return output in (None, "-") and sys.stdout.isatty()


@contextmanager
def opened(output: str | None, console: Console) -> Iterator[Callable[[str | bytes], None]]:
    """Yield the function that writes, in UTF-8 whatever the locale. A closed pipe ends the block quietly."""
    with failing_as(output or "standard output"), suppress(BrokenPipeError, _NothingToWrite), ExitStack() as stack:
        if output in (None, "-"):
            # Not sys.stdout, which would fail a second time at exit with what it could not write.
            file = stack.enter_context(open(sys.stdout.fileno(), "wb", closefd=False))
        elif os.path.exists(output) and not os.path.isfile(output):
            file = stack.enter_context(open(output, "wb"))  # A device or a pipe must not be replaced.
        else:
            partial = stack.enter_context(replacing(target := Path(os.path.realpath(output))))
            file = stack.enter_context(open(partial, "wb"))
            if target.exists():
                shutil.copymode(target, partial)
        aside = console.aside if file.isatty() else nullcontext

        def write(text: str | bytes) -> None:
            with aside():
                file.write(text.encode() if isinstance(text, str) else text)
                file.flush()

        yield write


def finish(writer: Writer, console: Console) -> None:
    """End a block of `opened`. Where every document failed and left no record, an earlier file is kept."""
    if console.close() and console.all_failed and not writer.count:
        raise _NothingToWrite
    writer.finish()


@contextmanager
def failing_as(name: str | Path) -> Iterator[None]:
    """Name the output in a write's error, such as a full disk, which names no file or only a temporary one."""
    try:
        yield
    except OSError as error:
        if error.filename and not str(error.filename).endswith(".partial"):
            raise
        raise SetupError(f"cannot write {name}: {error.strerror or error}") from error


def guard(output: str | None, paths: Iterable[str | None]) -> Callable[[str], bool]:
    """A test for `Inputs.is_output`, which raises if an input is about to be overwritten."""
    to_file = output not in (None, "-")
    try:
        target = os.stat(output) if output and to_file else os.fstat(sys.stdout.fileno())
    except OSError:
        return lambda path: False

    def is_target(path: str) -> bool:
        with suppress(OSError, ValueError, AttributeError):
            found = os.stat(sys.stdin.fileno() if path == "-" else path)
            return stat.S_ISREG(found.st_mode) and os.path.samestat(found, target)
        return False

    def is_output(path: str) -> bool:
        if not is_target(path):
            return False
        if to_file:
            raise UsageError(f"{path} is both an input and the output; remove it, or write to another file")
        return True  # The shell has made it for us, as in `cnatar rank . > all.jsonl`.

    if named := next(filter(is_target, filter(None, paths)), None):
        raise UsageError(f"{named} is both an input and the output; write to another file")
    return is_output

"""Running one stage at a time over a stream, as the stage commands and --merge do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from cnatar.batches import attempt
from cnatar.corpus.discovery import Inputs
from cnatar.errors import DocumentError
from cnatar.readers import streams
from cnatar.stages import stage_file
from cnatar.types.analysis import Analysis, merge
from cnatar.types.document import Document, Failure

Value = TypeVar("Value", Document, Analysis)


@dataclass(frozen=True)
class Staged(Generic[Value]):
    value: Value | Failure
    path: str
    several: bool
    """Whether the arguments to `parse` call for ids."""
    told: bool = False
    """Whether an earlier command of the same pipe has reported the failure."""


def read(inputs: Inputs, next_file: Callable[[], None]) -> Iterator[Staged[Document]]:
    several = inputs.several
    return (Staged(document, path, several) for path, document in inputs.documents(next_file))


def apply(stage: Callable[[Value], Any], items: Iterable[Staged[Value]]) -> Iterator[Staged[Any]]:
    return (replace(item, value=attempt(stage, item.value)) for item in items)


def merged(items: Iterable[Staged[Analysis]]) -> Iterator[Staged[Analysis]]:
    """The failures as they come, then the rest as one collection."""
    analyses, several = [], False
    for item in items:
        several |= item.several
        if isinstance(item.value, Failure) or not item.value.sentences:  # The second will be reported as empty.
            yield item
        else:
            analyses.append(item.value)
    if analyses:
        yield Staged(Failure.or_result("merged", lambda: merge(analyses)), "", several)


def dumps(item: Staged[Analysis], stage: str) -> str:
    return stage_file.dumps(item.value, stage, {"path": item.path, "several": item.several}) + "\n"


def load(path: str, stage: str, *, piped: bool) -> Iterator[Staged[Analysis]]:
    """The lines of a stage file, which must be ready for `stage`."""
    needs = stage_file.STAGES[stage_file.STAGES.index(stage) - 1]
    extra: Mapping[str, Any] = {}
    try:
        with streams.reading(), streams.open_path(path) as file:
            for number, line in enumerate(streams.unwrap(file)[0], 1):
                if not line.strip():
                    continue
                try:
                    value, extra = stage_file.loads(line, needs)
                    told = piped and isinstance(value, Failure)
                    yield Staged(value, extra.get("path", ""), extra.get("several", False), told)
                except DocumentError as error:
                    if number == 1 and b'"stage"' not in line:
                        raise  # Some other kind of file, whose every line would fail.
                    yield Staged(Failure.of(f"{path}:{number}", error), path, extra.get("several", False))
    except DocumentError as error:
        yield Staged(Failure.of(path, error), path, False)

"""Running one stage at a time over a stream, as the stage commands and --merge do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from cnatar.corpus.discovery import Inputs, name_of
from cnatar.errors import DocumentError
from cnatar.readers import streams
from cnatar.stages import stage_file
from cnatar.types.analysis import Analysis, merge
from cnatar.types.document import Document, Failure

Value = TypeVar("Value", Document, Analysis)


@dataclass(frozen=True)
class Item(Generic[Value]):
    value: Value | Failure
    path: str
    several: bool
    """Whether the arguments to `parse` call for ids."""
    told: bool = False
    """Whether an earlier command of the same pipe has reported the failure."""


def read(inputs: Inputs, next_file: Callable[[], None]) -> Iterator[Item[Document]]:
    several = inputs.several
    for source in inputs:
        yield from (Item(document, name_of(source), several) for document in inputs.read(source))
        next_file()


def apply(stage: Callable[[Value], Any], items: Iterable[Item[Value]]) -> Iterator[Item[Any]]:
    """What goes wrong with one document becomes its failure."""
    for item in items:
        if not isinstance(item.value, Failure):
            item = replace(item, value=Failure.or_result(item.value.id, partial(stage, item.value)), told=False)
        yield item


def merged(items: Iterable[Item[Analysis]]) -> Iterator[Item[Analysis]]:
    """The failures as they come, then the rest as one collection."""
    analyses, several = [], False
    for item in items:
        several |= item.several
        if isinstance(item.value, Failure):
            yield item
        elif item.value.sentences:
            analyses.append(item.value)
        else:
            yield item  # To be reported as empty.
    if analyses:
        try:
            yield Item(merge(analyses), "", several)
        except DocumentError as error:
            yield Item(Failure.of("merged", error), "", several)


def dumps(item: Item[Analysis], stage: str) -> str:
    return stage_file.dumps(item.value, stage, {"path": item.path, "several": item.several}) + "\n"


def load(path: str, stage: str, *, piped: bool) -> Iterator[Item[Analysis]]:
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
                    yield Item(value, extra.get("path", ""), extra.get("several", False), told=piped)
                except DocumentError as error:
                    if number == 1 and b'"stage"' not in line:
                        raise  # Some other kind of file, whose every line would fail.
                    yield Item(Failure.of(f"{path}:{number}", error), path, extra.get("several", False))
    except DocumentError as error:
        yield Item(Failure.of(path, error), path, False)

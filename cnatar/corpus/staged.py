"""Running one stage at a time over a stream, as the stage commands and --merge do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from cnatar.batches import attempt
from cnatar.corpus.outcome import Outcome
from cnatar.corpus.questions import Questions
from cnatar.errors import DocumentError
from cnatar.readers import streams
from cnatar.stages import stage_file
from cnatar.types.analysis import Analysis, merge
from cnatar.types.document import Document, Failure
from cnatar.writers import Style

Value = TypeVar("Value", Document, Analysis)
_EXTRA: dict[str, Any] = {"path": "", "several": False, "with_query": False, "more": False}


@dataclass(frozen=True)
class Staged(Generic[Value]):
    value: Value | Failure
    path: str
    several: bool
    """Whether the arguments to `parse` call for ids."""
    told: bool = False
    """Whether an earlier command of the same pipe has reported the failure."""
    with_query: bool = False
    """Whether the arguments to `embed` call for naming the question."""
    more: bool = False
    """Whether the next item is the same document under another question."""


def read(documents: Iterable[tuple[str, Document | Failure]], several: bool) -> Iterator[Staged[Document]]:
    return (Staged(document, path, several) for path, document in documents)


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


def asked(
    items: Iterable[Staged[Analysis]], questions: Questions, ask: Callable[[Analysis, str | None], Analysis]
) -> Iterator[Staged[Analysis]]:
    """Each embedded document once for each of its questions."""

    def ask_each(analysis: Analysis) -> list[Analysis]:
        wanted = questions.of(analysis.documents[0]) if analysis.sentences else [None]
        return [ask(analysis, question) for question in wanted]

    for item in apply(ask_each, items):
        each: list[Any] = [item.value] if isinstance(item.value, Failure) else item.value
        for place, value in enumerate(each, 1):
            yield replace(item, value=value, with_query=questions.several, more=place < len(each))


def outcomes(items: Iterable[Staged[Any]], style: Style, with_id: bool | None) -> Iterator[tuple[Staged[Any], Outcome]]:
    """One for each document, from its selected rankings, with the last of its items."""
    group: list[Staged[Any]] = []
    failed: list[Failure] = []

    def close() -> tuple[Staged[Any], Outcome]:
        last = next((item for item in group if isinstance(item.value, Failure)), group[-1])
        own = replace(style, with_id=last.several if with_id is None else with_id, with_query=last.with_query)
        result: Any = last.value if isinstance(last.value, Failure) else [item.value for item in group]
        outcome = Outcome.of(result, own, failed=() if last.path else failed)  # A merged ranking has no path.
        failed.extend([outcome.failure] if outcome.failure and style.format == "html" else [])
        group.clear()
        return last, outcome

    for item in items:
        if group and group[0].value.id != item.value.id:  # Lines have been taken out of a stage file.
            yield close()
        group.append(item)
        if not item.more:
            yield close()
    if group:
        yield close()


def dumps(item: Staged[Analysis], stage: str) -> str:
    return stage_file.dumps(item.value, stage, {name: getattr(item, name) for name in _EXTRA}) + "\n"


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
                    yield Staged(value, told=told, **{name: extra.get(name, usual) for name, usual in _EXTRA.items()})
                except DocumentError as error:
                    if number == 1 and b'"stage"' not in line:
                        raise  # Some other kind of file, whose every line would fail.
                    yield Staged(Failure.of(f"{path}:{number}", error), path, extra.get("several", False))
    except DocumentError as error:
        yield Staged(Failure.of(path, error), path, False)

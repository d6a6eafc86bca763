"""What a process needs in order to turn documents into output."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Self

from cnatar.corpus.outcome import Outcome
from cnatar.corpus.questions import Questions
from cnatar.errors import DocumentError
from cnatar.settings import Runtime, Settings
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking
from cnatar.writers import Style

if TYPE_CHECKING:
    from cnatar.pipeline import Ranker

_OVERHEAD = 200  # What any task costs, in characters.


@dataclass(frozen=True, slots=True)
class Task:
    document: Document | Failure | None
    """None holds a place in the stream where there is nothing to do."""
    home: str | None = None
    """A page's link to its index."""

    def size(self) -> int:
        if not isinstance(self.document, Document):
            return _OVERHEAD
        return _OVERHEAD + len(self.document.text) + len(self.document.pdf or b"") // 50


@dataclass(frozen=True)
class Job:
    settings: Settings
    runtime: Runtime = field(default_factory=Runtime)
    style: Style = field(default_factory=Style)
    questions: Questions = field(default_factory=Questions)

    @property
    def has_encoder(self) -> bool:
        return self.settings.encoders in ("large", "small")

    def ranker(self) -> "Ranker":
        from cnatar.pipeline import Ranker

        return Ranker(self.settings, self.runtime)

    def on(self, threads: int) -> Self:
        """The same job on this many threads, unless the user chose."""
        return replace(self, runtime=replace(self.runtime, threads=self.runtime.threads or max(1, threads)))

    def do(self, tasks: Sequence[Task]) -> list[Outcome]:
        """In this process."""
        return self.outcomes(tasks, [self._answers(*self.asked(task)) for task in tasks])

    def asked(self, task: Task) -> tuple[Document | Failure, Sequence[str | None]]:
        if not isinstance(document := task.document, Document):
            return document or Failure("", "empty", ""), ()
        questions = Failure.or_result(document.id, partial(self.questions.of, document))
        return (questions, ()) if isinstance(questions, Failure) else (document, questions)

    def outcomes(self, tasks: Sequence[Task], answers: Sequence[list[Ranking] | Failure]) -> list[Outcome]:
        return [
            Outcome.of(each, self.style, task.home) if task.document else Outcome("")
            for task, each in zip(tasks, answers, strict=True)
        ]

    def failed(self, task: Task, error: DocumentError) -> Outcome:
        return self.outcomes([task], [Failure.of(task.document.id if task.document else "", error)])[0]

    def _answers(self, document: Document | Failure, questions: Sequence[str | None]) -> list[Ranking] | Failure:
        def rank(document: Document) -> list[Ranking]:
            prepared = self.ranker().prepare(document)
            return [prepared.rank(query=question) for question in questions]

        return document if isinstance(document, Failure) else Failure.or_result(document.id, partial(rank, document))

"""How `rank` joins its inputs to its output: in a stream, merged, or into a folder."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from cnatar.cli import destination
from cnatar.cli.console import Console
from cnatar.cli.request import Request
from cnatar.corpus import stream, workers
from cnatar.corpus.job import Job, Task
from cnatar.corpus.outcome import Outcome
from cnatar.settings import Settings
from cnatar.types.document import Document, Failure
from cnatar.writers import Writer


def rank(request: Request) -> int:
    """Return the exit status."""
    inputs, style = request.inputs, request.style
    job = Job(request.shown_only(Settings.of(**request.settings)), request.runtime, style, request.questions)
    with Console(inputs, quiet=request.quiet, verbose=request.verbose) as console:
        request.load_tokenizer()
        if request.output_dir:
            return _into_folder(Path(request.output_dir), job, request, console)
        inputs.is_output = destination.guard(request.output, [*inputs.paths, inputs.files_from])
        with destination.opened(request.output, console) as write:
            writer = Writer(style.format, write, style.with_query)
            for path, outcome in (_merged if request.merge else _streamed)(job, request, console):
                console.outcome(path, outcome)
                writer.add(outcome.piece)
            destination.finish(writer, console)
    return console.status


def _streamed(job: Job, request: Request, console: Console) -> Iterator[tuple[str, Outcome]]:
    tasks = ((path, Task(document)) for path, document in _documents(request, console))
    return stream.ranked(partial(workers.rank, job, request.jobs), tasks)


def _merged(job: Job, request: Request, console: Console) -> Iterator[tuple[str, Outcome]]:
    from cnatar.corpus import staged

    questions, ranker = job.questions.for_merged(), workers.placed(job).ranker()
    documents = staged.read(_documents(request, console), request.inputs.several)
    analyses = staged.merged(staged.apply(lambda document: ranker.embed(ranker.parse(document)), documents))
    rankings = staged.apply(ranker.finish, staged.asked(analyses, questions, ranker.ask))
    return ((item.path, outcome) for item, outcome in staged.outcomes(rankings, job.style, request.with_id))


def _documents(request: Request, console: Console) -> Iterator[tuple[str, Document | Failure]]:
    for path, document in request.inputs.documents(console.next_file):
        if isinstance(document, Document):
            console.remark(request.questions.unused(document, merged=request.merge))
        yield path, document


def _into_folder(path: Path, job: Job, request: Request, console: Console) -> int:
    from cnatar.corpus.output_dir.folder import Folder
    from cnatar.corpus.output_dir.resume import Run
    from cnatar.corpus.ray import Cluster

    local = nullcontext(partial(workers.rank, job, request.jobs))
    engine = Cluster(job, request.ray_address, request.jobs) if request.ray or request.ray_address else local
    job.ranker()  # A wrong language or device is refused before the folder is made.
    with destination.failing_as(path), Folder(path) as folder, engine as rank:
        request.inputs.is_output = folder.is_output
        Run(request.inputs, folder, job, console, request.force).finish(rank)
    return console.close(with_counts=True)

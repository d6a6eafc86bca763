"""How `rank` joins its inputs to its output: in a stream, merged, or into a folder."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from cnatar.cli import destination
from cnatar.cli.console import Console
from cnatar.cli.request import Request
from cnatar.corpus import staged, stream, workers
from cnatar.corpus.workers import Job
from cnatar.settings import Settings
from cnatar.types.document import Failure
from cnatar.types.ranking import Ranking
from cnatar.writers import Writer


def rank(request: Request) -> int:
    """Return the exit status."""
    inputs, style, settings = request.inputs, request.style, Settings.of(**request.settings)
    if style.format == "text" and settings.selection == "coverage":
        settings = settings.but(topics=False)  # Nothing would show them, and scikit-learn takes a second to import.
    job = Job(settings, request.runtime, request.query)
    with Console(inputs, quiet=request.quiet, verbose=request.verbose) as console:
        if request.output_dir:
            return _into_folder(Path(request.output_dir), job, request, console)
        inputs.is_output = destination.guard(request.output, [*inputs.paths, inputs.files_from])
        with destination.opened(request.output, console) as write:
            writer = Writer(style.format, write)
            for path, result in _results(job, request, console):
                console.result(path, result)
                writer.add(style.piece(result))
            writer.finish()
            console.close()
    return console.status


def _results(job: Job, request: Request, console: Console) -> Iterator[tuple[str, Ranking | Failure]]:
    if not request.merge:
        return stream.ranked(partial(workers.rank, job, request.jobs), request.inputs.documents(console.next_file))
    ranker, documents = job.ranker(), staged.read(request.inputs, console.next_file)
    analyses = staged.apply(lambda document: ranker.embed(ranker.parse(document), job.query), documents)
    return ((item.path, stream.worded(item.value)) for item in staged.apply(ranker.finish, staged.merged(analyses)))


def _into_folder(path: Path, job: Job, request: Request, console: Console) -> int:
    from cnatar.corpus.output_dir.folder import Folder
    from cnatar.corpus.output_dir.resume import Run
    from cnatar.corpus.ray import Cluster

    method, local = (job.ranker().fingerprint(), job.query), nullcontext(partial(workers.rank, job, request.jobs))
    engine = Cluster(job, request.ray_address, request.jobs) if request.ray or request.ray_address else local
    with destination.failing_as(path), Folder(path) as folder, engine as rank:
        request.inputs.is_output = folder.is_output
        Run(request.inputs, folder, request.style, method, console, request.force).finish(rank)
    return console.close(with_counts=True)

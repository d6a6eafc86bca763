"""The three ways that `rank` joins its inputs to its output. Each returns the exit status."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from cnatar.cli import destination
from cnatar.cli.report import Report
from cnatar.corpus import stream, workers
from cnatar.corpus.discovery import Inputs, name_of
from cnatar.corpus.workers import Job
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking
from cnatar.writers import Style, Writer


def streamed(job: Job, inputs: Inputs, style: Style, report: Report, values: dict[str, Any]) -> int:
    def documents() -> Iterator[tuple[str, Document | Failure]]:
        for source in inputs:
            yield from ((name_of(source), document) for document in inputs.read(source))
            report.next_file()

    results = stream.ranked(partial(workers.rank, job, values["jobs"]), documents())
    return _show(results, inputs, style, report, values)


def merged(job: Job, inputs: Inputs, style: Style, report: Report, values: dict[str, Any]) -> int:
    from cnatar.corpus import staged

    ranker = job.ranker()
    documents = staged.read(inputs, report.next_file)
    analyses = staged.apply(lambda document: ranker.embed(ranker.parse(document), job.query), documents)
    results = ((item.path, stream.worded(item.value)) for item in staged.apply(ranker.finish, staged.merged(analyses)))
    return _show(results, inputs, style, report, values)


def into_folder(job: Job, inputs: Inputs, style: Style, report: Report, values: dict[str, Any]) -> int:
    from cnatar.corpus.output_dir.folder import Folder
    from cnatar.corpus.output_dir.resume import Run
    from cnatar.corpus.ray import Cluster

    method, path = (job.ranker().fingerprint(), job.query), Path(values["output_dir"])
    local = nullcontext(partial(workers.rank, job, values["jobs"]))
    engine = Cluster(job, values["ray_address"], values["jobs"]) if values["ray"] else local
    with destination.failing_as(path), Folder(path) as folder, engine as rank:
        inputs.is_output = folder.is_output
        Run(inputs, folder, style, method, report, values["force"]).finish(rank)
    return report.close(with_counts=True)


def _show(
    results: Iterable[tuple[str, Ranking | Failure]],
    inputs: Inputs,
    style: Style,
    report: Report,
    values: dict[str, Any],
) -> int:
    inputs.is_output = destination.guard(values["output"], [*inputs.paths, inputs.files_from])
    with destination.opened(values["output"], report) as write:
        writer = Writer(style.format, write)
        for path, result in results:
            report.result(path, result)
            writer.add(style.piece(result))
        writer.finish()
        return report.close()
    return report.status  # The pipe was closed.

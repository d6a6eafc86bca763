"""What the stage commands do. Each reports the failures that are new, and passes all of them on."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from cnatar.cli import destination
from cnatar.cli.console import Console
from cnatar.cli.request import Request
from cnatar.corpus import staged
from cnatar.corpus.staged import Staged
from cnatar.errors import UsageError
from cnatar.pipeline import Ranker
from cnatar.settings import Settings
from cnatar.types.analysis import Analysis
from cnatar.types.document import Failure
from cnatar.writers import Writer


def run(stage: str, request: Request) -> int:
    """Return the exit status."""
    inputs, graph = request.inputs, request.style.format == "graphml"
    inputs.is_output = destination.guard(request.output, [*inputs.paths, inputs.files_from])
    Settings().but(**request.settings)  # A wrong value is refused before any input comes.
    if stage != "select" and not graph and request.style.terminal:
        raise UsageError(f"the output of {stage} is for the next stage, not a terminal; pipe it on, or give -o FILE")
    if request.style.format == "pdf":
        raise UsageError("a stage file holds no PDF to highlight; use `cnatar rank --format pdf`")
    request.load_tokenizer()
    console = Console(inputs if stage == "parse" else None, quiet=request.quiet)
    with console, destination.opened(request.output, console) as write:
        items = _through(stage, request, console)
        if stage == "select":
            _show(items, request, console, write)
        elif graph:
            write(_graphml(item.value for item in _reported(items, console) if isinstance(item.value, Analysis)))
        else:
            for item in _reported(items, console):
                write(staged.dumps(item, stage))
        if stage != "select":
            console.close()
    return console.status


def _through(stage: str, request: Request, console: Console) -> Iterator[Staged[Any]]:
    """The input after this stage, under the settings so far and this command's own."""
    inputs = request.inputs
    if stage == "parse":
        parse = Ranker(Settings.of(**request.settings), request.runtime).parse
        return staged.apply(parse, staged.read(inputs.documents(console.next_file), inputs.several))

    def ranker(analysis: Analysis) -> Ranker:
        settings = analysis.settings.but(**request.settings)
        return Ranker(request.shown_only(settings) if stage == "select" else settings, request.runtime)

    def work(analysis: Analysis) -> Any:
        if stage == "embed":
            console.remark(request.questions.unused(analysis.documents[0], merged=request.merge))
        return getattr(ranker(analysis), stage)(analysis)

    questions = request.questions.for_merged() if request.merge else request.questions
    items = staged.apply(
        work, (item for path in inputs.paths for item in staged.load(path, stage, piped=_is_pipe(path)))
    )
    if stage != "embed":
        return items
    items = staged.merged(items) if request.merge else items
    return staged.asked(items, questions, lambda analysis, question: ranker(analysis).ask(analysis, question))


def _reported(items: Iterable[Staged[Analysis]], console: Console) -> Iterator[Staged[Analysis]]:
    for item in items:
        if isinstance(item.value, Failure):
            console.failure(item.path, item.value, told=item.told)
        else:
            console.passed_on()
        yield item


def _show(items: Iterator[Staged[Any]], request: Request, console: Console, write: Callable[[bytes], None]) -> None:
    first = list(islice(items, 1))
    writer = Writer(request.style.format, write, any(item.with_query for item in first))
    for item, outcome in staged.outcomes(chain(first, items), request.style, request.with_id):
        console.outcome(item.path, outcome, told=item.told)
        writer.add(outcome.piece)
    destination.finish(writer, console)


def _graphml(analyses: Iterator[Analysis]) -> str:
    import networkx

    from cnatar.stages.network.export import to_networkx

    xml = io.BytesIO()
    if analysis := next(analyses, None):
        if next(analyses, None):
            raise UsageError("a graphml file holds one network; give one document, or `cnatar embed --merge`")
        networkx.write_graphml(to_networkx(analysis), xml)
    return xml.getvalue().decode()


def _is_pipe(path: str) -> bool:
    with suppress(OSError, AttributeError):
        return path == "-" and stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode)
    return False

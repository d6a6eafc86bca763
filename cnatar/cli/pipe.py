"""What the stage commands do. Each reports the failures that are new, and passes all of them on."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cnatar.cli import destination
from cnatar.cli.console import Console
from cnatar.cli.request import Request
from cnatar.corpus import staged, stream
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
    console = Console(inputs if stage == "parse" else None, quiet=request.quiet)
    with console, destination.opened(request.output, console) as write:
        items = _reported(_through(stage, request, console), console)
        if stage == "select":
            _show(items, request, write)
        elif graph:
            write(_graphml(item.value for item in items if isinstance(item.value, Analysis)))
        else:
            for item in items:
                write(staged.dumps(item, stage))
        console.close()
    return console.status


def _through(stage: str, request: Request, console: Console) -> Iterator[Staged[Any]]:
    """The input after this stage, under the settings so far and this command's own."""
    if stage == "parse":
        ranker = Ranker(Settings.of(**request.settings), request.runtime)
        return staged.apply(ranker.parse, staged.read(request.inputs, console.next_file))

    def work(analysis: Analysis) -> Any:
        ranker = Ranker(analysis.settings.but(**request.settings), request.runtime)
        if stage == "embed":
            return ranker.embed(analysis, request.query)
        return stream.worded(getattr(ranker, stage)(analysis))

    loaded = (item for path in request.inputs.paths for item in staged.load(path, stage, piped=_is_pipe(path)))
    return staged.merged(staged.apply(work, loaded)) if request.merge else staged.apply(work, loaded)


def _reported(items: Iterable[Staged[Any]], console: Console) -> Iterator[Staged[Any]]:
    for item in items:
        if isinstance(item.value, Failure):
            console.failure(item.path, item.value, told=item.told)
        elif isinstance(item.value, Analysis):
            console.passed_on()
        else:
            console.result(item.path, item.value)
        yield item


def _show(items: Iterable[Staged[Any]], request: Request, write: Callable[[str], None]) -> None:
    writer = Writer(request.style.format, write)
    for item in items:
        with_id = item.several if request.with_id is None else request.with_id
        writer.add(replace(request.style, with_id=with_id).piece(item.value))
    writer.finish()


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

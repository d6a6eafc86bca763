"""What the stage commands do. Each reports the failures that are new, and passes all of them on."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cnatar.cli import destination, io_options, options
from cnatar.cli.report import Report
from cnatar.corpus import staged, stream
from cnatar.corpus.staged import Item
from cnatar.errors import UsageError
from cnatar.pipeline import Ranker
from cnatar.settings import Settings
from cnatar.types.analysis import Analysis
from cnatar.types.document import Failure
from cnatar.writers import Writer


def first(values: dict[str, Any]) -> int:
    inputs = io_options.take_inputs(values)
    inputs.is_output = destination.guard(values["output"], [*inputs.paths, inputs.files_from])
    ranker = Ranker(options.take_settings(values), options.take_runtime(values))
    with Report(inputs, quiet=values["quiet"]) as report:
        return _pass_on("parse", staged.apply(ranker.parse, staged.read(inputs, report.next_file)), values, report)


def middle(stage: str, values: dict[str, Any]) -> int:
    items = _through(stage, values)
    with Report(quiet=values["quiet"]) as report:
        return _pass_on(stage, staged.merged(items) if values.get("merge") else items, values, report)


def last(values: dict[str, Any]) -> int:
    style = io_options.take_style(values, several=False)
    items = _through("select", values)
    with Report(quiet=values["quiet"]) as report, destination.opened(values["output"], report) as write:
        writer = Writer(style.format, write)
        for item in items:
            if isinstance(result := stream.worded(item.value), Failure):
                report.failure(item.path, result, told=item.told)
            else:
                report.result(item.path, result)
            with_id = item.several if values["with_id"] is None else style.with_id
            writer.add(replace(style, with_id=with_id).piece(result))
        writer.finish()
        report.close()
    return report.status


def graph(values: dict[str, Any]) -> int:
    import networkx

    from cnatar.stages.network.export import to_networkx

    items = _through("network", values)
    with Report(quiet=values["quiet"]) as report, destination.opened(values["output"], report) as write:
        analyses = (item.value for item in _reported(items, report) if isinstance(item.value, Analysis))
        if analysis := next(analyses, None):
            if next(analyses, None):
                raise UsageError("a graphml file holds one network; give one document, or `cnatar embed --merge`")
            networkx.write_graphml(to_networkx(analysis), xml := io.BytesIO())
            write(xml.getvalue().decode())
        report.close()
    return report.status


def _through(stage: str, values: dict[str, Any]) -> Iterator[Item[Any]]:
    """The input after this stage, under the settings so far and this command's own."""
    paths = values["paths"] or io_options.standard_input()
    destination.guard(values["output"], paths)
    changes, runtime = options.take(Settings, values), options.take_runtime(values)
    Settings().but(**changes)  # A wrong value is refused before any input comes.
    query = [values["query"]] if stage == "embed" else []

    def work(analysis: Analysis) -> Any:
        return getattr(Ranker(analysis.settings.but(**changes), runtime), stage)(analysis, *query)

    return staged.apply(work, (item for path in paths for item in staged.load(path, stage, piped=_is_pipe(path))))


def _pass_on(stage: str, items: Iterable[Item[Analysis]], values: dict[str, Any], report: Report) -> int:
    if destination.is_terminal(values["output"]):
        raise UsageError(f"the output of {stage} is for the next stage, not a terminal; pipe it on, or give -o FILE")
    with destination.opened(values["output"], report) as write:
        for item in _reported(items, report):
            write(staged.dumps(item, stage))
        report.close()
    return report.status


def _reported(items: Iterable[Item[Analysis]], report: Report) -> Iterator[Item[Analysis]]:
    for item in items:
        if isinstance(item.value, Failure):
            report.failure(item.path, item.value, told=item.told)
        else:
            report.passed_on()
        yield item


def _is_pipe(path: str) -> bool:
    with suppress(OSError, AttributeError):
        return path == "-" and stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode)
    return False

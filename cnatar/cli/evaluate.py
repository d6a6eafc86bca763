"""`cnatar evaluate`."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from cnatar.cli import options
from cnatar.errors import UsageError
from cnatar.settings import Runtime, Settings

Item = TypeVar("Item")
_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--dataset",
    required=True,
    metavar="NAME|FILE",
    help="summbank, summbank4, duc2002, cnndm, nyt, sample, or a JSONL file.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    help="The set's folder or archive.  [default: under $CNATAR_DATA]",
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take only the first N documents.")
@click.option(
    "--system",
    "names",
    multiple=True,
    metavar="NAME",
    help="A preset, or cnr, lead, random, oracle, textrank, lexrank, pacsum, bes, ssr, judges, each-judge, combined "
    "or best-judge; for questions also bm25 or cosine. Repeatable.  "
    "[default: lead, the --preset, any judges, and on the paper's sets published]",
)
@click.option("--predictions", multiple=True, metavar="NAME=FILE", help="Score your own system's output. Repeatable.")
@click.option("--baseline", metavar="NAME", help="The system that the others are compared with.  [default: lead]")
@click.option("--ablations", is_flag=True, help="Add the paper's seven ablations, and those of each preset scored.")
@click.option("--model", type=click.Path(exists=True, path_type=Path), help="For a set of reviews: an opinion model.")
@options.length
@options.preset
@options.method
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option("--per-document", type=_OUTPUT, help="Write every document's scores, as JSONL.")
@click.option("--plot", type=_OUTPUT, help="Draw score against length, as PNG, SVG or PDF.")
@click.option("--export", type=_OUTPUT, help="Write the set as JSONL, with its sentences; by itself, score nothing.")
@options.runtime
def evaluate(
    dataset: str,
    data: Path | None,
    limit: int | None,
    names: Sequence[str],
    predictions: Sequence[str],
    baseline: str | None,
    ablations: bool,
    model: Path | None,
    preset: str,
    format: str,
    per_document: Path | None,
    plot: Path | None,
    export: Path | None,
    **values: Any,
) -> int:
    """Score rankings against reference summaries, judges, marks, or the evidence for questions.

    The default lengths are the paper's: 5% to 90% for SummBank, 100 words for DUC-2002, and else four sentences.
    Questions are scored at 50 to 800 words.
    """
    from cnatar.evaluation import datasets, run
    from cnatar.evaluation import plot as plotting
    from cnatar.evaluation import predictions as predicted
    from cnatar.evaluation.systems import QuestionSystems, ReviewSystems, Systems
    from cnatar.evaluation.table import table
    from cnatar.types.ranking import Length

    length, runtime = Length(**options.pick(Length, values)), Runtime(**options.pick(Runtime, values))
    files = dict(map(_named_file, predictions))
    if len(files) < len(predictions):
        raise UsageError("two --predictions have the same name")
    _check_outputs([per_document, plot, export], [Path(dataset), data, model, *files.values()])
    if plot:
        plotting.check(plot)

    loaded = datasets.load(dataset, data, limit=limit, offline=runtime.offline)
    kind = QuestionSystems if loaded.kind == "questions" else Systems
    factory = kind(preset, options.pick(Settings, values), runtime, loaded.judges)
    if loaded.kind == "reviews":
        if plot or export or length != Length():
            raise UsageError("a set of reviews takes no --plot, --export or length")
        factory = ReviewSystems(runtime=runtime, model=model)
    elif model:
        raise UsageError('--model goes with a set whose records have "reviews"')
    if export:
        skipped = _export(run.export(loaded, factory.ranker(), _progress), export, loaded.notes)
        if not (names or files or ablations or per_document or plot):
            return int(skipped)
    unasked = click.get_current_context().get_parameter_source("preset") is ParameterSource.DEFAULT
    if not names:
        names = factory.default(ours=not files)
        if dataset in datasets.OF_THE_PAPER and unasked and not files:
            names.insert(1, "published")
    if unasked and "published" in names:  # Its ablations and peers then share its encoders.
        factory = replace(factory, preset="large")
    systems = factory.named(names)
    systems = factory.with_ablations(systems) if ablations else systems
    if baseline not in (None, *files, *(system.name for system in systems)):
        systems = factory.named([str(baseline)]) + systems
    systems += [predicted.load(name, path, loaded) for name, path in files.items()]
    lengths = () if length == Length() else (length,)
    card = run.evaluate(loaded, systems, factory.ranker(), lengths=lengths, baseline=baseline, progress=_progress)

    _write([json.dumps(card.to_dict(), indent=1) + "\n" if format == "json" else table(card)])
    if per_document:
        _write_lines(card.per_document(), per_document)
    if plot and card.documents:
        plotting.save(card, plot)
    return int(bool(card.skipped))


def _export(items: Iterable[Any], path: Path, notes: Sequence[str]) -> bool:
    """Whether any document was skipped."""
    items = list(items)
    records = [item for item in items if isinstance(item, dict)]
    _write_lines(records, path)
    for item in items:
        if not isinstance(item, dict):
            click.echo(f"cnatar: skipped {item.id!r}: {item.reason}", err=True)
    click.echo(
        " ".join([f"{path}: {len(records):,} written, {len(items) - len(records):,} skipped.", *notes]), err=True
    )
    return len(records) < len(items)


def _write_lines(records: Iterable[dict[str, Any]], path: Path) -> None:
    _write((json.dumps(record) + "\n" for record in records), str(path))


def _write(texts: Iterable[str], output: str | None = None) -> None:
    from cnatar.cli.console import Console
    from cnatar.cli.destination import opened

    with opened(output, Console()) as write:
        for text in texts:
            write(text)


def _named_file(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    if not name or not path:
        raise UsageError(f"--predictions is {argument!r}; give NAME=FILE")
    return name, Path(path).expanduser()


def _check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path and path.exists()}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise UsageError(f"{path} is already an input or output of this run; write to another file")
        taken.add(path.resolve())


def _progress(items: Sequence[Item]) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    return track(items, "Documents", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())

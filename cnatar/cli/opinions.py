"""`cnatar opinions`: summarize reviews, and train the model that does it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from cnatar.cli import options
from cnatar.errors import UsageError
from cnatar.settings import Device, Runtime

_fields = options.group(
    click.option("--item-field", metavar="NAME", help="The column that names the item.  [default: recognised]"),
    click.option("--text-field", metavar="NAME", help="The column of review text.  [default: recognised]"),
    click.option("--one-item", is_flag=True, help="Every row of a file is about the same thing."),
)


@click.group()
def opinions() -> None:
    """Summarize many people's reviews of one thing."""


@opinions.command()
@click.argument("reviews", nargs=-1)
@_fields
@click.option(
    "--rating-field", metavar="NAME", help="The column of stars, for each point's mean.  [default: recognised]"
)
@click.option("-n", "--sentences", type=click.IntRange(1), metavar="N", help="At most N points.  [default: up to 10]")
@click.option("--words", type=click.IntRange(1), metavar="W", help="The best points that fit in W words.")
@click.option("--query", metavar="TEXT", help="Only what is said of this aspect, such as `battery`.")
@click.option(
    "--method",
    type=click.Choice(["consensus", "quoted", "verbatim", "paper"]),
    default="consensus",
    show_default=True,
    help="`consensus`, or `quoted`, counts the reviewers' points. `verbatim` quotes whole sentences, and needs no "
    "download. `paper` has RecurSum write them, unchecked; its weights are for research use.",
)
@click.option("--model", metavar="MODEL", help="A RecurSum that `train` wrote.  [default: cnatar's own]")
@click.option("--nucleus/--no-nucleus", default=True, help="Without it, `paper` decodes by beam search.")
@click.option("--seed", type=int, default=0, help="Of the sampling.")
@click.option("--tree", is_flag=True, help="Set text out with a point a line, as it is on a terminal.")
@click.option("--format", type=click.Choice(["text", "json", "jsonl", "html"]), default="text", show_default=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@click.option("--threads", type=click.IntRange(1), metavar="N", help="[default: the cores]")
@options.offline
def summarize(
    reviews: tuple[str, ...], model: str | None, tree: bool, format: str, output: str | None, **values: Any
) -> int:
    """Say what people like and dislike about each item, and how many say so.

    REVIEWS is a shop's CSV, TSV or JSONL export, records of {"id", "reviews"}, or text with a review a line.
    Without it, standard input is read.
    """
    from cnatar.cli import destination
    from cnatar.cli.console import Console
    from cnatar.opinions.reading import Fields, read_items
    from cnatar.opinions.writing import pieces
    from cnatar.types.document import Failure
    from cnatar.writers import Writer
    from cnatar.writers.escapes import visible

    if not reviews and sys.stdin.isatty():
        raise UsageError("give a file of reviews; see `cnatar opinions summarize --help`")
    destination.guard(output, [*reviews, model])
    items = read_items(paths := reviews or ("-",), Fields(**options.pick(Fields, values)))

    # Only now, so that a bad file is refused without waiting for the libraries.
    from cnatar.opinions.summarizer import Summarizer

    runtime, report, failures = Runtime(**options.pick(Runtime, values)), Console(), []
    summarizer = Summarizer.load(
        model, runtime=runtime, **{name: values[name] for name in ("method", "nucleus", "seed")}
    )
    if summarizer.method == "paper":
        from cnatar.opinions.recursum.hardware import limit_threads

        limit_threads(runtime)

    def results() -> Iterator[Any]:
        for result in summarizer.summarize_many(
            items, **{name: values[name] for name in ("sentences", "words", "query")}
        ):
            if isinstance(result, Failure):
                failures.append(result)
                report.failure("", result)
            elif not result.sentences:
                click.echo(f"cnatar: {visible(result.id)}: found no point on {result.query!r}", err=True)
            yield result

    tree = tree or (not output and sys.stdout.isatty())
    with_id = len(paths) > 1 or any(item.id not in paths for item in items)
    with destination.opened(output, report) as write:
        writer = Writer(format, write)
        for piece in pieces(results(), format, tree=tree, with_id=with_id):
            writer.add(piece)
        writer.finish()
    return int(bool(failures))


def _branches(context: click.Context, option: click.Parameter, value: str | None) -> tuple[int, ...] | None:
    return None if value is None else tuple(click.INT(part, option, context) for part in value.split(","))


@opinions.command()
@click.argument("reviews", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, metavar="MODEL")
@_fields
@click.option("--paper", is_flag=True, help="Start from the paper's sizes, losses and schedule: days on a CPU.")
@click.option("--steps", type=int, help="The length of the run.")
@click.option("--seed", type=int, help="The same seed and reviews give the same model.")
@click.option("--batch", type=int, help="Instances a step, each of up to eight reviews.")
@click.option("--learning-rate", type=float, help="Adam's, at its peak.")
@click.option("--annealing", type=int, metavar="STEP", help="When the KL terms reach their full weight.")
@click.option("--kl-weight", type=float, help="Their full weight.")
@click.option("--cohesion", type=float, help="The weight of keeping a code near its topics' centres.")
@click.option("--branches", callback=_branches, metavar="N,N", help="Children a topic, by level; 4,4 is 1-4-16.")
@click.option("--vocabulary", type=int, help="Subwords.")
@click.option("--embedding", type=int, help="The width of a subword's vector.")
@click.option("--encoder", type=int, help="The encoder's width, each way.")
@click.option("--decoder", type=int, help="The decoder's width.")
@click.option("--latent", type=int, help="The width of a sentence's code.")
@click.option("--attention/--no-attention", default=None, help="Attend to the reviews' words.")
@click.option("--pointer/--no-pointer", default=None, help="Copy attended words.")
@click.option("--discriminate-every", type=int, metavar="N", help="Discriminate on one instance in N; 0 for never.")
@click.option("--save-every", type=click.IntRange(1), default=200, metavar="STEPS", show_default=True)
@click.option("--force", is_flag=True, help="Start again, and replace MODEL.")
@click.option("--device", type=click.Choice(get_args(Device)), default="auto", help="`auto` takes a GPU if any.")
@click.option("--precision", type=click.Choice(["auto", "float32", "bfloat16"]), default="auto")
@click.option("--threads", type=click.IntRange(1), metavar="N", help="[default: the cores]")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def train(reviews: tuple[str, ...], output: Path, paper: bool, save_every: int, force: bool, **values: Any) -> int:
    """Train a model on raw REVIEWS; no summaries are needed.

    MODEL is usable from the first save on. Run the same command again to resume from MODEL.resume.
    """
    from cnatar.cli import destination
    from cnatar.opinions.reading import Fields, read_items
    from cnatar.opinions.recursum import hardware
    from cnatar.opinions.recursum.settings import PAPER, Architecture, Schedule
    from cnatar.opinions.training import progress
    from cnatar.opinions.training.trainer import Trainer, state_path

    quiet, runtime = values.pop("quiet"), Runtime(**options.pick(Runtime, values))
    fields = Fields(**options.pick(Fields, values))
    chosen = (PAPER if paper else {}) | {name: value for name, value in values.items() if value is not None}
    shape, schedule = Architecture(**options.pick(Architecture, chosen)), Schedule(**options.pick(Schedule, chosen))
    destination.guard(str(output), reviews)
    if output.exists() and not output.is_file():
        raise UsageError(f"{output} is not a regular file; a model is saved many times, so it needs one")
    if output.exists() and not (force or state_path(output).exists()):
        raise UsageError(f"{output} exists; give another name, or --force to replace it")
    items = [item.reviews for item in read_items(reviews, fields)]
    hardware.limit_threads(runtime)
    trainer = Trainer(items, output, shape, schedule, runtime, resume=not force)
    for line in progress.reports(trainer.run(save_every), trainer.step, schedule.steps):
        if not quiet:
            click.echo(line, err=True)
    return 0

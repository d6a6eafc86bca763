"""The six stages as commands, which pass a JSON line for each document down a pipe."""

from typing import Any

import click

from cnatar.cli import io_options, options

_piping = options.group(
    click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[STAGE_FILE | -]..."),
    io_options.output,
    io_options.quiet,
)


@click.command()
@io_options.reading
@options.preset
@options.parse
@options.offline
@io_options.output
@io_options.quiet
def parse(**values: Any) -> int:
    """Stage 1: split documents into sentences, and parse them.

    \b
      cnatar parse a.txt | cnatar embed | cnatar network | cnatar score | cnatar cluster | cnatar select -n 3
    """
    return _run("parse", values)


@click.command()
@options.embed
@io_options.query
@io_options.merge
@options.runtime
@_piping
def embed(**values: Any) -> int:
    """Stage 2: add word and sentence vectors. No later stage needs a model."""
    return _run("embed", values)


@click.command()
@options.network
@click.option("--format", type=click.Choice(["stage", "graphml"]), default="stage", help="graphml suits Gephi.")
@options.runtime
@_piping
def network(**values: Any) -> int:
    """Stage 3: join the words in a contextual network."""
    return _run("network", values)


@click.command()
@options.score
@_piping
def score(**values: Any) -> int:
    """Stage 4: score the words by biased PageRank, and the sentences by their words."""
    return _run("score", values)


@click.command()
@_piping
def cluster(**values: Any) -> int:
    """Stage 5: group the sentences into topics."""
    return _run("cluster", values)


@click.command()
@io_options.showing
@_piping
def select(**values: Any) -> int:
    """Stage 6: order the sentences across the topics, and print them as `rank` does."""
    return _run("select", values)


def _run(stage: str, values: dict[str, Any]) -> int:
    from cnatar.cli import pipe
    from cnatar.cli.request import Request

    return pipe.run(stage, Request.of(values))

"""`cnatar serve`."""

import os
from typing import Any

import click

from cnatar.cli import options
from cnatar.settings import Runtime, Settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. There is no login.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Another name to answer to. Repeatable.")
@click.option(
    "--max-megabytes",
    type=click.FloatRange(0, 4096, min_open=True),
    default=20,
    show_default=True,
    metavar="MB",
    help="A larger request gets 413.",
)
@click.option(
    "--queue",
    type=click.IntRange(1),
    default=64,
    show_default=True,
    metavar="N",
    help="Requests in hand at once. One more gets 503.",
)
@click.option(
    "--open-documents",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="Documents that the pages hold in memory. One more closes the longest unused.",
)
@click.option(
    "--tokenizer",
    "tokenizers",
    multiple=True,
    metavar="NAME",
    help="A hub name or a tokenizer.json that requests may count `tokens` with. Repeatable; the first is the default.",
)
@options.preset
@options.method
@options.runtime
def serve(host: str, port: int, allow_host: tuple[str, ...], tokenizers: tuple[str, ...], **values: Any) -> None:
    """Serve the reading page, and POST /rank, on this machine."""
    from cnatar import server
    from cnatar.pipeline import Ranker

    def announce(address: str) -> None:
        click.echo(f"Serving on {address} (the API is described at {address}docs). Ctrl-C stops.", err=True)

    ranker = Ranker(Settings.of(**options.pick(Settings, values)), Runtime(**options.pick(Runtime, values)))
    limits = server.Limits(int(values["max_megabytes"] * (1 << 20)), **options.pick(server.Limits, values))
    try:
        server.serve(ranker, host, port, limits, allow_host, announce, tokenizers)
    except KeyboardInterrupt:
        os._exit(130)  # An ordinary exit would wait for the threads that are still ranking.

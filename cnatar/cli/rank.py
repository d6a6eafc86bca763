"""`cnatar rank` and `cnatar summarize`."""

from typing import Any

import click

from cnatar.cli import io_options, options

_options = options.group(
    io_options.reading,
    io_options.showing,
    io_options.output,
    click.option(
        "--output-dir",
        type=click.Path(file_okay=False),
        help="Write a file for each input. A second run does only what is missing.",
    ),
    click.option("--force", is_flag=True, help="Redo outputs that are already there."),
    io_options.query,
    io_options.merge,
    options.preset,
    options.method,
    options.runtime,
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: to suit the run]"),
    click.option("--ray", is_flag=True, help="Rank on Ray, into --output-dir."),
    click.option("--ray-address", metavar="ADDRESS", help="The cluster to join.  [default: a local Ray]"),
    io_options.quiet,
    click.option("-v", "--verbose", is_flag=True, help="Report each document as it is ranked."),
)


@click.command()
@_options
def rank(**values: Any) -> int:
    """Print every sentence, best first.

    Reads text, web pages, Markdown, PDF, office files, EPUB, mail, captions, and CSV, TSV or JSONL with a document a
    row, gzipped or not.

    \b
      cnatar rank article.txt -n 5
      cnatar rank report.pdf --format html -o report.html
      cnatar rank paper.pdf --format pdf -o highlighted.pdf
      cnatar rank papers/ --output-dir ranked
    """
    return _run(values)


@click.command()
@_options
def summarize(**values: Any) -> int:
    """Print the best sentences in the document's order: three, unless a length is given.

    \b
      cnatar summarize article.txt
      cnatar summarize manual.pdf --query "How do I reset it?" --tokens 500
      cnatar summarize meeting.vtt --per speaker -n 2 --format markdown
    """
    length = {} if any(values[name] for name in ("sentences", "percent", "words", "tokens")) else {"sentences": 3}
    return _run(values | length | {"order": values["order"] or "document", "summary": True})


def _run(values: dict[str, Any]) -> int:
    from cnatar.cli import runs
    from cnatar.cli.request import Request

    return runs.rank(Request.of(values))

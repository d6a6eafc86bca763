"""`cnatar rank` and `cnatar summarize`."""

from typing import Any

import click

from cnatar.cli import io_options, options
from cnatar.errors import UsageError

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

    Reads text, HTML, Markdown, PDF, docx, captions, and CSV, TSV or JSONL with a document a row, gzipped or not.

    \b
      cnatar rank article.txt -n 5
      cnatar rank report.pdf --format html -o report.html
      cnatar rank papers/ --output-dir ranked
    """
    return _run(values)


@click.command()
@_options
def summarize(**values: Any) -> int:
    """Print the best sentences in the document's order: three, unless a length is given.

    \b
      cnatar summarize article.txt
      cnatar summarize manual.pdf --query "How do I reset it?" --words 500
    """
    if all(values[length] is None for length in ("sentences", "percent", "words")):
        values["sentences"] = 3
    return _run(values | {"order": values["order"] or "document"})


def _run(values: dict[str, Any]) -> int:
    values["ray"] = values["ray"] or values["ray_address"] is not None
    if values["output_dir"] and (values["output"] or values["merge"]):
        raise UsageError(f"{'-o' if values['output'] else '--merge'} gives one output; leave out --output-dir")
    if values["ray"] and not values["output_dir"]:
        raise UsageError("--ray writes a file for each input; give --output-dir")
    inputs = io_options.take_inputs(values)
    style = io_options.take_style(values, several=inputs.several)
    settings, runtime = options.take_settings(values), options.take_runtime(values)
    if style.format == "text" and settings.selection == "coverage":
        settings = settings.but(topics=False)  # Nothing would show them, and scikit-learn takes a second to import.

    from cnatar.cli import runs
    from cnatar.cli.report import Report
    from cnatar.corpus.workers import Job

    run = runs.into_folder if values["output_dir"] else runs.merged if values["merge"] else runs.streamed
    with Report(inputs, quiet=values["quiet"], verbose=values["verbose"]) as report:
        return run(Job(settings, runtime, values["query"]), inputs, style, report, values)

"""The options that say what to read and what to show, which `rank` shares with the ends of the stage pipe."""

import click

from cnatar.cli import options

INPUT_FORMATS = ("text", "html", "markdown", "pdf", "docx", "srt", "vtt", "csv", "tsv", "jsonl")
OUTPUT_FORMATS = ("text", "table", "json", "jsonl", "tsv", "html")

reading = options.group(
    click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH | DIR | -]..."),
    click.option("--files-from", metavar="FILE", help="Read more paths from FILE, one a line; - is standard input."),
    click.option("-0", "--null", is_flag=True, help="The paths in --files-from end with NULs."),
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        help="[default: by suffix, else by content]",
    ),
    click.option("--text-field", default="text", show_default=True, metavar="NAME", help="A row's text."),
    click.option("--id-field", default="id", show_default=True, metavar="NAME", help="A row's id."),
    click.option("--sentence-per-line", is_flag=True, help="Take each line for one sentence."),
)
showing = options.group(
    options.length,
    click.option("--order", type=click.Choice(["rank", "document"]), help="The order of the sentences."),
    click.option(
        "--format",
        type=click.Choice(OUTPUT_FORMATS),
        help="[default: table on a terminal, jsonl under --output-dir, else text]",
    ),
    click.option(
        "-H",
        "--with-id/--no-id",
        default=None,
        help="Start each line with its document's id.  [default: for several paths, a folder or a file of rows]",
    ),
    click.option("--with-text", is_flag=True, help="Add the document's text to each record."),
    click.option(
        "--keep-field", "keep_fields", multiple=True, metavar="NAME", help="Add a row's field to its record's meta."
    ),
)
output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, readable=False), help="Write to FILE, whole or not at all."
)
query = click.option("--query", metavar="TEXT", help="Rank by importance to this question.")
merge = click.option("--merge", is_flag=True, help="Rank all the documents as one collection.")
quiet = click.option("-q", "--quiet", is_flag=True, help="Report only errors.")

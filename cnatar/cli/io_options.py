"""The options that say what to read and what to show, which `rank` shares with the ends of the stage pipe."""

import click

from cnatar.cli import options
from cnatar.readers.formats import NAMES

OUTPUT_FORMATS = ("text", "table", "json", "jsonl", "tsv", "markdown", "html", "pdf")

reading = options.group(
    click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH | DIR | -]..."),
    click.option("--files-from", metavar="FILE", help="Read more paths from FILE, one a line; - is standard input."),
    click.option("-0", "--null", is_flag=True, help="The paths in --files-from end with NULs."),
    click.option(
        "--input-format",
        type=click.Choice(NAMES, case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {', '.join(NAMES)}.  [default: by suffix, else by content]",
    ),
    click.option("--encoding", metavar="NAME", help="For a file whose encoding cannot be told, such as cp1252."),
    click.option("--text-field", default="text", show_default=True, metavar="NAME", help="A row's text."),
    click.option("--id-field", default="id", show_default=True, metavar="NAME", help="A row's id."),
    click.option("--sentence-per-line", is_flag=True, help="Take each line for one sentence."),
)
showing = options.group(
    options.length,
    click.option("--tokens", type=click.IntRange(1), metavar="N", help="Keep the best that print in N tokens."),
    click.option(
        "--tokenizer", metavar="NAME", help="For --tokens: a hub name or a tokenizer.json.  [default: MiniLM's]"
    ),
    click.option(
        "--per",
        type=click.Choice(["section", "speaker"]),
        help="Apply the length to each top-level section, or to each speaker.",
    ),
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
query = options.group(
    click.option("--query", multiple=True, metavar="TEXT", help="Rank by importance to this question. Repeatable."),
    click.option(
        "--query-field",
        metavar="NAME",
        help="A row's own question, or list of them; '' for none.  [default: query, where a row has it]",
    ),
)
merge = click.option("--merge", is_flag=True, help="Rank all the documents as one collection.")
quiet = click.option("-q", "--quiet", is_flag=True, help="Report only errors.")

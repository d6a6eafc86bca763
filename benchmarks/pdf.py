"""Measure the PDF reader's headings, and the highlights of `--format pdf`, on real files.

python benchmarks/pdf.py headings FILE.pdf...
python benchmarks/pdf.py highlights FILE.pdf... [--percent 10]
"""

import io
import re
import statistics
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import click
import pdfplumber
import pypdfium2 as pdfium

from cnatar import Ranker
from cnatar.readers.pdf import structured
from cnatar.readers.pdf.bookmarks import read_bookmarks, wordings
from cnatar.readers.pdf.pages import read_pages
from cnatar.writers.pdf import highlighted

FILES = click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.group()
def main():
    pass


def likeness(heading, title):
    """Bookmarks often lack a heading's symbols, or show its markup."""
    return max((SequenceMatcher(None, a, b).ratio() for a in heading for b in wordings(title)), default=0)


def heading_levels(document, bookmarks):
    """For each bookmark, the level of the heading with its words on its page or the next, or None."""
    unused = []
    for block in document.blocks:
        if block.kind == "heading":
            page = next(page for start, page in reversed(document.pages) if start <= block.start)
            text = document.text[block.start : block.end]
            unused.append((page, wordings(f"{block.marker} {text}".strip()) | wordings(text), block.level))
    for bookmark in bookmarks:
        near = [heading for heading in unused if heading[0] - bookmark.page in (0, 1)]
        found = max(near, key=lambda heading: likeness(heading[1], bookmark.title), default=None)
        if found and likeness(found[1], bookmark.title) < 0.85:
            found = None
        if found:
            unused.remove(found)
        yield found and found[2]


@main.command()
@FILES
def headings(paths):
    """The share of each file's bookmarks that the reader finds as headings, when it is not shown them."""
    click.echo("| File | Bookmarks | Found | At the right level | With bookmarks shown | Other headings |")
    click.echo("|---|" + "---:|" * 5)
    table = []
    for path in paths:
        with pdfium.PdfDocument(path) as file:
            pages, bookmarks = read_pages(file), read_bookmarks(file)
        hidden, shown = (structured(path.name, pages, given, "").document for given in ([], bookmarks))
        levels = [list(heading_levels(document, bookmarks)) for document in (hidden, shown)]
        found = sum(level is not None for level in levels[0])
        right = [sum(level == mark.level for level, mark in zip(one, bookmarks, strict=True)) for one in levels]
        table.append((len(bookmarks), found, *right, sum(block.kind == "heading" for block in hidden.blocks) - found))
        click.echo(heading_row(path.name, *table[-1]))
    click.echo(heading_row("All", *map(sum, zip(*table, strict=True))))
    click.echo(f"\nAt the right level, as a mean over files: {statistics.mean(row[2] / row[0] for row in table):.1%}")


def heading_row(name, count, found, right, shown, others):
    return f"| {name} | {count} | {found / count:.1%} | {right / count:.1%} | {shown / count:.1%} | {others} |"


def words(text):
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def highlighted_lines(data):
    """For each highlight, the text under each of its boxes, as pdfplumber reads it."""
    with pdfplumber.open(io.BytesIO(data)) as file:
        for page in file.pages:
            marks = [mark["data"] for mark in page.annots if mark["title"] == "cnatar"]
            for points in (mark["QuadPoints"] for mark in marks):
                yield [text_under(page, points[at : at + 8]) for at in range(0, len(points), 8)]
            page.close()


def text_under(page, quad):
    """Of the characters whose middles lie in the box."""
    xs, ys = quad[::2], quad[1::2]
    chars = [
        char
        for char in page.chars
        if min(ys) < (char["y0"] + char["y1"]) / 2 < max(ys) and min(xs) < (char["x0"] + char["x1"]) / 2 < max(xs)
    ]
    return pdfplumber.utils.extract_text(chars, x_tolerance_ratio=0.12, y_tolerance=6)


@main.command()
@FILES
@click.option("--percent", type=click.FloatRange(0, 100), default=10, show_default=True)
def highlights(paths, percent):
    """How well the words under the highlights agree with those of the chosen sentences."""
    ranker, table = Ranker.load("standard"), []
    click.echo("| File | Words chosen | Chosen words that are highlighted | Highlighted words that were chosen |")
    click.echo("|---|" + "---:|" * 3)
    for path in paths:
        chosen = ranker.rank(path).percent(percent)
        wanted, found = words(" ".join(sentence.text for sentence in chosen)), Counter()
        for lines in highlighted_lines(highlighted(path.read_bytes(), chosen)):
            # A word that is broken at the end of a line is one word, if the sentence has it so.
            found += words(re.sub(r"(\w+)[-‐\xad]\n(\w+)", partial(unbroken, wanted), "\n".join(lines)))
        table.append((wanted.total(), found.total(), (wanted & found).total()))
        click.echo(highlight_row(path.name, *table[-1]))
    click.echo(highlight_row("All", *map(sum, zip(*table, strict=True))))


def unbroken(known, match):
    return match[1] + match[2] if words(match[1] + match[2]) <= known else match[0]


def highlight_row(name, wanted, found, both):
    return f"| {name} | {wanted:,} | {both / wanted:.1%} | {both / found:.1%} |"


if __name__ == "__main__":
    main()

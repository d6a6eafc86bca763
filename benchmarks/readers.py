"""Time each reader on a short and a long generated file, and check that it returns the words.

python benchmarks/readers.py [--words 500 --words 200000] [--repeats 3]
"""

import csv
import gzip
import io
import json
import statistics
import time
import zipfile
from email.message import EmailMessage
from html import escape
from itertools import cycle
from pathlib import Path
from textwrap import wrap

import click
import docx
from fpdf import FPDF
from timing import table

from cnatar.readers import read_bytes

ARTICLE = Path(__file__).parents[1] / "examples" / "article.txt"


def paragraphs(words):
    """The example's paragraphs over and over, numbered so that no reader takes them for repeats."""
    source = [" ".join(text.split()) for text in ARTICLE.read_text(encoding="utf-8").split("\n\n")[1:]]
    for number, text in enumerate(cycle(source)):
        if words <= 0:
            return
        words -= len(text.split()) + 2
        yield f"Note {number}: {text}".encode("ascii", "ignore").decode()


def as_html(texts):
    body = "".join(f"<p>{escape(text)}</p>" for text in texts)
    return f'<!doctype html><body><nav><a href="/">Home</a></nav><article>{body}</article></body>'


def as_pdf(texts):
    """Two columns of 60 lines, with page numbers."""
    file = FPDF(unit="pt")
    file.set_font("helvetica", size=9)
    for place, line in enumerate(line for text in texts for line in [*wrap(text, 50, break_on_hyphens=False), ""]):
        if place % 120 == 0:
            file.add_page()
            file.text(295, 810, str(file.page))
        file.text(60 + 250 * (place // 60 % 2), 80 + 11 * (place % 60), line)
    return bytes(file.output())


def as_docx(texts):
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text)
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for path, text in parts.items():
            file.writestr(path, text)
    return data.getvalue()


def in_groups(texts, size):
    return dict(enumerate(texts[start : start + size] for start in range(0, len(texts), size)))


def as_odt(texts):
    body = "".join(f"<text:p>{escape(text)}</text:p>" for text in texts)
    namespaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped({"content.xml": f"<office:document-content {namespaces}>{content}</office:document-content>"})


def as_pptx(texts):
    """A slide for every two paragraphs, with none of the parts that only draw it."""
    slides = in_groups(texts, 2)
    parts = {
        f"ppt/slides/{n}.xml": f"<sld><sp>{''.join(f'<p><r><t>{escape(text)}</t></r></p>' for text in some)}</sp></sld>"
        for n, some in slides.items()
    }
    order = "".join(f'<sldId r:id="r{n}"/>' for n in slides)
    links = "".join(f'<Relationship Id="r{n}" Target="slides/{n}.xml"/>' for n in slides)
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts["ppt/presentation.xml"] = f'<presentation xmlns:r="{namespace}"><sldIdLst>{order}</sldIdLst></presentation>'
    return zipped(parts | {"ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>"})


def as_epub(texts):
    parts = {f"{n}.xhtml": as_html(some) for n, some in in_groups(texts, 100).items()}
    items = "".join(f'<item id="{path}" href="{path}"/>' for path in parts)
    spine = "".join(f'<itemref idref="{path}"/>' for path in parts)
    parts["book.opf"] = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return zipped(parts | {"META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>'})


def as_message(text, subtype="plain"):
    message = EmailMessage()
    message["Subject"] = "Notes"
    message.set_content(text, subtype, cte="quoted-printable")
    return message.as_bytes()


def as_mailbox(texts):
    letters = (as_message("\n\n".join(some)) for some in in_groups(texts, 4).values())
    return b"".join(b"From a@example.org Mon May  5 10:00:00 2025\n" + letter + b"\n" for letter in letters)


def as_cues(texts, mark):
    def clock(second):
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}{mark}000"

    lines = (line for text in texts for line in wrap(text, 60, break_on_hyphens=False))
    return "".join(f"{n + 1}\n{clock(n)} --> {clock(n + 1)}\n{line}\n\n" for n, line in enumerate(lines))


def as_table(texts, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    return file.getvalue()


WRITERS = {
    "txt": "\n\n".join,
    "txt.gz": lambda texts: gzip.compress("\n\n".join(texts).encode()),
    "md": "\n\n".join,
    "mdx": "\n\n".join,
    "rst": "\n\n".join,
    "ipynb": lambda texts: json.dumps({"cells": [{"cell_type": "markdown", "source": text} for text in texts]}),
    "html": as_html,
    "mhtml": lambda texts: as_message(as_html(texts), "html"),
    "pdf": as_pdf,
    "docx": as_docx,
    "odt": as_odt,
    "pptx": as_pptx,
    "epub": as_epub,
    "eml": lambda texts: as_message("\n\n".join(texts)),
    "mbox": as_mailbox,
    "srt": lambda texts: as_cues(texts, ","),
    "vtt": lambda texts: "WEBVTT\n\n" + as_cues(texts, "."),
    "csv": lambda texts: as_table(texts, ","),
    "tsv": lambda texts: as_table(texts, "\t"),
    "jsonl": lambda texts: "".join(json.dumps({"text": text}) + "\n" for text in texts),
}


def timed(data, name):
    start = time.perf_counter()
    documents = list(read_bytes(data, name))
    return time.perf_counter() - start, documents


@click.command()
@click.option("--words", "sizes", type=click.IntRange(100), multiple=True, default=(500, 200_000), show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True)
def main(sizes, repeats):
    """The first read includes imports and the reader's process; the others are medians."""
    rows = []
    for suffix, write in WRITERS.items():
        seconds = []
        for size in sizes:
            data = write(texts := list(paragraphs(size)))
            data, name = data.encode() if isinstance(data, str) else data, f"sample.{suffix}"
            first, documents = timed(data, name)
            if " ".join(document.text for document in documents).split() != " ".join(texts).split():
                raise click.ClickException(f"{name} of {size:,} words did not give its words back")
            seconds = [*(seconds or [first]), statistics.median(timed(data, name)[0] for _ in range(repeats))]
        rows.append([suffix, *(1000 * figure for figure in seconds)])
    table(["Format", "First read, ms", *(f"{size:,} words, ms" for size in sizes)], rows, ",.1f")


if __name__ == "__main__":
    main()

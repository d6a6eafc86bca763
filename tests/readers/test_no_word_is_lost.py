"""For each format: write awkward prose in awkward nesting, and every word must come back, in order."""

import csv
import io
import json
import re
from email.message import EmailMessage
from html import escape
from textwrap import fill, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnatar.readers import formats

AWKWARD = """12±3 4°C >50% < > x<y 5" a&b &amp; R&D $5 $$ *star* a_b_c `tick` a|b \\n #1 [1] a[i] (see) {x} -5 +1 --> 1.
café Łódź 東京 😀 ½ it’s “so” <b> </p> <!-- <script> %20 = Note: From import no no no"""
WORDS = st.sampled_from(AWKWARD.split()) | st.sampled_from(["ferry", "harbour", "the", "of", "crossing"])
SENTENCE = st.lists(WORDS, min_size=3, max_size=20).map(lambda words: f"The ferry {' '.join(words)} sails.")
# A block is a kind, a depth of nesting and a text.
BLOCKS = st.lists(
    st.tuples(st.sampled_from(["prose", "item", "quote", "cell"]), st.integers(0, 14), SENTENCE),
    min_size=1,
    max_size=12,
)


def nested(text, depth, opening, closing):
    return opening * depth + text + closing * depth


def pieces(text):
    """As editors store a text: in runs that end anywhere."""
    return [escape(text[start : start + 7]) for start in range(0, len(text), 7)]


def as_html(blocks):
    around = {
        "prose": ('<div class="text">', "</div>"),
        "item": ("<ul><li>", "</li></ul>"),
        "quote": ("<blockquote>", "</blockquote>"),
        "cell": ("<table><tr><td>", "</td></tr></table>"),
    }
    tags = ["span", "time", "b", "ins", "label", "x-custom"]
    body = ""
    for kind, depth, text in blocks:
        runs = "".join(f"<{tags[n % 6]}>{run}</{tags[n % 6]}>" for n, run in enumerate(pieces(text)))
        body += nested(f"<p>{runs}</p><!-- unseen -->\n", depth, *around[kind])
    return f"<html><head><title>Page</title></head><body><nav>Home</nav><article>{body}</article></body></html>"


def as_markdown(blocks):
    def block(kind, depth, text):
        text = re.sub(r"([\\`*_<&\[{])", r"\\\1", text)
        if kind == "cell":
            return '!!! note ""\n\n    ' + text if depth % 2 else f":::note\n{text}\n:::"
        return {"prose": "", "item": "- ", "quote": "> "}[kind] * depth + text

    return "\n\n<!-- unseen -->\n\n".join(block(*each) for each in blocks)


def as_rst(blocks):
    def block(kind, depth, text):
        text = re.sub(r"([\\`*_|:])", r"\\\1", text)
        for _ in range(depth):
            opening = {"prose": ".. note::\n\n   ", "item": "-  ", "quote": ".. unknown::\n\n   ", "cell": "1. "}[kind]
            text = opening + indent(text, "   ").lstrip()
        return text

    return "\n\n.. unseen\n\n".join(block(*each) for each in blocks)


def as_docx(blocks):
    around = {
        "prose": ("<sdt><sdtContent>", "</sdtContent></sdt>"),
        "item": ("<customXml>", "</customXml>"),
        "quote": ("<p><r><pict><txbxContent>", "</txbxContent></pict></r></p>"),
        "cell": ("<tbl><tr><tc>", "</tc></tr></tbl>"),
    }
    tags = ["hyperlink", "ins", "smartTag", "fldSimple", "moveTo"]
    body = ""
    for kind, depth, text in blocks:
        runs = "".join(f"<{tags[n % 5]}><r><t>{run}</t></r></{tags[n % 5]}>" for n, run in enumerate(pieces(text)))
        body += nested(f"<p>{runs}<del><r><delText>unseen</delText></r></del></p>", depth, *around[kind])
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return {"word/document.xml": f'<document xmlns="{namespace}"><body>{body}</body></document>'}


def as_odt(blocks):
    around = {
        "prose": ("<section>", "</section>"),
        "item": ("<list><list-item>", "</list-item></list>"),
        "quote": ("<p><frame><text-box>", "</text-box></frame></p>"),
        "cell": ("<table><table-row><table-cell>", "</table-cell></table-row></table>"),
    }
    body = ""
    for kind, depth, text in blocks:
        runs = "".join(f"<span>{run}</span><bookmark/>" for run in pieces(text)).replace(" ", "<s/>")
        body += nested(f"<p>{runs}<annotation><p>unseen</p></annotation></p>", depth, *around[kind])
    return {"content.xml": f"<document-content><body><text>{body}</text></body></document-content>"}


def as_pptx(blocks):
    """The slides are stored in the reverse of their order, and a quotation is a slide's notes."""
    parts, order, links = {}, "", ""
    for place, (kind, depth, text) in enumerate(blocks):
        runs = "".join(f"<r><t>{run}</t></r>" for run in pieces(text))
        body = f'<txBody><p><pPr lvl="{depth}"/>{runs}</p></txBody>'
        shape = f"<tbl><tr><tc>{body}</tc></tr></tbl>" if kind == "cell" else f"<sp>{body}</sp>"
        tree, name = f"<sld>{nested(shape, depth, '<grpSp>', '</grpSp>')}</sld>", f"{99 - place}.xml"
        parts[f"ppt/slides/{name}"], parts[f"ppt/notes/{name}"] = (
            ("<sld/>", tree) if kind == "quote" else (tree, "<a/>")
        )
        parts[f"ppt/slides/_rels/{name}.rels"] = (
            f'<all><link Id="n" Type="x/notesSlide" Target="../notes/{name}"/></all>'
        )
        order += f'<sldId id="7" r:id="r{place}"/>'
        links += f'<link Id="r{place}" Type="x/slide" Target="slides/{name}"/>'
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts["ppt/presentation.xml"] = f'<presentation xmlns:r="{namespace}"><sldIdLst>{order}</sldIdLst></presentation>'
    return parts | {"ppt/_rels/presentation.xml.rels": f"<all>{links}</all>"}


def as_epub(blocks):
    places = range(len(blocks))
    parts = {
        f"book/part {99 - n}.xhtml": as_html([blocks[n]]).replace("<title>Page</title>", "<title/>") for n in places
    }
    items = "".join(f'<item id="c{n}" href="part%20{99 - n}.xhtml"/>' for n in places)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in places)
    parts["book/book.opf"] = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return parts | {"META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>'}


def as_message(text, subtype="plain", number=0):
    message = EmailMessage()
    message["From"], message["Subject"] = "sender@example.org", "Re: " * bool(number) + "Ferry"
    message.set_content(text, subtype, cte=["quoted-printable", "base64", "8bit"][len(text) % 3])
    return message.as_bytes()


def as_letter(blocks):
    """Wrapped before a plain word, since a line that opens with > is a quotation."""
    marks = {"prose": "", "cell": "", "item": " ", "quote": "> "}
    lines = (
        indent(re.sub(r"(.{50,}?) (?=[a-z]{3})", "\\1\n", text), marks[kind] * depth) for kind, depth, text in blocks
    )
    return "\n\n".join(lines)


def as_mailbox(blocks):
    letters = (as_message(as_letter([block]), number=number) for number, block in enumerate(blocks))
    return b"".join(b"From sender@example.org Mon May  5 10:00:00 2025\n" + letter + b"\n" for letter in letters)


def as_cues(blocks, mark):
    """With and without numbers and tags, and with blank lines where there should be none."""
    source = ""
    for second, (kind, depth, text) in enumerate(blocks):
        text = text.replace("&amp;", "&amp;amp;").replace("<b>", "&lt;b>")
        lines = f"<i>{text}</i>" if kind == "quote" else re.sub(r" (?=[a-z]{3})", "\n", text, count=depth % 3 + 1)
        source += f"{second + 1}\n" * (depth % 2) + f"00:00:{second:02}{mark}000 --> 00:00:{second + 1:02}{mark}000\n"
        source += {"item": "\n", "cell": " \n"}.get(kind, "") + lines + "\n" * (depth % 3 + 1)
    return source


def as_table(blocks, delimiter):
    rows = [
        (number, fill(text, 20 + depth, break_long_words=False, break_on_hyphens=False))
        for number, (_, depth, text) in enumerate(blocks)
    ]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("id", "text"), *rows])
    return file.getvalue()


WRITERS = {
    "text": lambda blocks: "\n\n".join(text for _, _, text in blocks),
    "html": as_html,
    "mhtml": lambda blocks: as_message(as_html(blocks), "html"),
    "markdown": as_markdown,
    "mdx": lambda blocks: "import A from 'a';\n\n<A b={{c: 1}}>\n\n" + as_markdown(blocks) + "\n\n</A>{/* unseen */}",
    "rst": as_rst,
    "ipynb": lambda blocks: json.dumps(
        {"cells": [{"cell_type": "markdown", "source": as_markdown([b])} for b in blocks]}
    ),
    "docx": as_docx,
    "odt": as_odt,
    "pptx": as_pptx,
    "epub": as_epub,
    "eml": lambda blocks: as_message(as_letter(blocks)),
    "mbox": as_mailbox,
    "srt": lambda blocks: as_cues(blocks, ","),
    "vtt": lambda blocks: "WEBVTT\n\nNOTE unseen\n\n" + as_cues(blocks, "."),
    "csv": lambda blocks: as_table(blocks, ","),
    "tsv": lambda blocks: as_table(blocks, "\t"),
    "jsonl": lambda blocks: "\n".join(json.dumps({"text": text}) for _, _, text in blocks),
}


def words_of(document):
    if document.blocks is None:
        return document.text.split()
    assert not {"code", "row"} & {block.kind for block in document.blocks}
    return [word for block in document.blocks for word in document.text[block.start : block.end].split()]


@pytest.mark.parametrize("format", [format for format in formats.NAMES if format != "pdf"])  # PDF has its own test.
@settings(max_examples=15)
@given(BLOCKS)
def test_every_word_comes_back_in_order(read, zipped, format, blocks):
    source = WRITERS[format](blocks)
    documents = read(zipped(source) if isinstance(source, dict) else source, input_format=format)
    assert [word for document in documents for word in words_of(document)] == " ".join(b[2] for b in blocks).split()

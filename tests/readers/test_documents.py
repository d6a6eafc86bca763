import gzip
import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from cnatar.readers import formats

PAGE = """<!DOCTYPE html>
<html><head><title>Site</title><script>var a = "<p>No.</p>";</script></head><body>
<nav><a href="/">Home</a></nav><div class="menu"><a href="/a">Sport</a> <a href="/b">Weather</a></div>
<h1>Café news</h1><p>The café re<b>open</b>ed<sup><a href="#n">[1]</a></sup> on
Monday.<br>It runs <code>ls</code><br>every day.</p><pre>x = 1</pre>
<ul><li>Tea is free</li><li>Cake is not</li></ul><table><tr><td>Tea</td><td>0</td></tr></table>
<footer>We use cookies.</footer></body></html>"""
MARKDOWN = """---
title: Hidden
---
Café news
=========

The *café* costs $5 or
$6, says [the `menu`](http://example.org) ![logo](a.png)&amp; staff.[^1]

    indented code

- [x] Tea is free
> Quoted words.

$$
e = mc^2
$$

| a | b |
|---|---|
| 1 | 2 |

<p align="center">In <b>HTML</b>.</p>

[^1]: A note.
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The café opens</i>

2
00:00:02,500 --> 00:00:04,000
on Monday. [Music]
- Does it?

3
01:00:09,000 --> 01:00:10,000
It does.
"""
VTT = """WEBVTT

NOTE not spoken

00:01.000 --> 00:02.000 align:start
<v Ann>so the café

00:02.000 --> 00:03.000
so the café
opens <c>early</c> &amp; late

00:03.000 --> 00:04.000
<v Bob>good
"""
EXPECTED = {
    "a.HTML": (
        PAGE,
        [
            ("heading", "Café news"),
            ("prose", "The café reopened on Monday."),
            ("prose", "It runs ls every day."),
            ("code", "x = 1"),
            ("item", "Tea is free"),
            ("item", "Cake is not"),
            ("row", "Tea; 0"),
        ],
    ),
    "a.md": (
        MARKDOWN,
        [
            ("heading", "Café news"),
            ("prose", "The café costs $5 or $6, says the menu & staff."),
            ("code", "indented code"),
            ("item", "Tea is free"),
            ("prose", "Quoted words."),
            ("code", "e = mc^2"),
            ("row", "a: 1; b: 2"),
            ("prose", "In HTML."),
            ("prose", "A note."),
        ],
    ),
    "a.srt": (SRT, [("prose", "The café opens on Monday."), ("prose", "Does it?"), ("prose", "It does.")]),
    "a.vtt": (VTT, [("prose", "so the café opens early & late"), ("prose", "good")]),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_structure_however_it_was_saved(blocks, name):
    source, expected = EXPECTED[name]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        for ending in ("\n", "\r\n", "\r", " \n"):
            data = source.replace("\n", ending).encode(encoding)
            assert blocks(data, name) == blocks(gzip.compress(data), f"{name}.gz") == blocks(data) == expected


def test_a_pages_declared_encoding_is_followed(blocks):
    page = '<html><head><meta charset="iso-8859-2"></head><body><p>Łódź has a new tram.</p></body></html>'
    assert blocks(page.encode("iso-8859-2")) == blocks(page.encode()) == [("prose", "Łódź has a new tram.")]


def test_captions_keep_their_times_and_report_lines_before_any_cue(read):
    (document,) = read("Stray words\n\n" + SRT + "\n4\n1:0:11 --> 1:0:12\nKept.\n", "a.srt")
    times = [(document.text[offset : offset + 3], time) for offset, time in document.times]
    assert times == [("The", 1), ("on ", 2.5), ("It ", 3609), ("Kep", 3611)]
    assert document.notes == ("lines left out before the first cue: 1",)


@pytest.fixture(scope="module")
def word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Harvest")
    paragraph = document.add_paragraph("Apples came\t")
    for change, text in (("del", "<w:delText>late</w:delText>"), ("ins", "<w:t>early.</w:t>")):
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{text}</w:r></w:{change}>"))
    paragraph.add_run("Hidden.").font.hidden = True
    document.add_paragraph("Pears too", style="List Bullet")
    document.add_paragraph("Figure 1. A tree", style="Caption")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "42", "This cell holds a sentence."
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_docx(blocks, word_file):
    assert blocks(word_file) == [
        ("heading", "Harvest"),
        ("prose", "Apples came early."),
        ("item", "Pears too"),
        ("caption", "Figure 1. A tree"),
        ("prose", "42"),
        ("prose", "This cell holds a sentence."),
    ]


def test_a_truncated_docx_is_unreadable(read, word_file):
    assert read(word_file[:-500], "a.docx")[0].code == "unreadable"


def test_what_expands_too_far_is_refused(read):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("word/document.xml", b" " * (65 << 20))
    bomb = gzip.compress(b"a" * (1 << 20)) * 10_000
    results = [*read(archive.getvalue(), "a.docx"), *read(bomb, "a.txt.gz"), *read(bomb, "a.jsonl.gz")]
    assert [result.code for result in results] == ["too-large"] * 3


def test_other_kinds_and_damage_are_named(read):
    assert "png" in read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50))[0].error
    assert read(r"{\rtf1\ansi Hello.}")[0].code == "unsupported-format"
    assert "gzip" in read(gzip.compress(b"Hello there.")[:-6])[0].error


@pytest.mark.parametrize(
    "text",
    ["Read the title, text, and notes.\nThen stop, rest, and go.\n", "<3 this\n", "[1] A note.\n", "#1 fan\n\nYes."],
)
def test_prose_is_not_taken_for_another_format(read, text):
    assert [(document.text, document.blocks) for document in read(text)] == [(text, None)]


def test_sentence_per_line(read):
    assert read(" One. Two \r\n\r\nthree", sentence_per_line=True)[0].sentences == ((1, 9), (14, 19))


@pytest.mark.parametrize("format", formats.NAMES)
@given(
    st.lists(st.sampled_from([*b'text , " { } [ <p> WEBVTT 1 00:00:01,000 --> # PK \xff \0'.split(b" "), b"\n", b"\r"]))
)
def test_any_bytes_give_a_result_and_no_crash(read, format, parts):
    results = read(b"".join(parts), input_format=format)
    assert results
    assert "crashed" not in [getattr(result, "code", None) for result in results]

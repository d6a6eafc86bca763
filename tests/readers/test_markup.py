"""HTML, and the formats that are written in plain text."""

import json

import pytest

STORY = "<p>The council agreed the plan for the ferry on day {} after a long debate about its cost.</p>"
CASES = {
    "numbers.html": (
        "<h2>Terms</h2><ol start=3><li>Pay the rent on the first day of each month.<ol type=a><li>By card.</ol>"
        "<li><p>Leave.<p>Lock up.</ol><p>It held 10<sup>3</sup> cells on the 1<sup>st</sup>, "
        "or <math><mfrac><mi>n</mi><mn>2</mn></mfrac></math> at most.",
        [
            "heading2| Terms",
            "item1 3.| Pay the rent on the first day of each month.",
            "item2 a.| By card.",
            "item1 4.| Leave.",
            "item1| Lock up.",
            "prose| It held 10³ cells on the 1st, or n/2 at most.",
        ],
    ),
    "tables.html": (
        "<p>These are the fares for the coming year:"
        "<table><tr><th>Boat<th colspan=2>Fare<tr><td rowspan=2>Tern<td>4<td>"
        "<tr><td>5<td>6</table><table><tr><th>Built<td>May<tr><th>Crew<td>Two</table><pre>a\n  b</pre>",
        [
            "prose| These are the fares for the coming year:",
            "row| Boat: Tern; Fare: 4",
            "row| Boat: Tern; Fare: 5; Fare: 6",
            "row| Built; May",
            "row| Crew; Two",
            "code| a\n  b",
        ],
    ),
    "tags.md": (
        "Set the <title> of a List<String>, ~~not~~ <kbd>Ctrl</kbd>.\n\n<!-- never closed\n\n[^9]: Cited nowhere.",
        ["prose| Set the <title> of a List<String>, Ctrl.", "prose| <!-- never closed", "prose| Cited nowhere."],
    ),
    "rule.md": (
        "---\nOne thing is clear: it rains.\n\n---\n5% agree.",
        ["prose| One thing is clear: it rains.", "prose| 5% agree."],
    ),
    "wide.md": ("Use:\n\n| a | b |\n|-|-|\n| 1 | x | y |", ["prose| Use:", "row| a: 1; b: x | y"]),
    "minutes.md": (
        "| Item | Said |\n|-|-|\n| Roof | It will be mended in May. |",
        ["item| Item: Roof; Said: It will be mended in May."],
    ),
    "myst.md": (
        "(setup)=\n## Set up {#id}\n\n% unseen\n\n````{warning} Mind\n:class: wide\n\nSee {ref}`the guide <g>`.\n\n"
        "```{code-block} sh\n:linenos:\nls\n```\n````\n\n```{toctree}\nindex\n```",
        ["heading2| Set up", "prose| Mind", "prose| See the guide.", "code| ls"],
    ),
    "tabs.mdx": (
        "<Tabs>\n    <Tab a={[{b: '>'}]}>\n        Use `<Tab>`.\n\n"
        "```js\nimport a from 'a'\n```\n</Tab></Tabs>\n\nimport duties rose.",
        ["prose| Use <Tab>.", "code| import a from 'a'", "prose| import duties rose."],
    ),
    "noted.rst": (
        "Use getopt [1]_ or optparse [2]_.\n\n.. [1] Old.\n.. [2] Older.\n",
        ["prose| Use getopt or optparse.", "prose| Old.", "prose| Older."],
    ),
    "sphinx.rst": (
        "Guide\n=====\n\nUse\n---\n\nCall :func:`~a.b` as in `the notes`_::\n\n  b()\n\n(a) First.\n(b) Second.\n\n"
        ".. versionadded:: 2.0 It is new.\n\n.. code-block:: sh\n   :linenos:\n\n   ls\n\n.. toctree::\n\n   index\n\n"
        ".. list-table::\n   :header-rows: 1\n\n   * - A\n     - B\n   * - 1\n     - 2\n",
        [
            "heading1| Guide",
            "heading2| Use",
            "prose| Call b as in the notes:",
            "code| b()",
            "item1 (a)| First.",
            "item1 (b)| Second.",
            "prose| It is new.",
            "code| ls",
            "row| A: 1; B: 2",
        ],
    ),
    "cells.ipynb": (
        json.dumps(
            {"cells": [{"cell_type": "markdown", "source": ["# A\n", "Run:"]}, {"cell_type": "code", "source": "f()"}]}
        ),
        ["heading1| A", "prose| Run:", "code| f()"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_structure(outline, name):
    assert outline(CASES[name][0], name) == CASES[name][1]


@pytest.mark.parametrize(
    ("name", "source", "title"),
    [
        ("a.md", "5 May 2025\n\n# Ferry\n\n## Cost\n\nIt is dear.", "Ferry"),
        ("a.md", '---\ntitle: "Ferry"\n---\n# Cost', "Ferry"),
        ("a.md", "# Cost\n\nIt is dear.\n\n# Time\n\nIt is slow.", None),
        ("a.html", f"<title>Ferry back | Post</title><h1>Post</h1><h2>Ferry back</h2><article>{STORY}", "Ferry back"),
    ],
)
def test_titles(read, name, source, title):
    assert read(source, name)[0].title == title


def test_a_gallery_is_left_out_of_a_story_and_that_is_said(read):
    story = "".join(map(STORY.format, range(10)))
    slides = "".join(f"<li>Picture {n} shows a market trader who has no part in this.</li>" for n in range(40))
    (document,) = read(
        gallery := f'<article>{story}<div class="full-gallery"><ul>{slides}</ul></div></article>', "a.html"
    )
    assert (document.text.count("council"), document.text.count("Picture")) == (10, 0)
    assert "leaves out 480 of the page's 660 words" in document.notes[0]
    assert read(gallery.replace(story, ""), "a.html")[0].text.count("Picture") == 40


def test_tags_left_open_lose_nothing_however_deep(read):
    (document,) = read("".join(f"<font>Entry {n} tells of the ferry.<br>" for n in range(2500)), "a.html")
    assert len(document.blocks) == 2500


def test_markdown_that_nests_too_deep_is_refused(read):
    assert read("> " * 300 + "Deep.", "a.md")[0].code == "too-large"


def test_restructured_text_reads_no_other_file(read, tmp_path):
    (path := tmp_path / "other.txt").write_text("private")
    (document,) = read(f"Text.\n\n.. include:: {path}\n\n.. csv-table::\n   :file: {path}\n", "a.rst")
    assert "private" not in document.text.replace(str(path), "")

"""Word, PowerPoint, OpenDocument and EPUB. The readers go by local names, so the XML here has few namespaces."""

import pytest

RELATED = """<all><a Type="x/styles" Target="s.xml"/><a Type="x/numbering" Target="n.xml"/>
<a Type="x/footnotes" Target="f.xml"/></all>"""
STYLES = """<styles><style styleId="T"><name val="Title"/></style>
<style styleId="H"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Mine"><name val="Mine"/><basedOn val="H"/></style></styles>"""
NUMBERING = """<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="7"/><lvlText val="%1."/></lvl><lvl ilvl="1"><lvlText val="%1.%2"/></lvl>
<lvl ilvl="2"><numFmt val="lowerRoman"/><lvlText val="(%3)"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="2"><startOverride val="4"/></lvlOverride></num></numbering>"""


def paragraph(text, look="", more=""):
    return f"<p><pPr>{look}</pPr><r><t>{text}</t></r>{more}</p>"


def item(text, depth, list=1):
    return paragraph(text, f'<numPr><ilvl val="{depth}"/><numId val="{list}"/></numPr>')


@pytest.fixture
def word(zipped):
    notes = f'<footnotes><footnote id="2">{paragraph("A note.")}</footnote></footnotes>'
    parts = {
        "word/_rels/document.xml.rels": RELATED,
        "word/s.xml": STYLES,
        "word/n.xml": NUMBERING,
        "word/f.xml": notes,
    }
    return lambda *body: zipped(parts | {"word/document.xml": f"<document><body>{''.join(body)}</body></document>"})


def test_word_counts_its_numbers(read, outline, word):
    data = word(
        paragraph("Lease", '<pStyle val="T"/>'),
        paragraph("Payment", '<pStyle val="H"/>'),
        paragraph("Thus:", more='<r><footnoteReference id="2"/></r>'),
        *(
            item("Pay.", 1),
            item("By card.", 2),
            item("In cash.", 2, list=2),
            item("Or not.", 2),
            item("Late.", 1),
            item("Fined.", 2),
        ),
        paragraph("Notice", '<pStyle val="Mine"/>'),
        item("Write.", 1),
    )
    assert read(data, "a.docm")[0].title == "Lease"
    assert outline(data, "a.docm") == [
        "heading| Lease",
        "heading1 7.| Payment",
        "prose| Thus:",
        "item2 7.1| Pay.",
        "item3 (i)| By card.",
        "item3 (iv)| In cash.",
        "item3 (v)| Or not.",
        "item2 7.2| Late.",
        "item3 (i)| Fined.",
        "prose| A note.",
        "heading1 8.| Notice",
        "item2 8.1| Write.",
    ]


def test_word_keeps_symbols_and_says_which_it_cannot(read, word):
    runs = (
        '<r><rPr><vertAlign val="superscript"/></rPr><t>-3</t></r><r><rPr><rFonts ascii="Symbol"/></rPr><t> m</t></r>'
        '<r><t>g </t><sym font="Symbol" char="F0B3"/><sym font="Other" char="F021"/></r>'
        "<oMath><f><num><r><t>a+b</t></r></num><den><r><t>2</t></r></den></f></oMath>"
    )
    (document,) = read(word(paragraph("10", more=runs)))
    assert (document.text, document.notes) == ("10⁻³ μg ≥\ufffd(a+b)/2", ("symbols given as \ufffd: 1",))


@pytest.mark.parametrize("form", ["{}: {}", "{}   0:03</t><br/><t>{}"])
def test_a_transcript_in_word_has_speakers(outline, word, form):
    turns = [("Ann Lee", "I think we should wait"), ("Bo Chu", "yeah I saw that"), ("Ann Lee", "So we wait.")]
    data = word(*(paragraph(form.format(*turn)) for turn in turns))
    assert outline(data, "a.docx") == [f"prose {name}| {text}" for name, text in turns]


def test_labels_in_word_are_not_speakers(outline, word):
    lines = ["Note: it is late.", "Step 1: run.", "Note: it is dark.", "Step 2: stop."]
    assert outline(word(*map(paragraph, lines)), "a.docx") == [f"prose| {line}" for line in lines]


def test_slides(read, outline, zipped):
    def shape(role, text, look=""):
        return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr>{paragraph(text, look)}</sp>'

    slide = (
        shape("body", "Mend it", '<buAutoNum type="alphaLcParenR"/>') + shape("sldNum", "2") + shape("title", "Roof")
    )
    order = '<sldIdLst><sldId r:id="a"/><sldId r:id="b"/></sldIdLst>'
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    data = zipped(
        {
            "ppt/presentation.xml": f'<presentation xmlns:r="{namespace}">{order}</presentation>',
            "ppt/_rels/presentation.xml.rels": '<all><a Id="a" Target="a.xml"/><a Id="b" Target="/ppt/b.xml"/></all>',
            "ppt/a.xml": f'<sld show="0">{shape("body", "Hidden")}</sld>',
            "ppt/b.xml": f"<sld>{slide}</sld>",
            "ppt/_rels/b.xml.rels": '<all><a Type="x/notesSlide" Target="n.xml"/></all>',
            "ppt/n.xml": f"<notes>{shape('body', 'Say why.')}</notes>",
        }
    )
    assert outline(data, "-") == ["heading1| Roof", "item1 a)| Mend it", "prose| Say why."]
    assert [(each.pages, each.notes) for each in read(data)] == [(((0, 2),), ("hidden slides left out: 1",))]


def test_opendocument(outline, zipped):
    styles = """<all><outline-style><s level="1" num-format="1"/><s level="2" num-format="1" display-levels="2"/>
    </outline-style><list-style name="L"><s level="1" num-format="a" num-suffix=")"/></list-style></all>"""
    body = """<tracked-changes><p>Gone</p></tracked-changes><h outline-level="1">Pay</h><h outline-level="2">Late</h>
    <list style-name="L"><list-item><p>One<note><note-citation>1</note-citation><note-body><p>A note.</p></note-body>
    </note></p></list-item><list-item><p>Two</p></list-item></list>"""
    data = zipped({"styles.xml": styles, "content.xml": f"<all><body><text>{body}</text></body></all>"})
    assert outline(data, "a.odt") == [
        "heading1 1| Pay",
        "heading2 1.1| Late",
        "item1 a)| One",
        "item1 b)| Two",
        "prose| A note.",
    ]


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="b.opf"/></container>',
    "b.opf": """<package><metadata><title>Tides</title></metadata><manifest><item id="a" href="a.html"/>
    <item id="b" href="b.html"/><item id="n" href="n.ncx" media-type="application/x-dtbncx+xml"/></manifest>
    <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="lost"/></spine></package>""",
    "n.ncx": """<ncx><navPoint><navLabel><text>Ebb</text></navLabel><content src="a.html"/></navPoint>
    <navPoint><navLabel><text>Flood</text></navLabel><content src="b.html#top"/></navPoint></ncx>""",
    "a.html": '<p>It goes<span epub:type="pagebreak">12</span> out.</p>',
    "b.html": "<h3>FLOOD</h3><h4>Springs</h4><p>It comes in.</p>",
}


def test_a_book_takes_its_headings_from_its_contents(read, outline, zipped):
    assert outline(zipped(BOOK), "-") == [
        "heading1| Ebb",
        "prose| It goes out.",
        "heading1| FLOOD",
        "heading2| Springs",
        "prose| It comes in.",
    ]
    assert [(each.title, each.notes) for each in read(zipped(BOOK))] == [
        ("Tides", ("chapters missing from the file: 1",))
    ]


def test_what_cannot_be_read_is_named(read, zipped):
    locked = BOOK | {"META-INF/encryption.xml": '<all><CipherReference URI="a.html"/></all>'}
    assert "DRM" in read(zipped(locked), "a.epub")[0].error
    assert "not a docx" in read(zipped({"_rels/.rels": "<all/>", "xl/workbook.xml": "<a/>"}))[0].error
    assert "looks like a zip" in read(zipped({"a.txt": "Hello."}))[0].error

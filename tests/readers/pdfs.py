"""Small PDFs, made to order."""

from fpdf import FPDF

PROSE = (
    "The old bridge over the river will be closed to lorries from the first week of March. Engineers found rust on "
    "four of its steel bearings when they looked under the deck last autumn. Buses will go round by the ring road and "
    "take about ten minutes longer to reach the station. The council hopes to pay for new bearings out of a grant "
    "from the county. Shopkeepers on the north bank fear that they will lose their passing trade. People on foot or "
    "on bicycles can cross as before while the work goes on."
)
FONTS = {"": ("helvetica", ""), "bold": ("helvetica", "B"), "italic": ("helvetica", "I"), "code": ("courier", "")}


def column(x, y, lines, size=10, *font):
    return [(x, y + 1.2 * size * place, line, size, *font) for place, line in enumerate(lines)]


def pdf(*pages, password=None, turned=False, bookmarks=(), title=None):
    """A page is a list of (x, y, text, size), and perhaps a font, as they are drawn. A bookmark is (text, level)."""
    file = FPDF(unit="pt")
    if password is not None:
        file.set_encryption(owner_password="owner", user_password=password)
    if title:
        file.set_title(title)
    for page in pages:
        file.add_page()
        for x, y, text, size, *font in page:
            file.set_font(*FONTS["".join(font)], size=size)
            for name, level in bookmarks:
                if text.endswith(name):
                    file.start_section(name, level - 1)
            with file.rotation(90 * turned, 300, 400):
                file.text(x, y, text)
    return bytes(file.output())


def drawn(content, differences="39 /quotesingle 96 /grave 193 /grave /acute 200 /dieresis 203 /cedilla 245 /dotlessi"):
    """One page with these text operators, in ten-point Times. PDFium makes the table of objects that it lacks."""
    font = f"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[{differences}]>>>>"
    return _page(content, font)


def bitmaps(content):
    """The same in a Type 3 font that names no character, as TeX once made them. Each glyph is a box."""
    names = "".join(f"/g{code}" for code in range(256))
    font = (
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 500 700]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 0/LastChar 255"
        f"/Widths[{'500 ' * 256}]/Encoding<</Differences[0{names}]>>"
        f"/CharProcs<<{''.join(f'/g{code} 5 0 R' for code in range(256))}>>>>"
    )
    return _page(content, font, "500 0 0 0 500 700 d1 0 0 500 700 re f")


def _page(content, font, *glyphs):
    streams = [f"BT /F 10 Tf 72 500 Td {content} ET", *glyphs]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()

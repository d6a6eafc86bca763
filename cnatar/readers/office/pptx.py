"""A PowerPoint file: each slide's title, text and tables, and then its speaker's notes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cnatar.readers.archive import Archive, Element, integer
from cnatar.readers.blocks import Part, assemble, counted, numeral, raised, table
from cnatar.readers.office import characters
from cnatar.types.document import Document

_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read(data: bytes, name: str) -> Document:
    archive = Archive(data, "pptx")
    path, root = archive.main_part("presentation")
    slides = archive.related(path)
    parts: list[Part] = []
    title, hidden = None, 0
    for number, entry in enumerate(root.iterfind("sldIdLst/sldId"), 1):
        slide = archive.xml(path := slides.get(entry.get("r-id"), ""))
        if slide.get("show") in ("0", "false"):
            hidden += 1
            continue
        related = archive.related(path)
        # The title may be the last shape that was drawn.
        shown = sorted(_shapes(slide, archive, related), key=lambda part: part.kind != "heading")
        notes = _shapes(archive.xml(related.get("notesSlide", ""), optional=True), archive, {})
        if number == 1 and shown and slide.find(".//ph[@type='ctrTitle']") is not None:
            title = shown[0].text
        parts += [replace(part, page=number) for part in shown]
        parts += [replace(part, page=number, kind="prose", level=0) for part in notes]
    return assemble(name, parts, title, counted("hidden slides left out", hidden))


def _shapes(element: Element, archive: Archive, related: dict[str, str]) -> Iterator[Part]:
    for shape in element:
        if shape.tag == "sp":
            placeholder = shape.find("nvSpPr/nvPr/ph")
            role = None if placeholder is None else placeholder.get("type", "body")
            if role in ("title", "ctrTitle"):
                yield Part(" ".join(map(_text, shape.iter("p"))), "heading", 1)
            elif role not in _FURNITURE:
                yield from _paragraphs(shape, bulleted=role in ("body", "obj"))
        elif shape.tag == "tbl":
            rows = [[list(_paragraphs(cell)) for cell in row.iterfind("tc")] for row in shape.iterfind("tr")]
            yield from table(rows, headed=shape.find("tblPr[@firstRow='1']") is not None or None)
        elif shape.tag == "relIds":  # SmartArt
            yield from _paragraphs(archive.xml(related.get(shape.get("r-dm"), ""), optional=True), bulleted=True)
        elif shape.tag != "Fallback":
            yield from _shapes(shape, archive, related)


def _paragraphs(shape: Element, *, bulleted: bool = False) -> Iterator[Part]:
    counts: dict[int, int] = {}
    for paragraph in shape.iter("p"):
        if not (text := _text(paragraph)).strip():
            continue
        depth = next((integer(look.get("lvl"), 0) for look in paragraph.iterfind("pPr")), 0)
        numbered, marker = paragraph.find("pPr/buAutoNum"), ""
        counts = {at: count for at, count in counts.items() if at < depth + (numbered is not None)}
        if numbered is not None:
            counts[depth] = counts.get(depth, integer(numbered.get("startAt"), 1) - 1) + 1
            scheme = numbered.get("type", "")
            marker = numeral(counts[depth], _NUMERALS.get(scheme[:7], "1"))
            marker = "(" * scheme.endswith("Both") + marker + (")" if "Paren" in scheme else ".")
        is_item = (
            marker or paragraph.find("pPr/buChar") is not None or (bulleted and paragraph.find("pPr/buNone") is None)
        )
        yield Part(text, "item", depth + 1, marker) if is_item else Part(text)


def _text(element: Element) -> str:
    if element.tag == "oMath":
        return characters.equation(element)
    if element.tag not in ("r", "fld"):
        return " " if element.tag == "br" else "".join(_text(child) for child in element if child.tag != "Fallback")
    text, look = element.findtext("t", ""), element.find("rPr")
    if look is None:
        return text
    # Here the symbol font holds only for the codes that were moved up.
    font = next((symbol.get("typeface", "") for symbol in look.iterfind("sym")), "")
    text = re.sub("[\uf020-\uf0ff]", lambda code: characters.shown(code[0], font), text)
    if look.get("strike", "noStrike") != "noStrike":
        return ""
    return raised(text) if integer(look.get("baseline"), 0) > 0 else text

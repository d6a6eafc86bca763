"""A Word file's body and notes, with tracked changes accepted, and without headers, footers or contents."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cnatar.readers.archive import Archive, Element, integer
from cnatar.readers.blocks import Part, assemble, counted, ends_sentence, raised, table, with_notes, with_speakers
from cnatar.readers.office import characters
from cnatar.readers.office.numbering import Numbering, value
from cnatar.types.document import Document, Kind

# Text boxes are stored twice, the second time as a fallback for old versions of Word. <rt> is a reading aid.
_UNSEEN = ("del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_KINDS: dict[str, Kind | None] = {
    r"(toc|table of figures)\b": None,
    r"(source ?code|code|html preformatted|macro)\b": "code",
    r"(heading|title|subtitle)\b": "heading",
    r"((table|image) )?caption\b": "caption",
    r"list\b(?! paragraph)": "item",
}
_ON = ("1", "true", "on")


def read(data: bytes, name: str) -> Document:
    archive = Archive(data, "docx")
    path, root = archive.main_part("document")
    related = archive.related(path)
    word = _Word({kind: archive.xml(related.get(kind, ""), optional=True) for kind in _Word.PARTS})
    parts = list(word.blocks(root))
    if not any(part.kind == "heading" and part.level for part in parts):
        for part in word.bold:
            part.kind = "heading"
    notes = [
        *counted("comments left out", len(archive.xml(related.get("comments", ""), optional=True))),
        *counted("embedded documents left out", len(root.findall(".//altChunk"))),
        *counted(f"symbols given as {characters.UNKNOWN}", sum(part.text.count(characters.UNKNOWN) for part in parts)),
    ]
    return assemble(name, with_speakers(with_notes(parts)), word.title, notes)


class _Word:
    PARTS = ("styles", "numbering", "footnotes", "endnotes")

    def __init__(self, parts: dict[str, Element]) -> None:
        self.styles = {style.get("styleId"): style for style in parts["styles"].iterfind("style")}
        self.numbering = Numbering(parts["numbering"])
        self.notes = {
            (f"{note.tag}Reference", note.get("id")): note for note in [*parts["footnotes"], *parts["endnotes"]]
        }
        self.title: str | None = None
        self.bold: list[Part] = []
        """Short lines in bold, which are the headings of a file that uses no styles."""

    def blocks(self, container: Element) -> Iterator[Part]:
        held = ""
        for child in container:
            if child.tag == "p":
                inner: list[Part] = []
                text = held + self.text(child, inner)
                # A drop capital has a paragraph to itself, and a tracked change may delete a paragraph's end.
                joins = child.find("pPr/rPr/del") is not None or child.find("pPr/framePr[@dropCap]") is not None
                held = text if joins else ""
                if not joins and (part := self.paragraph(child, text)):
                    yield part
                yield from inner
            elif child.tag == "tbl":
                rows = [row for row in _children(child, "tr") if row.find("trPr/del") is None]
                headed = bool(rows) and value(rows[0], "trPr/tblHeader") in _ON
                yield from table([list(self.cells(row)) for row in rows], headed or None)
            elif child.tag not in _UNSEEN:
                yield from self.blocks(child)
        if held:
            yield Part(held)

    def cells(self, row: Element) -> Iterator[list[Part]]:
        yield from ([] for _ in range(min(integer(value(row, "trPr/gridBefore"), 0), 63)))
        for cell in _children(row, "tc"):
            bold = len(self.bold)
            yield list(self.blocks(cell))
            del self.bold[bold:]
            yield from ([] for _ in range(min(integer(value(cell, "tcPr/gridSpan"), 1), 63) - 1))

    def paragraph(self, element: Element, text: str) -> Part | None:
        style = value(element, "pPr/pStyle")
        styles = self.lineage(style)
        names = [(value(each, "name") or "").lower() for each in styles] or [
            re.sub(r"(\d)", r" \1", style or "").lower()
        ]
        kinds = [kind for name in names for pattern, kind in _KINDS.items() if re.match(pattern, name)]
        kind: Kind | None = kinds[0] if kinds else "prose"
        if kind is None:
            return None

        def setting(path: str) -> str | None:
            return next((found for each in (element, *styles) if (found := value(each, f"pPr/{path}"))), None)

        part = Part(text, "code" if element.find("oMathPara") is not None and element.find("r/t") is None else kind)
        if (list_id := setting("numPr/numId")) not in (None, "0"):
            depth = integer(setting("numPr/ilvl"), self.numbering.depth_of(list_id, style))
            part.kind = "item" if kind == "prose" else kind
            part.level, part.marker = depth + 1, self.numbering.next(list_id, depth)
        numbered = next((int(found[1]) for name in names if (found := re.fullmatch(r"heading (\d)", name))), 10)
        if (level := integer(setting("outlineLvl"), numbered - 1) + 1) < 10:
            part.kind, part.level = "heading", level
        elif "title" in names[:1] and text.strip():
            self.title = self.title or text
        elif "subtitle" in names[:1]:
            part.kind = "prose"
        elif kind in ("prose", "item") and _looks_like_heading(element, text) and (kind == "prose" or part.marker):
            self.bold.append(part)
        return part

    def lineage(self, id: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while id in self.styles and len(styles) < 20:
            styles.append(self.styles[id])
            id = value(styles[-1], "basedOn")
        return styles

    def text(self, element: Element, inner: list[Part], font: str = "") -> str:
        """What an element shows. The text boxes and notes that it holds go to `inner`."""
        tag = element.tag
        if tag == "t":
            return characters.shown(element.text or "", font)
        if tag in _CHARACTERS or tag in _UNSEEN:
            return _CHARACTERS.get(tag, "")
        if tag == "sym":
            code = element.get("char", "") if re.fullmatch(r"[0-9a-fA-F]{2,4}", element.get("char", "")) else "FFFD"
            return characters.shown(chr(int(code, 16)), element.get("font", ""))
        if tag in ("oMath", "oMathPara"):
            return characters.equation(element)
        if tag == "txbxContent":
            inner += self.blocks(element)
            return ""
        if (note := self.notes.pop((tag, element.get("id")), None)) is not None:
            inner += [replace(part, is_note=True) for part in self.blocks(note)]
        look = element.find("rPr") if tag == "r" else None
        if look is not None:
            if any(value(look, name) in _ON for name in ("vanish", "strike", "dstrike")):
                return ""
            font = next((fonts.get("ascii", "") for fonts in look.iterfind("rFonts")), "")
        text = "".join(self.text(child, inner, font) for child in element)
        return raised(text) if value(look, "vertAlign") == "superscript" else text


def _children(parent: Element, tag: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in parent:
        yield from [child] if child.tag == tag else _children(child, tag)


def _looks_like_heading(paragraph: Element, text: str) -> bool:
    if not 0 < len(text.split()) <= 12 or ends_sentence(text) or re.search(r":\s*$|:\d\d|\n", text):
        return False
    return all(value(run, "rPr/b") in _ON for run in paragraph.iter("r") if (run.findtext("t") or "").strip())

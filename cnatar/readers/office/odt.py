"""An OpenDocument text's body and notes, with tracked changes accepted, and without headers, footers or contents."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cnatar.errors import DocumentError
from cnatar.readers.archive import Archive, Element, integer, resolve
from cnatar.readers.blocks import Part, assemble, counted, numeral, raised, table, with_notes, with_speakers
from cnatar.types.document import Document, Kind

_UNSEEN = re.compile(r"tracked-changes|annotation|table-of-content|.+-index|note-citation|ruby-text|title|desc|number")
_KINDS: dict[str, Kind] = {"Title": "heading", "Caption": "caption", "Preformatted_20_Text": "code"}


def read(data: bytes, name: str) -> Document:
    archive = Archive(data, "odt")
    if archive.xml("META-INF/manifest.xml", optional=True).find(".//encryption-data") is not None:
        raise archive.locked()
    content = archive.xml("content.xml")
    if (body := content.find("body/text")) is None:
        raise DocumentError("unsupported-format", "this OpenDocument file is not a text; export it as odt, pptx or CSV")
    text = _Text(archive, content)
    parts = with_speakers(with_notes(text.blocks(body)))
    return assemble(name, parts, text.title, counted("comments left out", len(body.findall(".//annotation"))))


class _Text:
    def __init__(self, archive: Archive, content: Element) -> None:
        self.archive = archive
        roots = archive.xml("styles.xml", optional=True), content
        self.styles = {style.get("name"): style for root in roots for style in root.iter("style")}
        self.lists = {style.get("name"): style for root in roots for style in root.iter("list-style")}
        self.outline = roots[0].find(".//outline-style")
        self.counts: dict[str | None, dict[int, int]] = {}
        """By list style, or None for the headings: the number reached at each level."""
        self.title: str | None = None

    def blocks(self, container: Element, style: str = "", depth: int = 0) -> Iterator[Part]:
        for child in container:
            if child.tag in ("p", "h"):
                yield from self.paragraph(child, depth)
            elif child.tag == "list":
                yield from self.items(child, child.get("style-name", style), depth + 1)
            elif child.tag == "table":
                rows = child.xpath(
                    "table-row | table-header-rows/table-row | table-rows/table-row | table-row-group//table-row"
                )
                cells = [[list(self.blocks(cell)) for cell in row] for row in rows]
                yield from table(cells, headed=child.find("table-header-rows") is not None or None)
            elif not _UNSEEN.fullmatch(str(child.tag)) and child.get("display") != "none":
                yield from self.blocks(child, style, depth)

    def items(self, element: Element, style: str, depth: int) -> Iterator[Part]:
        if depth == 1 and element.get("continue-numbering") != "true" and not element.get("continue-list"):
            self.counts[style] = {}
        for item in element:
            is_counted = item.tag == "list-item" and len(item) and item[0].tag != "list"
            marker = self.count(self.lists.get(style), style, depth, item.get("start-value")) if is_counted else ""
            parts = list(self.blocks(item, style, depth))
            if parts and marker:
                parts[0].marker = marker
            yield from parts

    def count(self, definition: Element | None, key: str | None, depth: int, start: str | None) -> str:
        """Count one more item or heading, and give its marker."""
        levels = {integer(level.get("level"), 0): level for level in (() if definition is None else definition)}
        level = levels.get(depth, {})
        counts = self.counts[key] = {at: count for at, count in self.counts.get(key, {}).items() if at <= depth}
        counts[depth] = integer(start, counts.get(depth, integer(level.get("start-value"), 1) - 1) + 1)
        if not level.get("num-format"):
            return ""
        shown = range(max(1, depth + 1 - integer(level.get("display-levels"), 1)), depth + 1)
        numbers = (numeral(counts.get(at, 1), form) for at in shown if (form := levels.get(at, {}).get("num-format")))
        return (level.get("num-prefix", "") + ".".join(numbers) + level.get("num-suffix", "")).strip()

    def paragraph(self, element: Element, depth: int) -> Iterator[Part]:
        inner: list[Part] = []
        names = [element.get("style-name"), *(style.get("parent-style-name") for style in self.lineage(element))]
        kind = next((_KINDS[name] for name in names if name in _KINDS), "item" if depth else "prose")
        part = Part(self.text(element, inner), kind, depth)
        if element.tag == "h":
            part.kind, part.level = "heading", min(integer(element.get("outline-level"), 1), 10)
            if not depth and element.get("is-list-header") != "true":
                part.marker = self.count(self.outline, None, part.level, element.get("start-value"))
        elif kind == "heading":
            self.title = self.title or part.text
        yield from (part, *inner)

    def lineage(self, element: Element) -> Iterator[Element]:
        name = element.get("style-name")
        for _ in range(20):
            if (style := self.styles.get(name)) is None:
                return
            yield style
            name = style.get("parent-style-name")

    def text(self, element: Element, inner: list[Part]) -> str:
        """What an element shows. The text boxes and notes that it holds go to `inner`."""
        if element.tag in ("s", "tab", "line-break"):
            return "\n" if element.tag == "line-break" else " " * min(integer(element.get("c"), 1), 200)
        if element.tag in ("text-box", "note-body", "custom-shape"):
            inner += [replace(part, is_note=element.tag == "note-body") for part in self.blocks(element)]
            return ""
        if element.tag == "object":  # An equation keeps the line that it was typed as.
            formula = self.archive.xml(resolve("", f"{element.get('href')}/content.xml"), optional=True)
            return " ".join(formula.findtext("semantics/annotation", "").split())
        looks = [look for style in self.lineage(element) for look in style.iterfind("text-properties")]
        look = {name: value for each in reversed(looks) for name, value in each.items()}
        struck = look.get("text-line-through-style", "none") != "none"
        if struck or look.get("display") == "none" or _UNSEEN.fullmatch(str(element.tag)) or element.tag == "image":
            return ""
        text = (element.text or "") + "".join(self.text(child, inner) + (child.tail or "") for child in element)
        return raised(text) if re.match(r"super|[1-9]", look.get("text-position", "")) else text

"""An EPUB book: its chapters in reading order, under the headings that its contents give them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cnatar.readers import markup
from cnatar.readers.archive import Archive, Element, resolve
from cnatar.readers.blocks import Part, assemble, counted
from cnatar.readers.text import decode
from cnatar.types.document import MAX_CHARACTERS, Document

Entry = tuple[str, int]
"""A line of the contents, and its depth."""


def read(data: bytes, name: str) -> Document:
    archive = Archive(data, "epub")
    if (root := archive.xml("META-INF/container.xml").find(".//rootfile")) is None:
        raise archive.damaged()
    package = archive.xml(base := root.get("full-path", ""))
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    # Fonts are often encrypted in a book that is not.
    encryption = archive.xml("META-INF/encryption.xml", optional=True)
    locked = {resolve("", part.get("URI", "")) for part in encryption.iter("CipherReference")}
    contents = defaultdict(list)
    for path, entry in _contents(archive, base, items):
        contents[path].append(entry)
    parts: list[Part] = []
    missing = size = 0
    for reference in package.iterfind("spine/itemref"):
        item = items.get(reference.get("idref"), {})
        if (path := resolve(base, item.get("href", ""))) in locked:
            raise archive.locked()
        missing += path not in archive
        if path in archive and "html" in item.get("media-type", "html") and size <= MAX_CHARACTERS:
            parts += (chapter := _chapter(decode(archive.bytes(path)), contents[path]))
            size += sum(len(word) + 1 for part in chapter for word in part.text.split())
    return assemble(
        name, parts, package.findtext("metadata//title"), counted("chapters missing from the file", missing)
    )


def _contents(archive: Archive, base: str, items: dict[str, Element]) -> Iterator[tuple[str, Entry]]:
    """Each entry and the file that it leads to, from EPUB 3's list or else EPUB 2's."""
    paths = {
        kind: path
        for item in items.values()
        for kind in (*item.get("properties", "").split(), item.get("media-type"))
        if (path := resolve(base, item.get("href", ""))) in archive
    }
    if path := paths.get("nav", ""):
        lists = markup.parse(decode(archive.bytes(path))).css("nav")
        for nav in [nav for nav in lists if "toc" in (nav.attrs.get("epub:type") or "toc")][:1]:
            for depth in range(1, 7):
                for link in nav.css("nav" + " > ol > li" * depth + " > a"):
                    yield resolve(path, link.attrs.get("href") or ""), (link.text(), depth)
    elif path := paths.get("application/x-dtbncx+xml", ""):
        for link in archive.xml(path).iterfind(".//navPoint/content"):
            label = link.getparent().findtext("navLabel/text", "")
            yield resolve(path, link.get("src", "")), (label, len(list(link.iterancestors("navPoint"))))


def _chapter(source: str, entries: list[Entry]) -> list[Part]:
    """Books choose a heading's tag by its looks, or use none, so the contents' depth is the better level."""
    parts: list[Part] = list(markup.passages(markup.parse(source)))
    depths = {_letters(label): depth for label, depth in entries if _letters(label)}
    shift = None
    for part in parts:
        is_link = isinstance(part, markup.Passage) and part.linked > 0.5 and part.kind != "heading"
        if part.kind in ("prose", "heading") and not is_link and (depth := depths.pop(_letters(part.text), None)):
            shift = depth - part.level if part.kind == "heading" else 0
            part.kind, part.level = "heading", depth
        elif part.kind == "heading":
            shift = (entries[0][1] - part.level if entries else 0) if shift is None else shift
            part.level = max(1, part.level + shift)
    if entries and parts and shift is None:
        parts.insert(0, Part(entries[0][0], "heading", entries[0][1], furniture=parts[0].furniture))
    return parts


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower() if len(text) < 500 else ""

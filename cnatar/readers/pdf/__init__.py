"""A PDF's text in reading order: glyphs to words and lines, into columns, then paragraphs under their headings."""

from dataclasses import replace

import pypdfium2 as pdfium

from cnatar.errors import DocumentError
from cnatar.readers.pdf.bookmarks import Bookmark, bookmarked, declared_title, read_bookmarks
from cnatar.readers.pdf.breaks import Breaks
from cnatar.readers.pdf.contents import without_contents
from cnatar.readers.pdf.headings import mark_headings
from cnatar.readers.pdf.levels import set_levels
from cnatar.readers.pdf.pages import Pages, read_pages
from cnatar.readers.pdf.paragraphs import mark_items, paragraphs, rejoined
from cnatar.readers.pdf.text import Placed, laid_out
from cnatar.readers.pdf.title import find_title, mark_front, usable_title
from cnatar.readers.pdf.wording import Joiner
from cnatar.types.document import Document


def read(data: bytes, name: str) -> Document:
    return read_placed(data, name).document


def read_placed(data: bytes, name: str) -> Placed:
    try:
        with pdfium.PdfDocument(data) as file:
            pages, bookmarks, declared = read_pages(file), read_bookmarks(file), declared_title(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise DocumentError("unreadable", "the PDF is encrypted; save a copy without the password") from error
        raise DocumentError("unreadable", "the PDF is damaged or cut short; save or fetch it again") from error
    return structured(name, pages, bookmarks, declared)


def structured(name: str, pages: Pages, bookmarks: list[Bookmark], declared: str) -> Placed:
    """`declared` is the title in the file's properties."""
    lines = without_contents(pages.lines, pages.count) or pages.lines
    breaks = Breaks(lines)
    passages = mark_headings(paragraphs(lines, bookmarked(lines, bookmarks), breaks, pages.size), pages.size)
    if title := find_title(passages, declared, pages.size):
        title.kind, title.level, title.skip, title.marker = "heading", 0, 0, ""
        mark_front(passages, title)
    set_levels([passage for passage in passages if passage.kind == "heading" and passage is not title])
    mark_items(passages := rejoined(passages, breaks), breaks)
    if not any(passage.kind in ("prose", "item") and not passage.furniture for passage in passages):
        for passage in passages:  # One table, as minutes often are, leaves nothing else to rank.
            passage.kind = "item" if passage.kind == "row" else passage.kind
    joiner = Joiner(lines)
    named = "".join(text for text, _ in joiner.runs(title.lines)) if title else usable_title(declared)
    placed = laid_out(name, passages, joiner)
    return replace(placed, document=replace(placed.document, notes=pages.notes, title=named))

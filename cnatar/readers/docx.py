"""A Word file's body, with tracked changes accepted, and without headers, footers, contents or tables of data."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from lxml import etree

from cnatar.errors import DocumentError
from cnatar.readers import streams
from cnatar.readers.blocks import assemble, is_prose_cell
from cnatar.types.document import Document, Kind

# Text boxes are stored twice, the second time as a fallback for old versions of Word.
_UNSEEN = (
    ".//w:del | .//w:moveFrom | .//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"
    " | .//*[local-name()='Fallback']"
)
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_STYLES: dict[str, Kind | None] = {
    r"(toc|table of figures|source code|html preformatted|macro)\b": None,
    r"(heading|title|subtitle)\b": "heading",
    r"caption\b": "caption",
    r"list\b": "item",
}


def read(data: bytes, name: str) -> Document:
    document = _open(data)
    kinds = {style.style_id: _style_kind(style) for style in document.styles}
    body = document.element.body
    for element in body.xpath(_UNSEEN):
        element.getparent().remove(element)
    return assemble(name, _blocks(body, kinds))


def _open(data: bytes) -> Any:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise DocumentError("unreadable", "the file has a password or is an old .doc; save it as a plain .docx")
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            raise DocumentError("unsupported-format", "this archive is not a Word file; export it as docx, PDF or CSV")
        if sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels"))) > streams.MAX_TEXT_BYTES:
            raise streams.too_large(streams.MAX_TEXT_BYTES)
        if sum(part.file_size for part in parts) > streams.MAX_FILE_BYTES:
            raise streams.too_large(streams.MAX_FILE_BYTES)
        return docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, KeyError, ValueError) as error:
        raise DocumentError("unreadable", "the docx is damaged or cut short; save or fetch it again") from error


def _style_kind(style: Any) -> Kind | None:
    """None for text to leave out. A style of the user's own counts as the one that it is based on."""
    for _ in range(10):
        for pattern, kind in _STYLES.items():
            if re.match(pattern, style.name or "", re.IGNORECASE):
                return kind
        if (style := getattr(style, "base_style", None)) is None:
            break
    return "prose"


def _blocks(body: Any, kinds: dict[str, Kind | None]) -> Iterator[tuple[Kind, str]]:
    paragraph_tag, text_tag = qn("w:p"), qn("w:t")
    for paragraph in body.iter(paragraph_tag):
        kind = kinds.get(paragraph.style, "prose")
        text = "".join(
            _CHARACTERS.get(element.tag) or element.text or ""
            for element in paragraph.iter(text_tag, *_CHARACTERS)
            if next(element.iterancestors(paragraph_tag)) is paragraph
        )
        if kind == "prose" and paragraph.pPr is not None and paragraph.pPr.numPr is not None:
            kind = "item"
        if kind and (paragraph.getparent().tag != qn("w:tc") or is_prose_cell(text)):
            yield kind, text

"""Which format a file is in: by its suffix, else by its first bytes."""

import re
from collections.abc import Collection
from pathlib import PurePath

from cnatar.errors import DocumentError
from cnatar.readers import streams, tables

_SUFFIXES = {
    "text": (".txt", ".text"),
    "html": (".html", ".htm", ".xhtml"),
    "markdown": (".md", ".markdown"),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "srt": (".srt",),
    "vtt": (".vtt",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson"),
}
NAMES = tuple(_SUFFIXES)
ROWS = ("csv", "tsv", "jsonl")
NATIVE = ("html", "pdf", "docx")
"""Read by C libraries, which a bad file can crash."""

_OPENINGS = {
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "jsonl": r'(\[\s*)?\{\s*"',
    "html": r"(?i)(<\?xml[^>]*>\s*)?(<!--|<!doctype\s+html|<(html|head|body|meta|title|main|article|div|h1|p)[\s>])",
    "markdown": r"(?ms)---\s+[\w-]+:.*^---|.*?^(#{1,6} +\S[^\n]*\n\n|```)",
}


def by_suffix(name: str) -> str | None:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    return next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes), None)


def detect(name: str, head: bytes, columns: Collection[str]) -> str:
    """Text with a header that has one of `columns` is a table."""
    if head.startswith(b"%PDF-"):
        return "pdf"
    return by_suffix(name) or _by_content(head, columns)


def _by_content(head: bytes, columns: Collection[str]) -> str:
    if head.startswith(b"PK\x03\x04") and re.search(rb"word/|\[Content_Types\]|_rels/", head):
        return "docx"
    text = head.decode(streams.wide_encoding(head) or "utf-8-sig", "replace").lstrip()
    text = re.sub(r"\r\n?", "\n", text)
    if "\0" in text or text.startswith(("{\\rtf", "%!PS")):
        raise _unsupported(head)
    for format, opening in _OPENINGS.items():
        if re.match(opening, text):
            return format
    return "csv" if tables.opens_table(text, columns) else "text"


def _unsupported(head: bytes) -> DocumentError:
    import puremagic

    try:
        kind = puremagic.from_string(head).lstrip(".")
    except puremagic.PureError:
        kind = ""
    what = f"this looks like a {kind} file" if kind else "this is a binary file"
    return DocumentError("unsupported-format", f"{what}; convert it to one of {', '.join(NAMES)}")

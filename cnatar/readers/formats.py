"""Which format a file is in: by its suffix, else by its first bytes. The command line imports this at start-up."""

import re
from collections.abc import Collection
from pathlib import PurePath

from cnatar.errors import DocumentError

_SUFFIXES = {
    "text": (".txt", ".text"),
    "html": (".html", ".htm", ".xhtml"),
    "mhtml": (".mhtml", ".mht"),
    "markdown": (".md", ".markdown", ".myst"),
    "mdx": (".mdx",),
    "rst": (".rst",),
    "ipynb": (".ipynb",),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm", ".dotx"),
    "odt": (".odt",),
    "pptx": (".pptx", ".pptm", ".ppsx"),
    "epub": (".epub",),
    "eml": (".eml",),
    "mbox": (".mbox", ".mbx"),
    "srt": (".srt",),
    "vtt": (".vtt",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson"),
}
NAMES = tuple(_SUFFIXES)
ROWS = ("csv", "tsv", "jsonl")
SEVERAL = (*ROWS, "mbox")
"""A file of these holds any number of documents."""
BINARY = ("pdf", "docx", "odt", "pptx", "epub")
MIME = ("mhtml", "eml", "mbox")
"""Each part of these names its own encoding."""

MAILBOX_LINE = r"From \S[^\n]{0,200} \d?\d:\d\d(?::\d\d)? [^\n]{0,20}\d{4}[^\n]{0,20}\n(?=[!-9;-~]+:)"
_HEADERS = r"(?i)(?=[\w-]+:)(?:[\w-]+:.*\n|[ \t].*\n)*?"
_OPENINGS = {
    "vtt": r"WEBVTT\b",
    "srt": r"(\d+\s+)?(\d+:)?\d\d:\d\d[,.]\d+ *-->",
    "ipynb": r'\{\s*"cells"\s*:\s*\[|(?s:\{\s*"(metadata|nbformat)".*"nbformat_minor")',
    "jsonl": r'(\[\s*)?\{\s*"',
    "mbox": MAILBOX_LINE,
    "mhtml": _HEADERS + r"(Snapshot-Content-Location:|From: [<\"]Saved by)",
    "eml": _HEADERS + r"(Message-ID|MIME-Version|Return-Path|Delivered-To):",
    "html": r"(?i)(<\?xml[^>]*>\s*)?(<!--|<!doctype\s+html|<(html|head|body|meta|title|main|article|div|h1|p)[\s>])",
    "markdown": r"(?ms)---\s+[\w-]+:.*^---|.*?^(#{1,6} +\S[^\n]*\n *\n|```)",
    "rst": r"(?ms).*?^\.\. ([\w:-]+::|_[\w -]+:)\s",
}
_ZIPPED = {
    "epub": rb"application/epub\+zip|META-INF/container\.xml",
    "odt": rb"opendocument\.text",
    "pptx": rb"ppt/",
    "docx": rb"word/|\[Content_Types\]|_rels/",
}


def by_suffix(name: str) -> str | None:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    return next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes), None)


def detect(name: str, head: bytes, columns: Collection[str]) -> str:
    """Text with a header that has one of `columns` is a table."""
    if head.startswith(b"%PDF-"):
        return "pdf"
    format = by_suffix(name)
    if format == "text" and re.match(MAILBOX_LINE.encode(), head):
        return "mbox"  # Mailing lists publish their archives as .txt.
    return format or _by_content(head, columns)


def _by_content(head: bytes, columns: Collection[str]) -> str:
    from cnatar.readers import streams, tables

    if head.startswith(b"PK\x03\x04"):
        for format, mark in _ZIPPED.items():
            if re.search(mark, head):
                return format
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
    # All that a zip's first bytes tell is that it is one.
    kind = "zip" if head.startswith(b"PK") else kind if kind not in NAMES else ""
    what = f"this looks like a {kind} file" if kind else "this is a binary file"
    return DocumentError("unsupported-format", f"{what}; convert it to one of {', '.join(NAMES)}")

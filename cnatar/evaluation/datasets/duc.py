"""DUC-2002: newswire in SGML, which is not well-formed XML, and the summaries in `perdocs` files."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cnatar.errors import DocumentError
from cnatar.evaluation.datasets.archives import walk
from cnatar.evaluation.examples import Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.types.document import Document

_DOCUMENT_PATH = re.compile(r"(?i)(^|/)((ap|wsj|sjmn|la|fbis|ft)\d+-\d+|docs/d\d+[a-z]*/[^./][^/]*)(\.gz)?$")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_PARAGRAPH = re.compile(r"(?i)</?P>|\n\s")  # AP and WSJ indent.
_SJMN_PARAGRAPH = re.compile(r"(?<=[.?!\"')]);|;(?=\s\s|\s*\Z)")  # A semicolon within a sentence stays.


def read(root: Path) -> Iterator[Example | Skipped]:
    texts: dict[str, str] = {}
    references: dict[str, list[str]] = defaultdict(list)
    for file in walk(root):
        try:
            if file.name == "perdocs":
                for id, summary in _summaries(file.text()):
                    if summary and summary not in references[id]:
                        references[id].append(summary)
            elif _DOCUMENT_PATH.search(str(file.path)):
                texts.setdefault(*_document(file.text()))  # Some documents are in two sets.
        except DocumentError as error:
            yield Skipped(str(file.path), error.message)
    for id in sorted(references.keys() - texts.keys()):
        yield Skipped(id, "it has a summary, but no readable document")
    for id, text in sorted(texts.items()):
        if references[id]:
            yield Example(Document(id, text), tuple(references[id]))
        else:
            yield Skipped(id, "it has no reference: no perdocs file summarises it")


def _summaries(sgml: str) -> Iterator[tuple[str, str]]:
    for attributes, text in _elements(sgml, "SUM"):
        values = {name.upper(): value.strip() for name, value in re.findall(r'\b(\w+)\s*=\s*"([^"]*)"', attributes)}
        if values.get("TYPE", "PERDOC").upper() == "PERDOC":
            if "DOCREF" not in values:
                raise DocumentError("unreadable", "malformed SGML: a <SUM> has no DOCREF")
            yield values["DOCREF"], _plain(text)


def _document(sgml: str) -> tuple[str, str]:
    id = next((number.strip() for _, number in _elements(sgml, "DOCNO")), None)
    if not id:
        raise DocumentError("unreadable", "malformed SGML: there is no <DOCNO>")
    paragraphs: list[str] = []
    for _, body in _elements(sgml, "LP|LEADPARA|TEXT"):
        if id.startswith("FBIS"):  # Notes on the language and the kind of article come first.
            body = re.sub(r"(?i)<F\b[^<>]*>[^<]*</F>", "", body.split("[Text]", 1)[-1])
        for part in _SJMN_PARAGRAPH.split(body) if id.startswith("SJMN") else [body]:
            paragraphs += map(_plain, _PARAGRAPH.split(part))
    return id, "\n\n".join(filter(None, paragraphs))


def _elements(sgml: str, names: str) -> Iterator[tuple[str, str]]:
    """The attributes and the content of each element with one of these names."""
    tags = re.finditer(rf"(?i)<(/?)({names})\b([^<>]*)>", sgml)
    for opening in tags:
        closing = next(tags, None)
        if opening[1] or not closing or not closing[1]:
            raise DocumentError("unreadable", f"malformed SGML: a <{opening[2]}> is not both opened and closed")
        yield opening[3], sgml[opening.end() : closing.start()]


def _plain(sgml: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", sgml)).split())

"""The New York Times Annotated Corpus: an article a file, in NITF XML."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from cnatar.errors import DocumentError
from cnatar.evaluation.datasets.archives import walk
from cnatar.evaluation.examples import Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.types.document import Document

LEAST_WORDS = 50

_SIZE_MARK = re.compile(r"(?i)\([sml]\)$")
_ILLUSTRATIONS = re.compile(r"(?i)((photo|graph|chart|map|table|drawing|diagram)s?\b[\s.,]*)*")


def read(root: Path) -> Iterator[Example | Skipped]:
    for file in walk(root):
        if not file.name.endswith(".xml"):
            continue
        try:
            if (xml := file.xml()).tag != "nitf":
                continue
            id = next((element.get("id-string") for element in xml.iter("doc-id")), None) or str(file.path)
            if not (summary := _summary(xml)):
                yield Skipped(id, "it has no reference: there is no abstract")
            elif len(summary.split()) >= LEAST_WORDS:
                yield Example(Document(id, _text(xml)), (summary,))
        except DocumentError as error:
            yield Skipped(str(file.path), error.message)


def _summary(xml: Element) -> str:
    parts = [part.strip() for paragraph in _paragraphs(xml, ".//abstract/p") for part in paragraph.split(";")]
    parts = [_SIZE_MARK.sub("", part).strip() for part in parts]
    return "\n".join(part for part in parts if not _ILLUSTRATIONS.fullmatch(part))


def _text(xml: Element) -> str:
    paragraphs = _paragraphs(xml, ".//block[@class='full_text']/p")
    if len(paragraphs) > 1:
        lead, rest = paragraphs[0], " ".join(paragraphs[1:])
        # The lead is repeated as it is, or after "LEAD:" and perhaps cut short.
        if lead == paragraphs[1] or (lead.startswith("LEAD:") and rest.startswith(lead[5:].strip()[:80])):
            del paragraphs[0]
    return "\n\n".join(paragraphs).removeprefix("LEAD:").strip()


def _paragraphs(xml: Element, path: str) -> list[str]:
    return list(filter(None, (" ".join("".join(element.itertext()).split()) for element in xml.iterfind(path))))

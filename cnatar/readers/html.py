"""A web page's article, without its menus, code and tables of data."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import trafilatura
from bs4.dammit import EncodingDetector
from lxml import etree
from lxml.html import HTMLParser
from trafilatura.settings import DEFAULT_CONFIG
from trafilatura.xpaths import BODY_XPATH

from cnatar.readers.blocks import assemble, is_prose_cell
from cnatar.readers.text import decode
from cnatar.types.document import MAX_CHARACTERS, Document, Kind

_NOT_ARTICLE = (
    "//script|//style|//template|//nav|//footer|//pre|//*[@hidden]|//*[@role='navigation' or @role='contentinfo']"
    "|//a[@class='headerlink']|//*[@class='mw-editsection']|//sup[a[starts-with(@href, '#')]]"
    "|//a[sup][starts-with(@href, '#')]"
)
_KINDS: dict[str, Kind] = {"head": "heading", "item": "item"}
_INLINE = {"hi", "ref", "code", "del", "span", "a"}
_BREAK = "\n"
# With its default, trafilatura takes a short article for a failure, and falls back on all the text of the page.
_CONFIG = deepcopy(DEFAULT_CONFIG)
_CONFIG["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"


def read(data: bytes, name: str) -> Document:
    source = decode(data, EncodingDetector.find_declared_encoding(data, is_html=True))
    # Collapsed first, so that a line break in what trafilatura returns is one that it put between blocks.
    source = re.sub(r"[ \t\r\n\f]+", " ", source)
    page = etree.fromstring(source.encode(), HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))
    if page is None:
        return Document(name, "")
    for element in page.xpath(_NOT_ARTICLE):
        element.clear(keep_tail=True)
    if len(everything := " ".join(page.text_content().split())) > MAX_CHARACTERS:
        return Document(name, everything)  # Refuses it before the slow extraction.
    if (body := page.find("body")) is not None and not any(find(page) for find in BODY_XPATH):
        # Where nothing marks the article, trafilatura would gather the paragraphs and lose the headings and lists.
        body.tag = "article"
        etree.SubElement(page, "body").append(body)
    article: Any = trafilatura.bare_extraction(page, include_comments=False, config=_CONFIG)
    return assemble(name, _blocks(article.body, "prose") if article else [])


def _blocks(element: Any, kind: Kind) -> Iterator[tuple[Kind, str]]:
    if element.tag == "cell" and not is_prose_cell(" ".join(element.itertext())):
        return
    kind = _KINDS.get(element.tag, kind)
    run = [element.text or ""]
    for child in element:
        if child.tag == "lb":
            run.append(_BREAK)
        elif child.tag in _INLINE:
            run.extend(child.itertext())
        else:
            yield from _lines(run, kind)
            yield from _blocks(child, kind)
            run = []
        run.append(child.tail or "")
    yield from _lines(run, kind)


def _lines(run: list[str], kind: Kind) -> Iterator[tuple[Kind, str]]:
    """A <br> ends a block, unless it only wraps a sentence."""
    lines: list[list[str]] = []
    for line in "".join(run).split(_BREAK):
        before = lines[-1][-1].rstrip() if lines else ""
        if before and line.strip() and (line.lstrip()[0].islower() or before.endswith(",")):
            lines[-1].append(line)
        else:
            lines.append([line])
    return ((kind, " ".join(parts)) for parts in lines)

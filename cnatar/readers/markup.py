"""HTML to parts, as a browser would show it. Web pages, Markdown, books and mail all come through here."""

import re
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from cnatar.readers.blocks import Part, numeral, raised, table
from cnatar.types.document import Kind

BLOCK_TAGS = frozenset(
    re.findall(
        r"\w+",
        """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
        figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu ol p pre section summary table
        tbody td tfoot th thead tr ul""",
    )
)
_UNSEEN = (
    "script, style, template, title, nav, svg, iframe, object, audio, video, canvas, select, datalist, textarea, "
    "noembed, noframes, rt, rp, del, s, strike, annotation, annotation-xml, [hidden]:not([hidden=until-found]), "
    "[style*='display:none' i], [style*='display: none' i], [style*='visibility:hidden' i], [role=navigation], "
    # Marks that lead to and from footnotes, links to a heading, and the page numbers of a printed edition.
    "[role=doc-noteref], [role=doc-backlink], [role=doc-pagebreak], a.headerlink, .mw-editsection, .linenos"
)
_KINDS: dict[str, Kind] = {
    "li": "item",
    "pre": "code",
    "listing": "code",
    "figcaption": "caption",
    "caption": "caption",
}
_FRONT_MATTER = re.compile(r"\b(toc|colophon|imprint|copyright-page|titlepage|halftitlepage|index|loi|lot)\b")
_WIDGET = re.compile(r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(gallery|carousel|slideshow|lightbox|player|vjs)(?![a-z])")
_BREAK = "\0"
_MATH = {"msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mfrac": "{}/{}", "mroot": "{}^(1/{})"}


@dataclass(slots=True)
class Passage(Part):
    """A part, and where in the page it stood."""

    box: int = 0
    """A hash of the tags and classes of the containers around it."""
    linked: float = 0
    """The share of its text that is links."""
    quoted: int = 0
    """How many quotations it lies within."""
    aside: bool = False
    widget: bool = False
    """It lies in a gallery or a player."""


@dataclass(slots=True)
class _List:
    style: str | None
    next: int
    step: int


@dataclass(slots=True)
class _Table:
    rows: list[list[list[Part]]] = field(default_factory=list)
    headed: bool | None = None
    spans: dict[int, tuple[int, list[Part]]] = field(default_factory=dict)
    """By column: the last row that a cell above reaches, and that cell."""

    def add(self, cell: LexborNode) -> list[Part]:
        row, parts = self.rows[-1], list[Part]()
        while (span := self.spans.get(len(row))) and span[0] >= len(self.rows):
            # A label that spans rows holds for each of them. Longer text is given once.
            short = sum(len(part.text) for part in span[1]) < 30
            row.append([replace(part) for part in span[1]] if short else [])
        if (height := _integer(cell, "rowspan", 1)) > 1:
            self.spans[len(row)] = len(self.rows) + height - 1, parts
        row += [parts, *([] for _ in range(min(_integer(cell, "colspan", 1), 100) - 1))]
        return parts


@dataclass(slots=True)
class _Context:
    """What an element hands down to all that is inside it."""

    like: Passage
    out: list[Part]
    list: _List | None = None
    depth: int = 0
    table: _Table | None = None


def parse(source: str) -> LexborHTMLParser:
    # In XHTML <title/> is empty, where HTML would take the rest of the file for its text.
    source = re.sub(r"<(?!br)([a-z][\w:]*+)(\s[^<>]*+)?(?:(?<=/)|/)>", r"<\1\2></\1>", source)
    return LexborHTMLParser(source)


def passages(page: LexborHTMLParser) -> list[Passage]:
    return _Walk(page).run() if page.body else []


class _Walk:
    """Without recursion, since a tag left open on every line nests as deep as the page is long."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self.body = page.body
        self.unseen = {node.mem_id for node in page.css(_UNSEEN) if node.tag != "body"}
        self.contexts = [_Context(Passage(""), [])]
        self.text: list[str] = []
        self.links = self.linked = 0
        self.marker = ""
        self.raised_from: int | None = None

    def run(self) -> list[Passage]:
        above: list[tuple[LexborNode, str]] = []
        node = self.body
        while node is not None or above:
            if node is None:
                node, tag = above.pop()
                self.leave(tag)
            elif (tag := node.tag or "") == "-text":
                self.text.append(text := node.text_content or "")
                self.linked += len(text.strip()) * (self.links > 0)
            elif not tag.startswith("-") and node.mem_id not in self.unseen and (entered := self.enter(node, tag)):
                above.append((node, entered))
                node = node.first_child
                continue
            node = node.next if above else None
        return [part for part in self.contexts[0].out if isinstance(part, Passage)]

    def enter(self, node: LexborNode, tag: str) -> str | None:
        """The tag to leave by, or None if the element has been dealt with whole."""
        if tag in BLOCK_TAGS:
            self.flush()
            self.contexts.append(self.within(node, tag))
        elif tag == "br":
            self.text.append("\n" if self.contexts[-1].like.kind == "code" else _BREAK)
        elif tag == "math":
            self.text.append(_math(node))
            return None
        elif tag in ("a", "sup", "span") and _is_note_mark(node, tag):
            return None
        elif tag == "sup":
            self.raised_from = len(self.text)
        elif tag == "q":
            self.text.append("“")
        elif tag == "a" and "href" in node.attrs:
            self.links += 1
            return "link"
        return tag

    def within(self, node: LexborNode, tag: str) -> _Context:
        outer, attributes = self.contexts[-1], node.attributes
        like = replace(outer.like)
        inner = _Context(like, outer.out, outer.list, outer.depth, outer.table)
        if tag in ("main", "article", "section", "div", "td", "form", "header"):
            like.box = hash((like.box, tag, attributes.get("class")))
        like.kind = _KINDS.get(tag, like.kind)
        like.aside |= tag in ("aside", "footer", "dialog", "figure") or attributes.get("role") == "contentinfo"
        like.furniture |= bool(_FRONT_MATTER.search(attributes.get("epub:type") or ""))
        like.widget |= tag in ("div", "ul", "ol") and bool(_WIDGET.search(attributes.get("class") or ""))
        like.quoted += tag == "blockquote"
        if tag[0] == "h" and tag[1].isdigit():
            like.kind, like.level = "heading", int(tag[1])
        elif tag in ("ul", "ol", "menu", "dir"):
            step = -1 if "reversed" in attributes else 1
            first = _integer(node, "start", 1 if step > 0 else sum(child.tag == "li" for child in node.iter()))
            inner.list = _List((attributes.get("type") or "1") if tag == "ol" else None, first, step)
            inner.depth += 1
        elif tag == "li":
            like.level = max(1, outer.depth)
            if (items := outer.list) and items.style:
                number = _integer(node, "value", items.next)
                self.marker, items.next = f"{numeral(number, items.style)}.", number + items.step
        elif tag == "table":
            inner.table = None if attributes.get("role") == "presentation" else _Table()
        elif outer.table and tag == "tr":
            if not any(any(row) for row in outer.table.rows[-1:]) and len(outer.table.rows) < 3:
                in_head = node.parent is not None and node.parent.tag == "thead"
                cells = [cell.tag for cell in node.iter() if cell.tag in ("td", "th") and cell.text().strip()]
                # A first row that opens with a <th> and goes on with a <td> is a label and its value.
                outer.table.headed = True if in_head or "td" not in cells else False if "th" in cells else None
            outer.table.rows.append([])
        elif outer.table and outer.table.rows and tag in ("td", "th"):
            inner.out = outer.table.add(node)
        return inner

    def leave(self, tag: str) -> None:
        if tag in BLOCK_TAGS:
            self.flush()
            inner = self.contexts.pop()
            if tag == "table" and inner.table:
                inner.out += table(inner.table.rows, inner.table.headed)
            self.marker *= tag != "li"
        elif tag == "q":
            self.text.append("”")
        elif tag == "sup" and self.raised_from is not None:
            self.text[self.raised_from :] = [raised("".join(self.text[self.raised_from :]))]
            self.raised_from = None
        self.links -= tag == "link"

    def flush(self) -> None:
        text, context = "".join(self.text), self.contexts[-1]
        if text and not text.isspace():
            linked = self.linked / len(text.strip())
            for line in [text.replace(_BREAK, " ")] if context.like.kind == "heading" else _lines(text):
                context.out.append(replace(context.like, text=line, marker=self.marker, linked=linked))
                self.marker = ""
        self.text, self.linked = [], 0


def _lines(text: str) -> list[str]:
    """A <br> ends a block, unless it only wraps a sentence."""
    lines: list[list[str]] = []
    for line in text.split(_BREAK):
        before = lines[-1][-1].rstrip() if lines else ""
        if before and line.strip() and (line.lstrip()[0].islower() or before.endswith(",")):
            lines[-1].append(line)
        else:
            lines.append([line])
    return [line for parts in lines if (line := " ".join(parts)).strip()]


def _is_note_mark(node: LexborNode, tag: str) -> bool:
    if re.search("noteref|pagebreak|backlink", node.attrs.get("epub:type") or ""):
        return True
    if (
        tag == "a"
        and (node.attrs.get("href") or "").startswith("#")
        and node.text().strip() in ("#", "¶", "↩", "↩︎", "^")
    ):
        return True
    inner = node.first_child
    if tag == "span" or inner is None or {tag, inner.tag} != {"a", "sup"}:
        return False
    link = node if tag == "a" else inner
    return "#" in (link.attrs.get("href") or "") and len(node.text()) < 20


def _math(node: LexborNode, depth: int = 0) -> str:
    if node.tag == "-text" or depth > 50:
        return (node.text() or "").strip()
    children = (child for child in node.iter(include_text=True) if not (child.tag or "").startswith("annotation"))
    terms = [term for child in children if (term := _math(child, depth + 1))]
    if (form := _MATH.get(node.tag or "", "")).count("{}") == len(terms) > 0:
        return form.format(*(term if term.isalnum() else f"({term})" for term in terms))
    return f"√({''.join(terms)})" if node.tag == "msqrt" else "".join(terms)


def _integer(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attrs.get(attribute) or ""
    return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else default

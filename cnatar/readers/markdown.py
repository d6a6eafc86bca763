"""Markdown, with what GitHub, MkDocs, Docusaurus and MyST add to it. It is rendered, and read as HTML."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.footnote import footnote_plugin

from cnatar.errors import DocumentError
from cnatar.readers import directives, markup
from cnatar.readers.blocks import Part, assemble, with_speakers
from cnatar.types.document import MAX_CHARACTERS, Document

_MAX_NESTING = 200
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n(?=(#.*\n|\n)*[\w\"'.-]+( [\w\"']+)?( ?:\s| *=))(?s:.*?)\n(\1|\.\.\.) *(\n|\Z)"
)
_TITLE = re.compile(r"""^title *[:=] *(["']?)(\w.*)\1 *$""", re.MULTILINE | re.IGNORECASE)
_LEADING_MARKUP = re.compile(r"^\[([ xX]|![A-Za-z]+)\](\s|$)")  # A task's box, or GitHub's [!NOTE].
_HEADING_ID = re.compile(r" \{:? ?#[^{}]*\}$")
_MYST = re.compile(r"^ *(```+|:::+)\{[\w:-]+\}|^\([\w:.-]+\)= *$|\{[a-z:]+\}`", re.MULTILINE)
_MYST_MARKUP = re.compile(r"\([\w:.-]+\)=\s*$|%|\+\+\+")
_DIRECTIVE = re.compile(r"\s*\{([\w:-]+)\}\s*(.*)")
_OPTIONS = re.compile(r"\A(---\n(?s:.*?)\n---\n|(\s*:[\w-]+:.*\n)+)")
_HARMLESS = markup.BLOCK_TAGS | set(
    re.findall(
        r"\w+",
        "a abbr b big br cite code col colgroup dfn em font i img input ins kbd mark picture samp small source span "
        "strong tt u var wbr",
    )
)


def read(source: str, name: str) -> Document:
    if len(source) > MAX_CHARACTERS:
        return Document(name, source)  # Refuses it before the slow parse.
    source, title = without_front_matter(source)
    return assemble(name, with_speakers(parts(source)), title)


def without_front_matter(source: str) -> tuple[str, str | None]:
    source = re.sub(r"\r\n?", "\n", source)
    front = _FRONT_MATTER.match(source)
    title = front and _TITLE.search(front[0])
    return source[front.end() if front else 0 :], title[2] if title else None


def parts(source: str, *, indented_code: bool = True) -> Sequence[Part]:
    # What is opened and never closed would hide the rest of the file, so it is taken for text.
    for tag in ("!--", "script", "style", "pre", "textarea"):
        ends = [end.end() for end in re.finditer("-->" if tag == "!--" else f"(?i)</{tag}>", source)] or [0]
        source = source[: ends[-1]] + re.sub(f"(?im)^( {{0,3}})<(?={tag})", r"\1&lt;", source[ends[-1] :])
    source = re.sub(r'(?m)^( *)===\+? (?=")', r"\1!!! tab ", source)
    html = _parser(indented_code).render(source, {"myst": bool(_MYST.search(source))})
    return markup.passages(markup.parse(html))


@cache
def _parser(indented_code: bool = True) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(admon_plugin).use(colon_fence_plugin)
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    parser.block.ruler.before("colon_fence", "markup_line", _markup_line, interrupts)
    parser.block.ruler.before("fence", "math", _math)
    parser.core.ruler.after("block", "whole", _keep_whole)
    parser.core.ruler.push("plain", _plain)
    for type in ("fence", "colon_fence"):
        parser.add_render_rule(type, _fence)
    for type in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(type, lambda *_: "")
    return parser if indented_code else parser.disable("code")


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _markup_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Skip the ::: around prose, which need then never be matched up, and MyST's targets and comments."""
    line, title = _line(state, start), ""
    if state.is_code_block(start):
        return False
    if fence := re.match(r":::+\s*(?:\{([\w:-]+)\}|\{.*\}|[\w.-]*)(.*)", line):
        if fence[1] and not directives.holds_prose(fence[1]):
            return False
        title = fence[2].strip(" []:") if directives.shows_argument(fence[1] or "note") else ""
    elif not (state.env["myst"] and _MYST_MARKUP.match(line)):
        return False
    if not silent:
        state.line = start + 1
        while fence and state.line < end and re.match(r":[\w-]+:(\s|$)", _line(state, state.line)):
            state.line += 1
        state.push("paragraph_open", "p", 1)
        state.push("inline", "", 0).content = title
        state.push("paragraph_close", "p", -1)
    return True


def _math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Display maths, as code. The search for its end stops at the next $$ or blank line, so the cost is linear."""
    if not (first := _line(state, start)).startswith("$$"):
        return False
    lines, last = [first[2:]], start
    while "$$" not in lines[-1] and last + 1 < end and not state.isEmpty(last + 1):
        lines.append(_line(state, last := last + 1))
    formula, closed, rest = "\n".join(lines).partition("$$")
    # "$$ marks the cheap places" is not mathematics.
    is_prose = lines[0].strip() and not re.search(r"[\\^_=]", formula)
    if not closed or is_prose or not re.fullmatch(r"\s*(\(\S+\)\s*)?", rest):
        return False
    state.line = last + 1
    state.push("code_block", "code", 0).content = formula.strip()
    return True


def _keep_whole(state: StateCore) -> None:
    """The parser drops what nests too deep, and the cells that a row has beyond its header's."""
    lines, cells, row = state.src.split("\n"), 0, ""
    for place, token in enumerate(state.tokens):
        if token.level >= _MAX_NESTING - 1:
            raise DocumentError(
                "too-large", f"lists or quotations nest over {_MAX_NESTING // 2 - 1} deep; flatten them"
            )
        if token.type == "tr_open" and token.map:
            cells, row = 0, lines[token.map[0]]
        cells += token.type == "td_open"
        if token.type == "tr_close" and cells and (extra := escapedSplit(row.strip("> \t").strip("|"))[cells:]):
            state.tokens[place - 2].content += " | " + "|".join(extra)


def _plain(state: StateCore) -> None:
    """Take out the inline markup that the parser does not know, and keep as text what only looks like a tag."""
    for place, block in enumerate(state.tokens):
        tokens = block.children or []
        closed = {token.content.lower().strip("</ >") for token in tokens if token.content.startswith("</")}
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            if token.type == "html_inline" and (tag := re.match(r"</?([\w-]+)", token.content.lower())):
                if tag[1] not in _HARMLESS and tag[1] not in closed:
                    token.type = "text"
            elif token.type == "text" and following and following.type == "code_inline":
                token.content, roles = re.subn(r"\{[a-z][\w:-]{0,40}\}$", "", token.content)
                following.content = directives.role_text(following.content) if roles else following.content
        if tokens and tokens[0].type == "text":
            tokens[0].content = _LEADING_MARKUP.sub("", tokens[0].content)
        if tokens and state.tokens[place - 1].type == "heading_open":
            tokens[-1].content = _HEADING_ID.sub("", tokens[-1].content)
        if block.type == "html_block":
            block.content = _closed_or_text(block.content)


def _closed_or_text(html: str) -> str:
    """The <title> of "set the <title> tag" would swallow all that follows."""
    lower = html.lower()
    swallows = "title|script|style|textarea|iframe|noframes|noembed|xmp|plaintext|template|select|svg|s|del|strike"
    ends = {tag: lower.rfind(f"</{tag}") for tag in swallows.split("|")}
    return re.sub(
        f"(?i)<({swallows})(?=[\\s>])", lambda m: m[0] if ends[m[1].lower()] > m.start() else escape(m[0]), html
    )


def _fence(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    content = tokens[place].content
    if directive := _DIRECTIVE.match(tokens[place].info):
        name, content = directive[1], _OPTIONS.sub("", content)
        if directives.holds_prose(name):
            return str(_parser().render(f"{directive[2] * directives.shows_argument(name)}\n\n{content}", env))
        content *= name not in directives.UNSEEN
    return f"<pre>{escape(content)}</pre>"

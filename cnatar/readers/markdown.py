"""Markdown's prose, without code, tables, front matter or markup."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from cnatar.readers.blocks import assemble
from cnatar.readers.text import decode
from cnatar.types.document import MAX_CHARACTERS, Document, Kind

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(?=(#.*\n|\n)*[\w\"'-][^\n]*[:=])(?s:.*?)\n(\1|\.\.\.) *(\n|\Z)")
_LEADING_MARKUP = re.compile(r"^\[([ xX]|![A-Z]+)\](\s|$)")  # A task's box, or GitHub's [!NOTE].
_NOT_PROSE = re.compile(r"(?i)<!--|<(script|style|pre|table|svg|textarea)\b")


def read(data: bytes, name: str) -> Document:
    source = re.sub(r"\r\n?", "\n", decode(data))
    if len(source) > MAX_CHARACTERS:
        return Document(name, source)  # Refuses it before the slow parse.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    parser.use(dollarmath_plugin).disable("math_inline")  # $5 and $6 are prices.
    return assemble(name, _blocks(parser.parse(_FRONT_MATTER.sub("", source))))


def _blocks(tokens: list[Token]) -> Iterator[tuple[Kind, str]]:
    inside: list[str] = []
    for token in tokens:
        if token.nesting > 0:
            inside.append(token.type.removesuffix("_open"))
        elif token.nesting < 0:
            inside.pop()
        elif token.type == "inline" and "table" not in inside:
            kind: Kind = "heading" if "heading" in inside else "item" if "list_item" in inside else "prose"
            yield kind, _LEADING_MARKUP.sub("", "".join(map(_plain, token.children or [])))
        elif token.type == "html_block":
            visible = _NOT_PROSE.split(token.content, maxsplit=1)[0]
            for part in re.split(r"(?i)(?=<(?:p|div|li|h[1-6]|summary)\b)", visible):
                kind = "heading" if re.match(r"(?i)<(h[1-6]|summary)", part) else "prose"
                yield kind, html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\b", " <br", part)))


def _plain(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
        return " "
    return token.content if token.type in ("text", "code_inline") else ""

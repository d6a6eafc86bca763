"""reStructuredText, by docutils. Nothing outside the file is read: no includes, pictures or configuration."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers import rst

from cnatar.readers import directives
from cnatar.readers.blocks import Part, assemble, counted, numeral, raised, table
from cnatar.types.document import MAX_CHARACTERS, Document

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": MAX_CHARACTERS,
    "halt_level": 5,
    "warning_stream": False,
    "traceback": True,
}
_LEFT_TO_DOCUTILS = {"list-table", "csv-table", "table", "replace", "unicode", "sectnum", "figure"}
_NUMERALS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_UNSEEN = (nodes.Invisible, nodes.label, nodes.decoration, nodes.footnote_reference, nodes.image)


def read(source: str, name: str) -> Document:
    if len(source) > MAX_CHARACTERS:
        return Document(name, source)  # Refuses it before the slow parse.
    # docutils drops the directives that it does not know, which are most of Sphinx's.
    for directive in set(re.findall(r"\.\. +(\w[\w:.+-]{0,60}?) ?::", source.lower())) - _LEFT_TO_DOCUTILS:
        rst.directives.register_directive(directive, _Directive)
    for role in set(re.findall(r":(\w[\w:.+-]{0,60}):`", source.lower())) - {"sup", "superscript"}:
        rst.roles.register_local_role(role, _role)
    tree = publish_doctree(source, settings_overrides=_SETTINGS)
    broken = sum(message.next_node(nodes.literal_block) is not None for message in tree.findall(_is_error))
    return assemble(name, _parts(tree, Part(""), 0), notes=counted("blocks taken for code, for errors in them", broken))


class _Directive(rst.Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        content, name = self.content, self.name.lower()
        opens_at_once = bool(self.block_text.split("\n", 1)[0].partition("::")[2].strip())
        is_prose = directives.holds_prose(name)
        if opens_at_once and not is_prose:
            content = content[1:]
        elif opens_at_once and not directives.shows_argument(name):
            # What follows a version's number is prose.
            content[0] = content[0].partition(" ")[2] if re.match("version|deprecated", name) else ""
        options = range(next((place for place, line in enumerate(content) if place and not line), len(content)))
        for place in options:
            if re.match(r":[\w-]+:(\s|$)", content[place]):
                content[place] = ""
        if not is_prose:
            return [] if name in directives.UNSEEN else [nodes.literal_block("", "\n".join(content))]
        self.state.nested_parse(content, self.content_offset, holder := nodes.container())
        return [holder]


def _role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[Any]]:
    prefix = f"{name.upper()} " if name in ("pep", "rfc") else ""
    return [nodes.Text(prefix + directives.role_text(text.replace("\0", "\\" * (name == "math"))))], []


def _is_error(node: Any) -> bool:
    return isinstance(node, nodes.system_message) and node["level"] > 2


def _parts(node: Any, like: Part, sections: int) -> Iterator[Part]:
    if isinstance(node, nodes.system_message):
        # An error holds the source that it was found in.
        yield from (Part(block.astext(), "code") for block in node.findall(nodes.literal_block) if _is_error(node))
    elif isinstance(node, _UNSEEN):
        return
    elif isinstance(node, nodes.FixedTextElement):
        yield Part(node.astext(), "code")
    elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        yield Part(_text(node), "heading", sections)
    elif isinstance(node, nodes.TextElement):
        yield replace(
            like, text=_text(node), kind="caption" if isinstance(node, nodes.caption | nodes.title) else like.kind
        )
    elif isinstance(node, nodes.tgroup):
        rows = [row for part in node.children for row in part.children]
        cells = ([list(_parts(cell, like, sections)) for cell in row.children] for row in rows)
        yield from table(cells, headed=any(isinstance(part, nodes.thead) for part in node.children))
    elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
        for number, item in enumerate(node.children, node.get("start", 1)):
            parts = list(_parts(item, Part("", "item", like.level + 1), sections))
            if parts and "enumtype" in node and not parts[0].marker:
                parts[0].marker = (
                    node["prefix"] + numeral(number, _NUMERALS.get(node["enumtype"], "1")) + node["suffix"]
                )
            yield from parts
    else:
        for child in node.children:
            yield from _parts(child, like, sections + isinstance(node, nodes.section))


def _text(node: Any) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.image):
        return ""
    text = ""
    for child in node.children:  # The syntax wants a space before a footnote's mark.
        text = text.rstrip() if isinstance(child, nodes.footnote_reference) else text + _text(child)
    if isinstance(node, nodes.problematic):  # A link to another file, mostly.
        return re.sub(r"^`(.+)`__?$|^(\w.*?)__?$", r"\1\2", text, flags=re.DOTALL)
    return raised(text) if isinstance(node, nodes.superscript) else text

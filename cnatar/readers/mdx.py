"""MDX: Markdown, once its imports, comments and components' tags are taken out."""

import re

from cnatar.readers import markdown
from cnatar.readers.blocks import assemble
from cnatar.types.document import MAX_CHARACTERS, Document

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_JSX = re.compile(
    r"(?P<code>`+[^`\n]*+`+)"
    r"|^(?:import\s+(?:[\w*]+(?:,|\s+from|\s+as)|[{'\"])|export\s+(?:const|default|function|let|\{))(?:.++\n?)*+"
    r"|\{/\*(?:(?!\*/|\{/\*)[\s\S])*+\*/\}"
    rf"|(?P<tag></?(?:[A-Z][\w.]*+|div)(?:\s++[\w:-]++(?:=(?:\"[^\"]*+\"|'[^']*+'|{_BRACES}))?)*+\s*+/?>|</?>)",
    re.MULTILINE,
)


def read(source: str, name: str) -> Document:
    if len(source) > MAX_CHARACTERS:
        return Document(name, source)  # Refuses it before the slow parse.
    source, title = markdown.without_front_matter(source)
    # The odd pieces are fenced code.
    pieces = re.split(r"(?m)(^ *+```(?:.*+\n)(?:(?! *+```).*+\n)*+(?: *+```+)?)", source)
    pieces[::2] = [_JSX.sub(lambda found: found["code"] or "", piece) for piece in pieces[::2]]
    return assemble(name, markdown.parts("".join(pieces), indented_code=False), title)

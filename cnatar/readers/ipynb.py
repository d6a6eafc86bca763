"""A Jupyter notebook's Markdown and code, without its outputs."""

import json

from cnatar.errors import DocumentError
from cnatar.readers import markdown
from cnatar.readers.blocks import Part, assemble
from cnatar.types.document import MAX_CHARACTERS, Document


def read(source: str, name: str) -> Document:
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(source, strict=False)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        problem = "the notebook is damaged, or older than format 4"
        raise DocumentError("unreadable", f"{problem}; open it in Jupyter and save it again") from error
    if len(everything := "".join(text for _, text in cells)) > MAX_CHARACTERS:
        return Document(name, everything)  # Refuses it before the slow parse.
    parts: list[Part] = []
    for type, text in cells:
        text = text.encode(errors="replace").decode()  # JSON can spell half of an emoji.
        parts += markdown.parts(text) if type == "markdown" else [Part(text, "code")]
    return assemble(name, parts)

"""A digest as Markdown. The page's export.js writes the same in the browser."""

import re
from collections.abc import Iterable

from cnatar.writers.digest import GAP, Heading, Part, Passage
from cnatar.writers.escapes import visible, visible_lines
from cnatar.writers.units import speaker

# Only what could be read as markup, so that the source stays readable: not the _ in a_b, or the < in a < b.
_INLINE = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)|\$(?!\d)|(?<![^ ])#(?=#*$)")
_OPENING = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+-]))")


def render(parts: Iterable[Part], question: str | None = None) -> str:
    blocks, depth = [], 0
    for part in parts:
        if isinstance(part, Heading):
            blocks.append(f"{'#' * part.level} {_inline(part.text)}")
            depth = 0
        elif (unit := part.first) and unit.kind in ("item", "row") and not unit.marker:
            # An item whose parent was left out moves up, or it would be read as code.
            depth = min(depth + 1, max(unit.level, 1))
            blocks.append(f"{'  ' * (depth - 1)}- {_passage(part)}")
        else:
            blocks.append(_passage(part))
            depth = 0
    if blocks and question:
        blocks.insert(0, f"**Question:** {_inline(question)}")
    return "\n\n".join(blocks) + "\n" if blocks else ""


def _escape(text: str) -> str:
    return _OPENING.sub(r"\g<0>\\", _inline(text))


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", visible(text).strip())


def _passage(passage: Passage) -> str:
    if not (unit := passage.first):
        return GAP
    # A number is set in bold, since Markdown would renumber a list that has gaps.
    label = " ".join(filter(None, [speaker(unit) and f"{unit.speaker}:", unit.marker]))
    label = label and f"**{_inline(label)}**"
    if unit.kind == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", unit.text))])
        return "\n".join(filter(None, [label, fence, visible_lines(unit.text), fence]))
    words = [label, *(GAP if text is None else _escape(text) for text in passage.texts)]
    return "> " * (unit.kind == "quote") + " ".join(filter(None, words))

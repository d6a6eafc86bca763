"""Word's automatic numbers, which a file does not store: they are counted from its lists' definitions."""

import re
from collections import defaultdict

from cnatar.readers.archive import Element, integer
from cnatar.readers.blocks import numeral

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def value(element: Element | None, path: str) -> str | None:
    """The setting at this path, if there is one. A bare <b/> is "1"."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "1")


class Numbering:
    def __init__(self, root: Element) -> None:
        definitions = {definition.get("abstractNumId"): definition for definition in root.iterfind("abstractNum")}
        by_style = {value(definition, "styleLink"): id for id, definition in definitions.items()}
        self._lists: dict[str, tuple[str | None, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        # Lists that share a definition share their count.
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        for instance in root.iterfind("num"):
            id = value(instance, "abstractNumId")
            if linked := value(definitions.get(id), "numStyleLink"):
                id = by_style.get(linked, id)
            levels = [*definitions.get(id, instance).iterfind("lvl"), *instance.iterfind("lvlOverride/lvl")]
            self._lists[instance.get("numId")] = id, {integer(level.get("ilvl"), 0): level for level in levels}
            for override in instance.iterfind("lvlOverride[startOverride]"):
                start = integer(value(override, "startOverride"), 1)
                self._restarts[instance.get("numId"), integer(override.get("ilvl"), 0)] = start

    def depth_of(self, list_id: str, style: str | None) -> int:
        """The level that a list ties to a paragraph style."""
        levels = self._lists.get(list_id, (None, {}))[1]
        return next((depth for depth, level in levels.items() if style and value(level, "pStyle") == style), 0)

    def next(self, list_id: str, depth: int) -> str:
        """Count one more item, and give its marker, such as "7.2" or "(a)". A bullet has none."""
        id, levels = self._lists.get(list_id, (None, {}))
        counts = self._counts[id]

        def start(depth: int) -> int:
            return integer(value(levels.get(depth), "start"), 1)

        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value(levels.get(at), "numFmt") or ""
            is_legal = value(levels.get(depth), "isLgl") in ("1", "true")
            text = numeral(counts.setdefault(at, start(at)), "1" if is_legal else _STYLES.get(style, "1"))
            return text.zfill(2 * (style == "decimalZero")) * (style not in ("none", "bullet"))

        counts[depth] = self._restarts.pop((list_id, depth), counts.get(depth, start(depth) - 1) + 1)
        for deeper in [at for at in counts if at > depth and value(levels.get(at), "lvlRestart") != "0"]:
            del counts[deeper]
        if value(levels.get(depth), "numFmt") == "bullet":
            return ""
        return " ".join(re.sub(r"%([1-9])", number, value(levels.get(depth), "lvlText") or "").split())

"""The level of each heading: from its bookmark, else from its number, else from its type."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from cnatar.readers.pdf.headings import STANDARD, Style, style_of
from cnatar.readers.pdf.numbering import LABEL, Number, heading_number
from cnatar.readers.pdf.passage import Passage, letters


@dataclass
class _Heading:
    passage: Passage
    style: Style
    number: Number | None
    depth: int = 0
    """What its number says, from 1, or 0 where that says nothing."""


def set_levels(passages: list[Passage]) -> None:
    """Give each heading its level and its marker."""
    headings = [_Heading(passage, style_of(passage), heading_number(passage.text)) for passage in passages]
    _drop_articles(headings)
    _set_depths(headings)
    shifts = Counter(h.passage.level - h.depth for h in headings if h.passage.level and h.depth)
    shift = max(shifts, key=shifts.__getitem__, default=0)
    levels: dict[Style, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        if heading.depth and not heading.passage.level:
            heading.passage.level = max(1, heading.depth + shift)
        if heading.passage.level:
            levels[heading.style][heading.passage.level] += 1
    numbered = any(heading.depth for heading in headings)
    uses, seen = Counter(heading.style for heading in headings), set[Style]()
    above: list[_Heading] = []
    for heading, least in zip(headings, _least_levels(headings), strict=True):
        passage, style = heading.passage, heading.style
        if not passage.level:
            if known := levels.get(style) or (style.capitals and levels.get(style._replace(capitals=False))):
                passage.level = min(level for level, count in known.items() if count >= 0.1 * known.total())
            elif numbered and STANDARD.fullmatch(passage.text) and not any(h.depth > 1 for h in above):
                passage.level = 1
            else:
                # Type that is used once, perhaps in a figure, does not push down headings that were seen before.
                parents = [h for h in above if h.style > style and (h.depth or uses[h.style] > 1 or style not in seen)]
                passage.level = parents[-1].passage.level + 1 if parents else 1
                seen.add(style)
            passage.level = max(passage.level, least)
        above = [other for other in above if other.passage.level < passage.level]
        above += [] if letters(passage.text) == "abstract" else [heading]  # However large, it has no subsections.
        if heading.number:
            passage.marker, passage.skip = heading.number.marker, heading.number.end


def _least_levels(headings: list[_Heading]) -> list[int]:
    """A heading between 3.2 and 3.3 lies within section 3, whatever its type."""
    numbered = [place for place, heading in enumerate(headings) if heading.depth]
    least = [1] * len(headings)
    for before, after in pairwise(numbered):
        one, other = headings[before], headings[after]
        if one.number and other.number and one.number.parts[0] == other.number.parts[0] and len(other.number.parts) > 1:
            least[before + 1 : after] = [other.passage.level] * (after - before - 1)
    return least


def _drop_articles(headings: list[_Heading]) -> None:
    """The A of "A Short History" is no number. That of an appendix follows numbered headings in its type."""
    styles, used = set(), {h.number.parts[0] for h in headings if h.number}
    for heading in headings:
        if not (number := heading.number):
            continue
        if number.series != "letter" or number.marker.endswith("."):
            styles.add(heading.style)
        elif heading.style not in styles or (number.marker != "A" and chr(ord(number.marker) - 1) not in used):
            heading.number = None


def _set_depths(headings: list[_Heading]) -> None:
    """A series of numbers lies under each other series that is in more prominent type, as chapters lie under parts."""
    firsts: dict[str, Counter[Style]] = defaultdict(Counter)
    for heading in headings:
        if heading.number and len(heading.number.parts) == 1:
            firsts[heading.number.series][heading.style] += 1
    tops = {series: max(styles, key=lambda s: (styles[s] > 1 or s.size > 13, s)) for series, styles in firsts.items()}
    subsections = Counter(h.style for h in headings if h.number and len(h.number.parts) == 2)
    least = max(subsections, key=subsections.__getitem__, default=None)
    ones = Counter(h.style for h in headings if h.number and h.number.parts == ("1",))
    seen: set[str] = set()
    for heading in headings:
        if not (number := heading.number):
            continue
        series, style = number.series, heading.style
        if len(number.parts) == 1:
            # A list whose items have bold lines of their own has lesser type, or begins anew in each section.
            lesser = style[:3] < tops[series][:3] or (least and style.size < least.size)
            if (lesser and not LABEL.fullmatch(number.marker)) or (series == "decimal" and ones[style] > 2):
                continue
            seen.add(series)
        outer = [other for other in seen - {series} if series != "part" and _is_over(other, series, tops)]
        heading.depth = len(outer) + len(number.parts)


def _is_over(outer: str, inner: str, tops: dict[str, Style]) -> bool:
    if outer == "part" or (outer, inner) == ("roman", "letter"):
        return True
    return inner in tops and outer != "letter" and tops[outer][:3] > tops[inner][:3]

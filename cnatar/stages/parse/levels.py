"""How deep the headings and items of plain text lie, from their numbers and from how they are set."""

from cnatar.lexicons.tables import structure_words
from cnatar.stages.parse.headings import name_of
from cnatar.stages.parse.numbering import DIVISIONS
from cnatar.stages.parse.paragraphs import Paragraph

# A heading closes every open one whose rank is as high as its own, or higher.
PROMINENT, NUMBERED, PLAIN = 5.0, 10.0, 50.0


def set_levels(text: str, paragraphs: list[Paragraph]) -> None:
    _set_heading_levels(text, paragraphs)
    styles: list[str] = []
    for paragraph in paragraphs:
        if paragraph.kind == "item":
            style = paragraph.number.style if paragraph.number else str(paragraph.lines[0].indent)
            if style.startswith("1.1"):  # A clause is never under a letter or a bullet.
                styles = [outer for outer in styles if style.startswith(outer)]
            styles = [*styles[: styles.index(style)], style] if style in styles else [*styles, style]
            paragraph.level = len(styles)
        elif paragraph.kind == "heading" or (paragraph.kind == "prose" and not paragraph.lines[0].indent):
            styles = []


def _set_heading_levels(text: str, paragraphs: list[Paragraph]) -> None:
    places = [place for place, p in enumerate(paragraphs) if p.kind == "heading" and p.style != "title"]
    headings = [paragraphs[place] for place in places]
    names = [name_of(text[heading.start : heading.end]) for heading in headings]
    study = structure_words("study") if len(structure_words("study") & set(names)) > 2 else frozenset()
    standing = structure_words("front") | structure_words("contents") | structure_words("back") | study
    underlines = list(dict.fromkeys(heading.style for heading in headings if heading.style.startswith("_")))
    inside = _interrupts(headings)
    stack: list[tuple[float, str]] = []
    for order, (heading, name) in enumerate(zip(headings, names, strict=True)):
        style, number = heading.style, heading.number
        stacked = order > 0 and places[order - 1] == places[order] - 1  # No text parts it from the one above.
        if style.startswith("#"):
            rank = stays = float(len(style))
        elif style in underlines and not (number and number.decimal):
            rank = stays = 1.0 + underlines.index(style)
        elif number:
            rank = stays = _rank_of_numbered(number.style, stack)
        elif name in standing and not (inside[order] and style == "plain") and not _is_under(stack, stacked, style):
            rank, stays = 0.0, PROMINENT if name in study or style == "capitals" else PLAIN + 1
            stays = PLAIN - 1 if style == "capitals" and name not in study else stays
        elif style == "outdented":
            rank, stays = PLAIN if inside[order] else 0.0, PLAIN
        elif style == "capitals":
            rank = stays = PLAIN - 1 if inside[order] else PROMINENT
        elif stacked and stack[-1][1] == style:  # Where its parent's section ends is unknown, so only it goes under.
            rank = stays = PLAIN + 1
        else:
            rank = stays = PLAIN
        while stack and stack[-1][0] >= rank:
            stack.pop()
        stack.append((stays, number.style if number else style))
        heading.level = len(stack)


def _rank_of_numbered(style: str, stack: list[tuple[float, str]]) -> float:
    """Divisions have their order, and "1.1" lies under "1.". Any other style lies under those that came before it."""
    if style in DIVISIONS:
        return 1.0 + DIVISIONS.index(style) + (style == "sections") * PROMINENT
    for rank, open_style in stack:
        if open_style == style:
            return rank
    above = [(rank, open_style) for rank, open_style in stack if NUMBERED <= rank < PLAIN - 1]
    if style == "1" or style.startswith("1."):
        depth = style.count("1")
        above = [(rank, other) for rank, other in above if not other.startswith("(") and other.count("1") < depth]
    return above[-1][0] + 1 if above else NUMBERED


def _is_under(stack: list[tuple[float, str]], stacked: bool, style: str) -> bool:
    """ "Background" is a section of its own, unless it stands under a louder heading."""
    return style == "plain" and bool(stack) and (stacked or stack[0][1] == "capitals")


def _interrupts(headings: list[Paragraph]) -> list[bool]:
    """Whether each heading stands between two numbered ones whose count goes on past it."""
    inside, going_on = [], False
    for heading in reversed(headings):
        if heading.number:
            going_on = heading.number.path > (1,) and heading.number.style not in ("parts", "appendices")
        inside.append(going_on)
    first = next((place for place, heading in enumerate(headings) if heading.number), len(headings))
    return [going_on and place > first for place, going_on in enumerate(reversed(inside))]

"""The title, and the names and addresses that stand with it."""

import re

from cnatar.readers.pdf.breaks import is_item
from cnatar.readers.pdf.headings import STANDARD, style_of
from cnatar.readers.pdf.lines import is_wordy
from cnatar.readers.pdf.numbering import heading_number
from cnatar.readers.pdf.passage import Passage, letters

_ABSTRACT = re.compile(r"(?i)abstract($|[.:—–])")
_NO_TITLE = re.compile(r"(?i)\.\w{2,4}$|^untitled|^microsoft |template|^\S*$|\\")


def find_title(passages: list[Passage], declared: str, size: float) -> Passage | None:
    """On the first page: what the file's properties call the title, else the largest type, if nothing else has it."""
    first = [
        passage for passage in passages if passage.page == passages[0].page and passage.kind in ("prose", "heading")
    ]
    first = [p for p in first if not p.aside and len(p.lines) <= 4 and sum(map(str.isalpha, p.text)) > 2]
    if named := [passage for passage in first if letters(passage.text) == letters(declared)]:
        return max(named, key=style_of)
    body = next((place for place, passage in enumerate(first) if is_prose(passage)), len(first))
    best = max(first[:body], key=style_of, default=None)
    if not best or not (best.kind == "heading" or best.lines[0].size > 1.12 * size):
        return None
    number, style = heading_number(best.text), style_of(best)
    peers = [p for p in passages if p.kind == "heading" and p is not best and style_of(p) >= style]
    repeated = all(letters(peer.text) == letters(best.text) or heading_number(peer.text) for peer in peers)
    covers = not any(is_prose(passage) for passage in passages if passage.page == best.page)
    if (number and number.series != "letter") or not (repeated or covers or len(best.text.split()) > 5):
        return None
    return best


def usable_title(declared: str) -> str | None:
    """Programs often put the name of the file or of its template there."""
    return None if _NO_TITLE.search(declared) else declared


def mark_front(passages: list[Passage], title: Passage) -> None:
    """On the title's page, what comes before the first sentence and is neither a sentence nor its heading."""
    for passage in passages:  # A book prints its title again.
        near = passage.kind == "heading" and title.page < passage.page <= title.page + 3
        if near and not passage.level and letters(passage.text) == letters(title.text):
            passage.kind, passage.furniture = "prose", True
    page = [passage for passage in passages if passage.page == title.page]
    start = page.index(title)
    end = next((place for place in range(start + 1, len(page)) if is_prose(page[place])), len(page))
    abstract = next((place for place in range(start + 1, len(page)) if _ABSTRACT.match(page[place].text)), 0)
    end = abstract or end
    small = 0.9 * page[min(abstract + 1, len(page) - 1)].lines[0].size if abstract else 0
    later = [passage for passage in passages[end:] if passage.kind == "heading"]
    styles, places = set(map(style_of, later)), {(style_of(p), round(p.lines[0].left)) for p in later}
    for place, passage in enumerate(page[:end]):
        if passage is title or passage.kind == "caption" or (is_item(passage.lines[0]) and passage.kind != "heading"):
            continue
        if passage.kind == "heading" and place > start and not abstract:
            number, style = heading_number(passage.text), style_of(passage)
            leads = place + 1 == end < len(page) and (style in styles or end == start + 2)
            numbered = number and number.series != "letter" and end < len(page)
            aligned = (style, round(passage.lines[0].left)) in places and end < len(page)
            if passage.level or numbered or leads or aligned or STANDARD.fullmatch(passage.text):
                return
        if passage.kind in ("row", "code"):
            passage.furniture = end < len(page) and ("@" in passage.text or not any(map(str.isdigit, passage.text)))
        elif (
            passage.kind == "heading"
            or "@" in passage.text
            or passage.lines[0].size < small
            or not is_wordy(passage.text, 4)
        ):
            passage.kind, passage.furniture, passage.level = "prose", True, 0


def is_prose(passage: Passage) -> bool:
    text = passage.text
    stops = bool(re.search(r"[a-z)][.?!:](\s|$)|[。！？]", text)) or len(passage.lines) > 2
    return passage.kind in ("prose", "item") and stops and is_wordy(text, 4) and "@" not in text[:200]

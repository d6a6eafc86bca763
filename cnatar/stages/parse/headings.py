"""Which paragraphs of plain text are headings, and which one is the title."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from cnatar.lexicons.tables import structure_words
from cnatar.stages.parse.lines import is_closed, usual_indent
from cnatar.stages.parse.numbering import DIVISIONS, Number, read_number
from cnatar.stages.parse.paragraphs import Paragraph, heading_marks, is_open, is_title_case

LONGEST = 200  # Characters.
LONGEST_WORDS = 12  # Of a heading that nothing marks as one.
CENTRED = 8  # The least indent of a centred line.
FRONT = 40  # The paragraphs among which the title may be.

_RUN_IN = re.compile(r"(?P<heading>[^.:;\"“”]{3,100}?(?P<mark>[.:]))(?:\s*(?P<dash>--|—)\s*|\s+(?=[^\sa-z]))")
_SEVERAL_SENTENCES = re.compile(r"[a-z]{4}[.!?] |[。；]")
_NOT_A_NAME = re.compile(
    r"://|www\.|\S@\S|©|^Copyright\W+[\d(\[y]|^\d.*,.*,|^[^(]*\)|[=|{}]|\S\s{4,}\S|^[^\w\"“'‘《¿¡*]|^\*+ |[-—][\"”]$"
)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{4}年\d{1,2}月")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_FIGURE = re.compile(r"\d[./-]\d")
_BYLINE = re.compile(r"(?:By|BY|Von|Par|Por) [A-Z]")
_WORD = re.compile(r"[^\W\d_]+")


def with_headings(text: str, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Each heading gets its kind and style. The title's style is "title"."""
    comments = _has_comments(paragraphs)
    for paragraph in paragraphs:
        if not (comments and paragraph.lines[0].text.startswith("# ")):
            _read_markup(text, paragraph)
    _mark_stamps(text, paragraphs)
    paragraphs = _part_run_in(text, _join_lone_numbers(text, paragraphs))
    words = [text[p.start : min(p.end, p.start + LONGEST + 1)] for p in paragraphs]
    _find_numbered(paragraphs, words)
    _find_title(paragraphs, words)
    # Whoever marks some headings marks them all. Among more that have only numbers, the marks are tables' or comments'.
    marked = [p.style[:1] in ("#", "_") for p in paragraphs if p.kind == "heading"]
    if sum(marked) < max(2, len(marked) / 2):
        _find_unnumbered(paragraphs, words)
    return paragraphs


def name_of(heading: str) -> str:
    return " ".join(heading.lower().split()).strip(".: ").replace("’", "'")


def _has_comments(paragraphs: list[Paragraph]) -> bool:
    """Whether "#" mostly stands right under a line that ends no sentence, as a comment in a listing does."""
    lines = pairwise(line for paragraph in paragraphs for line in paragraph.lines)
    inside = [not (line.after_blank or above.closed) for above, line in lines if line.text.startswith("# ")]
    return 2 * sum(inside) > max(len(inside), 3)


def _read_markup(text: str, paragraph: Paragraph) -> None:
    """Markdown's and Wikipedia's marks, and underlining."""
    first = paragraph.lines[0]
    if paragraph.kind not in ("prose", "item") or paragraph.speaker or len(paragraph.lines) > 1:
        return
    if marks := heading_marks(first):
        closing = re.search(r"\s#+$|=+$", first.text[-8:])
        paragraph.end -= len(closing[0]) if closing and (marks["signs"] or "#" in closing[0]) else 0
        paragraph.kind, paragraph.style = "heading", "#" * len(marks[0].strip())
    elif (
        first.underline
        and len(first.text) <= LONGEST // 2
        and not (first.text.endswith(".") and _is_sentence(first.text))
    ):
        paragraph.kind, paragraph.style = "heading", f"_{first.underline}"


def _mark_stamps(text: str, paragraphs: list[Paragraph]) -> None:
    """A filing's label, such as "Exhibit 10.2", stands above the title, and may come back on every page."""
    lines = [p for p in paragraphs if p.end - p.start < 60 and len(p.lines) == 1 and not (p.speaker or p.style)]
    counts = Counter(p.lines[0].text for p in lines)
    for paragraph in lines:
        line = paragraph.lines[0]
        filed = paragraph is paragraphs[0] and paragraph.start >= paragraph.end and paragraph.number
        repeated = counts[line.text] > 3 and not line.closed and _FIGURE.search(line.text) and line.after_blank
        if repeated or (filed and filed.style == "appendices"):
            paragraph.start, paragraph.kind, paragraph.number, paragraph.furniture = line.start, "prose", None, True


def _join_lone_numbers(text: str, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """ "Chapter 1" on a line of its own numbers the line under it, or else is a heading by itself."""
    kept: list[Paragraph] = []
    for paragraph in paragraphs:
        above, words = kept[-1] if kept else None, text[paragraph.start : paragraph.end]
        if above and above.number and above.start >= above.end and paragraph.kind == "prose" and words:
            named = _is_short(words) and (is_title_case(words) or not is_closed(words))
            if named or above.number.style not in DIVISIONS:
                above.lines, above.start, above.end = paragraph.lines, paragraph.start, paragraph.end
                continue
        kept.append(paragraph)
    for paragraph in kept:
        if paragraph.number and paragraph.start >= paragraph.end:
            paragraph.start, paragraph.number = (
                paragraph.start - paragraph.number.length,
                replace(paragraph.number, text=""),
            )
    return kept


def _part_run_in(text: str, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A contract or statute runs its headings into the clause: "7.2 Late Fees. The buyer pays…"."""
    found = [_run_in(text, paragraph) for paragraph in paragraphs]
    counts = Counter(p.number.style for p, heading in zip(paragraphs, found, strict=True) if heading and p.number)
    parted = []
    for paragraph, heading in zip(paragraphs, found, strict=True):
        if heading and paragraph.number and (counts[paragraph.number.style] > 1 or heading["dash"]):
            parted.append(replace(paragraph, end=heading.end("heading"), kind="heading", style=paragraph.number.style))
            number = read_number(text, heading.end())
            number = number if number and (number.decimal or number.text.endswith(")")) else None
            start = heading.end() + (number.length if number else 0)
            paragraph = replace(paragraph, start=start, kind="item" if number else "prose", number=number)
        parted.append(paragraph)
    return parted


def _run_in(text: str, paragraph: Paragraph) -> re.Match[str] | None:
    number = paragraph.number
    if not number or paragraph.kind != "item" or not (match := _RUN_IN.match(text, paragraph.start, paragraph.end)):
        return None
    words, clause = match["heading"][:-1].split(), number.decimal or number.style in DIVISIONS
    if not words or words[0].islower() or len(words) > LONGEST_WORDS or len(words[-1]) < 3 or is_open(match["heading"]):
        return None
    if not (clause or match["dash"] or (match["mark"] == "." and paragraph.lines[0].after_blank)):
        return None  # A tight list, or "1. Speed: …", is a list.
    named = is_title_case(match["heading"]) or (clause and not _is_sentence(match["heading"]))
    return match if match.end() < paragraph.end and (named or match["dash"]) else None


def _find_numbered(paragraphs: list[Paragraph], words: list[str]) -> None:
    """A heading has a body under it, where an item has the next item, or is the last of several."""
    latest: dict[str, Number] = {}
    for place, paragraph in enumerate(paragraphs):
        if not (number := paragraph.number):
            continue
        text, before = words[place], paragraphs[place - 1] if place else None
        if paragraph.kind == "item" and place + 1 < len(paragraphs) and _is_short(text):
            after = paragraphs[place + 1]
            if is_closed(text):
                dashed = words[place + 1].startswith(("--", "—"))
                named = dashed or is_title_case(text) or not (_is_sentence(text) or text.endswith(":"))
            else:
                named = not is_open(text) and not text.endswith(";") and len(paragraph.lines) <= 2
                named &= is_title_case(text) or len(text.split()) <= LONGEST_WORDS
            sibling = after.number is not None and after.number.follows(number) and after.kind == "item"
            nested = after.kind == "item" and not after.lines[0].after_blank and not after.number
            tail = before is not None and before.kind == "item" and number.follows(before.number)
            resumes = number.decimal or number.follows(latest.get(number.style))
            tail &= not (resumes and (paragraph.lines[0].after_blank or not is_closed(text)))
            empty_division = number.style in DIVISIONS and after.lines[0].after_blank and not sibling
            if number.style == "1":  # A bare figure needs its place in the count.
                goes_on = after.number is not None and after.number.path[:-1] == number.path
                named &= goes_on or 0 < number.path[0] - (latest["1"].path[0] if "1" in latest else 0) <= 2
            if named and (empty_division or not (sibling or nested or tail)):
                paragraph.kind, paragraph.style = "heading", number.style
        if paragraph.kind == "heading":
            latest[number.style] = number
        elif number.style in ("1", "appendices") and number.text:  # "2 Eggs" and "Exhibit A" need their numbers.
            paragraph.start, paragraph.number, paragraph.kind = paragraph.lines[0].start, None, "prose"


def _find_title(paragraphs: list[Paragraph], words: list[str]) -> None:
    """The first heading-like line, past any date or filing label, unless it is only the first of the sections."""
    for place, (paragraph, text) in enumerate(zip(paragraphs[: min(FRONT, len(paragraphs) - 1)], words, strict=False)):
        if paragraph.speaker or paragraph.kind not in ("prose", "heading", "caption"):
            return
        if paragraph.kind == "prose" and _is_date(text):
            paragraph.furniture |= not is_closed(words[place + 1])
        elif not (paragraph.furniture or paragraph.kind == "caption" or _BYLINE.match(text)):
            break
    else:
        return
    if paragraph.number or name_of(text) in structure_words("front") | structure_words("contents"):
        return
    rest = paragraphs[place + 1 :]
    if paragraph.kind == "heading":
        if any(other.style == paragraph.style for other in rest):
            return
    elif not _could_be_title(text, rest[0].lines[0].after_blank) or _has_peers(paragraph, rest, words[place:]):
        return
    paragraph.kind, paragraph.style = "heading", "title"
    for other, text in zip(rest[:4], words[place + 1 :], strict=False):  # The author, version and date under it.
        if other.kind != "prose" or not _is_short(text) or is_closed(text):
            break
        if not other.lines[0].after_blank or _BYLINE.match(text) or _is_date(text):
            other.style = "byline"


def _could_be_title(text: str, spaced: bool) -> bool:
    ended = is_closed(text) and not (text.endswith(("?", "!")) and spaced and text[0].isalpha())
    return _is_short(text, 25) and not (ended or is_open(text) or _NOT_A_NAME.search(" ".join(text.split())))


def _has_peers(first: Paragraph, rest: list[Paragraph], words: list[str]) -> bool:
    """Whether later headings are just like it: as brief, as loud, or set as close above their text."""
    later = [
        (words[place], rest[place].lines[0].after_blank)
        for place, paragraph in enumerate(rest[:-1], 1)
        if paragraph.lines[0].after_blank and paragraph.kind == "prose" and _is_name(words[place])
    ]
    if len(later) < 2 or _is_name(words[1]) or rest[0].kind == "heading" or first.lines[0].indent >= CENTRED:
        return False
    if words[0].isupper():
        return len(words[0].split()) <= 2 and any(text.isupper() for text, _ in later)
    tight = not rest[0].lines[0].after_blank and sum(not spaced for _, spaced in later) >= 2
    return tight or (words[0].isalpha() and words[0].istitle() and any(text.isalpha() for text, _ in later))


def _find_unnumbered(paragraphs: list[Paragraph], words: list[str]) -> None:
    names = [
        p.kind == "prose" and not (p.style or p.furniture or p.speaker) and len(p.lines) == 1 and _is_name(text)
        for p, text in zip(paragraphs, words, strict=True)
    ]
    lowered = [_is_lower_case_name(paragraphs, words, place) for place in range(len(paragraphs))]
    if sum(lowered) > 2:  # One alone is a scrap, and several are the document's style.
        names = [name or low for name, low in zip(names, lowered, strict=True)]
    if not any(names):
        return
    margin = usual_indent([line for paragraph in paragraphs for line in paragraph.lines])
    indents = [p.lines[0].indent for p, name in zip(paragraphs, names, strict=True) if name or p.kind == "heading"]
    outdented = sum(indent < margin - 1 for indent in indents) > max(1, len(indents) / 10)
    for place, paragraph in enumerate(paragraphs[:-1]):
        text, line = words[place], paragraph.lines[0]
        if not names[place] or (outdented and line.indent >= margin - 1) or not _heads(paragraphs, words, names, place):
            continue
        centred = line.indent >= CENTRED + margin and 60 <= 2 * line.indent + len(text) <= 90
        paragraph.kind, paragraph.style = "heading", "capitals" if text.isupper() or centred else "plain"
        paragraph.style = "outdented" if outdented else paragraph.style


def _is_lower_case_name(paragraphs: list[Paragraph], words: list[str], place: int) -> bool:
    paragraph, text = paragraphs[place], words[place]
    if not text[:1].islower() or paragraph.kind != "prose" or paragraph.speaker or place + 1 == len(paragraphs):
        return False
    between = (not place or paragraphs[place - 1].lines[-1].closed) and len(words[place + 1]) > LONGEST // 2
    return between and words[place + 1][0].isupper() and len(text.split()) < 7 and _is_name(text.capitalize())


def _heads(paragraphs: list[Paragraph], words: list[str], names: list[bool], place: int) -> bool:
    """Whether a short line stands over a text, and is no line of a list, an address, a verse or a turn."""
    before, after = paragraphs[place - 1], paragraphs[place + 1]
    if place and before.kind != "heading" and not paragraphs[place].lines[0].after_blank:
        ended = before.lines[-1].closed or before.style == "byline"
        if after.lines[0].after_blank or before.speaker or not ended:
            return False
    loud, louder = words[place].isupper(), words[place + 1].isupper()
    if loud != louder and (loud or names[place + 1]):
        return loud
    if names[place + 1]:
        around = "".join("01"[name] for name in names[max(0, place - 2) : place + 4])
        if not after.lines[0].after_blank or "1111" in around:
            return False
    below = paragraphs[place + 1 : place + 4]
    return any(p.lines[-1].closed or p.kind != "prose" or p.furniture or p.end - p.start > 60 for p in below)


def _is_short(text: str, most_words: int = 20) -> bool:
    if len(text) > LONGEST or not _WORD.search(text) or text[0].islower():
        return False
    return len(text.split()) <= most_words and not _SEVERAL_SENTENCES.search(text[:-1])


def _is_name(text: str) -> bool:
    """Whether a line could name a section, with nothing else to show that it does."""
    if not _is_short(text, LONGEST_WORDS) or _NOT_A_NAME.search(text) or is_open(text) or text.endswith(";"):
        return False
    if is_closed(text):
        return text[0].isalpha() and (
            text.isupper() if text[-1] == ":" else text[-1] == "?" and is_title_case(text) and " " in text
        )
    sentence = len(text.split()) > 5 and not structure_words("verbs").isdisjoint(text.split())
    field = ": " in text and not is_title_case(text)
    return not (sentence or field or _BYLINE.match(text))


def _is_sentence(text: str) -> bool:
    """Whether words that end in a stop say something, and do not only name it."""
    words = text.lower().split()
    return len(words) > 4 or not (structure_words("verbs") | structure_words("articles")).isdisjoint(words)


def _is_date(text: str) -> bool:
    """Whether a line gives a date and little else."""
    words = _WORD.findall(text.lower()) if len(text) < 80 else [""] * 9
    if _DATE.search(text):
        return len(words) <= 6
    dated = _YEAR.search(text) and not structure_words("months").isdisjoint(words)
    return bool(dated) and len(words) <= (
        4 if len(re.findall(r"\d+", text)) > 1 and ("," in text or ":" in text) else 2
    )

"""The lines of plain text, and those of them that are not prose: code, a contents list, the fittings of a mail."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from cnatar.lexicons.tables import structure_words
from cnatar.stages.parse.numbering import read_number

LONGEST_SIGNATURE = 8  # Lines.

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]+")
_QUOTE = re.compile(r"(?:(?:>|&gt;)\s*)+")
_COMPARED = re.compile(r"(?:>|&gt;)\s*[=$£€]?\s*[.\d]")  # ">50%" is a quantity, unless its neighbours are quoted.
_RULE = re.compile(r"([-=_*~#^+•—–─═])(?: *+\1){2,}+|\.{6,}+")
_FENCE = re.compile(r"```+(?=[^`]*$)|~~~+(?=\w*$)")
_CLOSED = re.compile(r"[.!?:…。！？：।؟][\"'”’“»«」』)\]*_\s]*(?:\[[^\[\]]{1,20}\])*$")
_LEADER = re.compile(r"(?:\. ?\. ?\. ?\.|……|····)\s*(?:\d+|[ivx]+)$")
_PAGED = re.compile(r"(?:\s\s|\t|\. ?)\d{1,4}$")
_TABLE_RULE = re.compile(r"\|? *:?-{3,}:? *\|[-:| ]*")
_CODE = re.compile(r"[={}|<>\\#]|^\$ |\w_\w|\w\((?!s\))|\w\[\w*\]|\+-|-\+|(?:^| )--?[a-z]|\w {3,}\S+ {3,}\S|\);$")
_PLAIN_WORD = re.compile(r"[(\"“'‘*]*[^\W_]+(?:[-'’/.][^\W_]+)*[)\"”'’*,.;:!?]*")
_WORDS = re.compile(r"[a-z] [a-z]")
BULLET = re.compile(r"[-*+–—]\s+|[•◦▪‣●■·⁃]\s*|o\s\s+")


@dataclass(slots=True)
class Line:
    text: str
    start: int
    indent: int
    after_blank: bool
    after_page: bool = False
    quoted: bool = False
    closed: bool = False
    """It ends as a sentence does."""
    underline: str = ""
    role: Literal["", "code", "furniture"] = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines_of(text: str) -> list[Line]:
    lines = list(_without_rules(_fenced(list(_split(text)))))
    if ">" in text or "&gt;" in text:
        lines = _unquoted(lines)
    _mark_masthead(lines)
    _mark_contents(lines)
    _mark_mail(lines)
    _mark_code(lines)
    return lines


def is_closed(text: str) -> bool:
    return text.endswith(".") or bool(_CLOSED.search(text[-40:]))


def usual_indent(lines: list[Line]) -> int:
    """That of most of the text."""
    counts: Counter[int] = Counter()
    for line in lines:
        counts[line.indent] += 0 if line.role else len(line.text)
    return max(counts, key=counts.__getitem__, default=0)


def _split(text: str) -> Iterator[Line]:
    end = 0
    for match in _LINE.finditer(text):
        if line := match[0].strip():
            margin = match[0][: match[0].index(line[0])]
            gap = text[end : match.start()]
            blank = max(gap.count("\n"), gap.count("\r")) > 1 or "\u2029" in gap
            start = match.start() + len(margin)
            yield Line(line, start, len(margin.expandtabs(4)), blank, "\f" in gap, closed=is_closed(line))
            end = match.end()


def _fenced(lines: list[Line]) -> Iterator[Line]:
    """Mark what stands between Markdown's fences as code. A fence that is never closed is no fence."""
    fences = [place for place, line in enumerate(lines) if line.text[0] in "`~" and _FENCE.match(line.text)]
    opened, edges = None, set()
    for place in fences:
        line, underlines = lines[place], lines[place].text[0] == "~" and place > 0 and not lines[place].after_blank
        if opened is None:
            opened = None if underlines else place
        elif not line.text.strip(lines[opened].text[0]) and line.text.count("`") >= lines[opened].text.count("`"):
            for inside in lines[opened + 1 : place]:
                inside.role = "code"
            edges |= {opened, place}
            opened = None
    for place, line in enumerate(lines):
        line.after_blank |= place - 1 in edges
        if place not in edges:
            yield line


def _without_rules(lines: Iterator[Line]) -> Iterator[Line]:
    """A rule parts paragraphs as a blank line does, and may underline a heading."""
    above, ruled = None, False
    for line in lines:
        if not line.role and not line.text[0].isalnum() and _RULE.fullmatch(line.text):
            if above and not line.after_blank and " " not in line.text and line.text[0] != ".":
                above.underline = line.text[0]
            above, ruled = None, True
        else:
            line.after_blank |= ruled
            above, ruled = line, False
            yield line


def _unquoted(lines: list[Line]) -> list[Line]:
    marks = [None if line.role else _QUOTE.match(line.text) for line in lines]
    sure = [False, *(mark and not _COMPARED.match(mark.string) for mark in marks), False]
    kept, blank = [], False
    for place, (line, mark) in enumerate(zip(lines, marks, strict=True)):
        if mark and any(sure[place : place + 3]):
            line.text, line.start, line.quoted = line.text[mark.end() :], line.start + mark.end(), True
        line.after_blank |= blank
        if not (blank := not line.text):
            kept.append(line)
    return kept


def _mark_masthead(lines: list[Line]) -> None:
    """The lines that open a report with words at both margins."""
    top = [*lines[:1], *takewhile(lambda line: not line.after_blank, lines[1:32])]
    both, right = sum(" " * 8 in line.text for line in top), sum(line.indent >= 32 for line in top)
    if len(top) < len(lines) and both > 1 and both + right > len(top) / 3:
        for line in top:
            line.role = line.role or "furniture"


def _mark_contents(lines: list[Line]) -> None:
    """Lines with dot leaders, and those under "Contents" up to where the body begins."""
    heading, first = None, ""
    for place, line in enumerate(lines):
        leads = line.text[-1] in "0123456789ivx" and _LEADER.search(line.text[-20:])
        if leads and not line.role:
            line.role = "furniture"
        if heading:
            key = " ".join(re.findall(r"[^\W\d_]+", line.text.lower()))
            entry = leads or _PAGED.search(line.text[-8:])
            after = lines[min(place + 1, len(lines) - 1)]
            if not entry and (key == first or _is_prose(line) or (_is_prose(after) and line.after_blank)):
                heading = None
            else:
                line.role, first = "furniture", first or key
        elif len(line.text) < 24 and line.text.lower().strip("#: ") in structure_words("contents") and not line.role:
            heading, first = (line, "") if line.after_blank or place < 3 else (None, "")


def _is_prose(line: Line) -> bool:
    """Whether a line is too like a sentence to be an entry of the contents."""
    words = line.text.split(maxsplit=20)
    low = sum(word.islower() for word in words)
    return not _PAGED.search(line.text[-8:]) and (
        low >= 8 or (line.text[-1] in ".。" and (low >= 2 or len(words) == 1))
    )


def _mark_mail(lines: list[Line]) -> None:
    """Headers, greetings and signatures."""
    headers = [
        ":" in line.text[:12] and line.text.split(":")[0].lower() in structure_words("headers") for line in lines
    ]
    for place, line in enumerate(lines):
        if line.role:
            continue
        if headers[place] and sum(headers[max(0, place - 2) : place + 3]) > 2:
            line.role = "furniture"
        elif len(line.text) <= 32:
            words = line.text.lower()
            if words.endswith(",") and words.split()[0].rstrip(",") in structure_words("greetings"):
                line.role = "furniture"
            elif place and (words == "--" or words.rstrip(",.!") in structure_words("farewells")):
                _mark_signature(lines, place, headers)


def _mark_signature(lines: list[Line], first: int, headers: list[bool]) -> None:
    """A few short lines that close a message are its signature. After "Thanks," a writer may also go on."""
    dashes, end = lines[first].text == "--", first + 1
    for line in lines[end : end + LONGEST_SIGNATURE]:
        if headers[end] or line.quoted != lines[first].quoted or len(line.text) > 80 or line.text.endswith("wrote:"):
            break
        if not (dashes and not line.after_blank) and (_is_prose(line) or line.text.endswith(("?", "!", ":"))):
            if not lines[first].text.endswith(","):
                return
            break
        end += 1
    if end > first + 1 and (end <= first + LONGEST_SIGNATURE or end == len(lines)):
        for line in lines[first:end]:
            line.role = "furniture"


def _mark_code(lines: list[Line]) -> None:
    """Tables, and indented runs of lines that are not made of words. A doubtful run stays prose, to be ranked."""
    if not any(line.indent > 1 or "|" in line.text for line in lines):
        return
    runs: list[list[Line]] = []
    for line in lines:
        if runs and not line.after_blank:
            runs[-1].append(line)
        else:
            runs.append([line])
    margin = usual_indent(lines)
    prose = None
    for run in runs:
        if any(line.role or line.quoted for line in run):
            continue
        table = len(run) > 2 and _TABLE_RULE.fullmatch(run[1].text) and all("|" in line.text for line in run)
        indent = min(line.indent for line in run)
        inset = prose is not None and indent >= min(prose.indent, margin) + 2
        if table or (prose and (inset or indent > 1) and _is_code(run, inset, prose.text.endswith(":"))):
            for line in run:
                line.role = "code"
        else:
            prose = run[-1]


def _opens_as_prose(line: Line) -> bool:
    return line.text[0].isupper() and _is_prose(line) and all(map(_PLAIN_WORD.fullmatch, line.text.split()[:5]))


def _is_code(run: list[Line], inset: bool, introduced: bool) -> bool:
    number = read_number(run[0].text)
    if BULLET.match(run[0].text) or (number and number.style != "1") or _opens_as_prose(run[0]):
        return False
    pieces = [piece for line in run for piece in line.text.split()]
    plain = sum(bool(_PLAIN_WORD.fullmatch(piece)) for piece in pieces) / len(pieces)
    signs = sum(bool(_CODE.search(line.text)) for line in run) / len(run)
    if any(line.closed and not line.text.isascii() and not _WORDS.search(line.text) for line in run):
        return False  # A script without spaces has no plain words to count.
    if inset and not run[-1].text.endswith((".", ".)")):
        return (signs >= 0.5 and plain < 0.8) or (introduced and signs > 0 and not any(map(_is_prose, run)))
    return signs >= 0.5 and plain < 0.4

"""SRT and WebVTT. Cues run together into paragraphs, since a sentence often spans several.

Only the timing lines are trusted, because real files lack headers and numbers, and have blank lines anywhere.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cnatar.errors import DocumentError
from cnatar.readers import speakers
from cnatar.readers.blocks import counted, ends_sentence
from cnatar.types.document import MAX_CHARACTERS, Block, Document

_PAUSE = 2.0
_CLOCK = r"\d{1,9}(?::\d{1,9}){1,2}(?:[.,:]\d{1,9})?"
_TIMING = re.compile(rf"\s*({_CLOCK})\s*-+ ?>\s*({_CLOCK})")
_OPENING = re.compile(rf"\ufeff?\s*+(WEBVTT\b|(\d+\s+)?{_CLOCK} *--> *{_CLOCK}\s*$)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NOT_SPEECH = re.compile(
    r"<rt>[^<]*(</rt>)?|</?([biusv]|c|ruby|lang|font)(\.[\w.-]+)?>|<(font|lang)\s[^<>]*>|<\d+:[\d:.]+>|\{\\[^{}]*\}"
    r"|(?<![\w\]])\[[^\W\d_](?:[^\W\d]|[ ,'’&-]){2,}\]|^\s*\((?:[^\W\d]+,? ?){1,4}+\)\s*$|[♪♫]",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w+;")
_NEW_SPEAKER = re.compile(r"\s*(>>+|[-–—](?![\d-]))")


@dataclass(slots=True)
class _Line:
    offset: int
    text: str
    """Its words keep their places in the source: what is not speech has become spaces."""
    cue: int
    start: float
    end: float
    speaker: str | None = None
    opens_turn: bool = False


def read(source: str, name: str) -> Document:
    if len(source) > 4 * MAX_CHARACTERS:
        return Document(name, source)  # Refuses it before the slow parse.
    lines, unread = _lines(source)
    if unread and not lines and not source.lstrip().startswith("WEBVTT"):
        raise DocumentError("unreadable", "these are not SRT or WebVTT captions; try --input-format text")
    paragraphs = list(_paragraphs(lines))
    pieces: list[str] = []
    end, speaker = 0, None
    for paragraph in paragraphs:
        gap = "\n\n" * bool(pieces) + f"{paragraph[0].speaker}: " * (paragraph[0].speaker not in (None, speaker))
        for line in paragraph:
            line.offset, line.text = end + len(gap), " ".join(line.text.split())
            pieces.append(gap + line.text)
            end, gap, speaker = line.offset + len(line.text), " ", line.speaker
    return _structured(Document(name, "".join(pieces)), paragraphs, unread)


def in_place(document: Document) -> Document:
    """Captions given as plain text, read so that offsets still count in that text. Other documents stay as they are."""
    if document.blocks is not None or document.sentences is not None or not _OPENING.match(document.text):
        return document
    lines, unread = _lines(document.text)
    if not lines:
        return document
    paragraphs = list(_paragraphs(lines))
    pieces, end = [], 0
    for paragraph in paragraphs:
        for line in paragraph:
            pieces += [" " * (line.offset - end), line.text]
            end = line.offset + len(line.text)
    return _structured(replace(document, text="".join(pieces).ljust(len(document.text))), paragraphs, unread)


def _structured(document: Document, paragraphs: list[list[_Line]], unread: int) -> Document:
    blocks = [Block(p[0].offset, p[-1].offset + len(p[-1].text), speaker=p[0].speaker) for p in paragraphs]
    offsets = {line.cue: (line.offset, line.start) for paragraph in paragraphs[::-1] for line in paragraph[::-1]}
    notes = (*document.notes, *counted("lines left out before the first cue", unread))
    return replace(document, blocks=tuple(blocks), times=tuple(sorted(offsets.values())), notes=notes)


def _lines(source: str) -> tuple[list[_Line], int]:
    """Every cue's lines, and a count of the lines that come before any cue and are no header."""
    raw = [(line.start(), line[1]) for line in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", source)]
    timings = [_TIMING.match(text) for _, text in raw]
    lines: list[_Line] = []
    cue, start, end, unread, fresh, aside = 0, 0.0, 0.0, 0, True, False
    for place, (offset, text) in enumerate(raw):
        awaited = cue > 0 and (not lines or lines[-1].cue != cue)
        if timing := timings[place]:
            cue, start, end, fresh, aside = cue + 1, _seconds(timing[1]), _seconds(timing[2]), False, False
        elif not text.strip():
            fresh, aside = True, False
        else:
            aside = aside or bool(fresh and re.match(r"\W*WEBVTT\b|NOTE(\s|$)|(STYLE|REGION)\s*$", text))
            # The line above a timing names the cue, unless it is all that the cue before has to say.
            could_name = (
                fresh and (not awaited or re.search(r"^\s*\S*\d\S*\s*$", text))
            ) or text.strip() == f"{cue + 1}"
            is_name = could_name and any(timings[place + 1 : place + 2 + (text.strip() == f"{cue + 1}" and fresh)])
            if not aside and not is_name:
                unread += not cue
                lines += _voices(_Line(offset, text, cue, start, end)) if cue else ()
            fresh = False
    return lines, unread


def _seconds(clock: str) -> float:
    *whole, last = re.sub(r",|:(?=\d{3}$)", ".", clock).split(":")
    return round(float(last) + sum(int(part) * 60**power for power, part in enumerate(reversed(whole), 1)), 3)


def _voices(line: _Line) -> Iterator[_Line]:
    """A line for each of its voice tags."""
    start, speaker = 0, None
    for tag in [*_VOICE.finditer(line.text), None]:
        text = line.text[start : tag.start() if tag else None]
        if speaker or text.strip():
            yield replace(line, offset=line.offset + start, text=_speech(text), speaker=speaker)
        if tag:
            start, speaker = tag.end(), " ".join(html.unescape(tag[1]).split())


def _speech(text: str) -> str:
    def word(found: re.Match[str]) -> str:
        spelled = _ENTITY.sub(lambda entity: html.unescape(entity[0]), found[0].replace("\0", ""))
        return spelled.rjust(len(found[0])) if found[0].startswith("\0") else spelled.ljust(len(found[0]))

    marked = _NOT_SPEECH.sub(lambda found: "\0" * len(found[0]), text)
    return re.sub(r"\S+", word, marked) if "\0" in marked or "&" in marked else marked


def _paragraphs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """A new one begins with a new speaker, or after a pause that follows a full stop."""
    lines = _without_repeats([line for line in lines if line.speaker or line.text.strip()])
    _find_speakers(lines)
    paragraph: list[_Line] = []
    speaker, opens = None, False
    for line in lines:
        opens = opens or line.opens_turn or line.speaker not in (None, speaker)
        speaker = line.speaker = line.speaker or (None if line.opens_turn else speaker)
        line.offset += len(line.text) - len(line.text.lstrip())
        line.text = line.text.strip()
        if line.text:
            last = paragraph[-1] if paragraph else None
            if last and (opens or (line.start - last.end >= _PAUSE and ends_sentence(last.text))):
                yield paragraph
                paragraph = []
            paragraph.append(line)
            opens = False
    if paragraph:
        yield paragraph


def _without_repeats(lines: list[_Line]) -> list[_Line]:
    """Automatic captions roll: each cue opens with the line that closed the one before. People repeat too."""
    repeats = {
        place
        for place, (last, line) in enumerate(zip(lines, lines[1:], strict=False), 1)  # noqa: RUF007
        if line.cue != last.cue and line.start - last.end < 0.05 and line.text.split() == last.text.split()
    }
    rolled = sum(lines[place + 1].cue == lines[place].cue for place in repeats if place + 1 < len(lines))
    if not lines or rolled < lines[-1].cue / 4:
        return lines
    return [line for place, line in enumerate(lines) if place not in repeats]


def _find_speakers(lines: list[_Line]) -> None:
    """Take dashes and "Name:" out of the lines, where no voice tag says who speaks."""
    voiced = {line.cue for line in lines if line.speaker}
    lines = [line for line in lines if line.cue not in voiced]
    for line in lines:
        if dash := _NEW_SPEAKER.match(line.text):
            line.text, line.opens_turn = line.text[dash.end() :].rjust(len(line.text)), True
    # A meeting's software names the speaker once a cue, however many lines it has.
    firsts = [line for place, line in enumerate(lines) if not place or lines[place - 1].cue != line.cue]
    turns = {
        line.offset: turn
        for group in (lines, firsts)
        for line, turn in zip(group, speakers.turns([line.text for line in group], spoken=True), strict=True)
        if turn
    }
    for line in lines:
        if turn := turns.get(line.offset):
            line.text, line.speaker = line.text[turn.start :].rjust(len(line.text)), turn.speaker
    # Where every cue is labelled, one without a name is someone unknown, and not the last speaker going on.
    if sum(line.speaker is not None for line in firsts) >= 0.9 * len(firsts):
        for line in firsts:
            line.opens_turn |= line.speaker is None

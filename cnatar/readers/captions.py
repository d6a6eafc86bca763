"""SRT and WebVTT. Cues run together into paragraphs, since a sentence often spans several."""

import html
import io
import re
from collections.abc import Iterator

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from cnatar.errors import DocumentError
from cnatar.readers.blocks import Marked, lay_out
from cnatar.readers.text import decode
from cnatar.types.document import MAX_CHARACTERS, Document

_PAUSE = 2.0
_NOT_SPEECH = re.compile(r"\{\\[^{}]*\}|\[[^\[\]]*\]|^\s*\([^()]*\)\s*$|[♪♫]")
_NEW_SPEAKER = re.compile(r"^(>>+|[-–—](?!\d))\s*")
_ENDED = re.compile(r"[.?!。][\"”’')]*$")


def read(data: bytes, name: str) -> Document:
    source = "\n".join(map(str.strip, decode(data).splitlines())).lstrip()
    if not source or len(source) > 4 * MAX_CHARACTERS:
        return Document(name, source)  # Empty, or refused before the slow parse.
    try:
        cues = webvtt.from_buffer(io.StringIO(source), format="vtt" if source.startswith("WEBVTT") else "srt").captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise DocumentError("unreadable", "these are not SRT or WebVTT captions; try --input-format text") from error
    text, blocks, times = lay_out(_paragraphs(cues))
    lost = len(re.findall(r"\d *--> *\d", source)) - len(cues)
    return Document(name, text, blocks, times=times, notes=(f"cues that could not be read: {lost}",) * (lost > 0))


def _paragraphs(cues: list[webvtt.Caption]) -> Iterator[Marked]:
    """A new one begins with a new speaker, or after a pause that follows a full stop."""
    runs: list[tuple[str, float]] = []
    last_line, last_end, voice = "", 0.0, None
    for cue in cues:
        start = cue.start_time.in_milliseconds() / 1000
        lines = [" ".join(_NOT_SPEECH.sub(" ", html.unescape(line)).split()) for line in cue.text.splitlines()]
        lines = list(filter(None, lines))
        # Automatic captions roll: each cue opens with the line that closed the one before.
        if lines[:1] == [last_line] and start - last_end < 0.05:
            del lines[0]
        fresh = cue.voice not in (None, voice) or (start - last_end >= _PAUSE and bool(_ENDED.search(last_line)))
        for last_line in lines:
            if runs and (fresh or _NEW_SPEAKER.match(last_line)):
                yield "prose", runs
                runs = []
            if spoken := _NEW_SPEAKER.sub("", last_line):
                if runs:
                    runs.append((" ", runs[-1][1]))
                runs.append((spoken, start))
            fresh = False
        last_end, voice = cue.end_time.in_milliseconds() / 1000, cue.voice or voice
    yield "prose", runs

"""Who speaks in a transcript. One line cannot tell "Ann: …" from "Tip: …", so the lines are judged together."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeGuard

from cnatar.lexicons.tables import structure_words

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?[\])]?"
_LABEL = re.compile(
    rf"\s*+(?:{_TIME}[ \t]++(?:[-–] )?)?(?:\*\*|\[)?(?P<name>[^\W_][^:：\n]{{0,99}}?)\]?"
    # A colon follows the name, or else a time that ends the line.
    rf"(?:(?:[ \t]++{_TIME})?(?:\*\*)?\s?(?::(?:\*\*)?(?:\s++|$)|：\s*+)|[ \t]++{_TIME}\s*+$)"
)
_STAMP = re.compile(rf"\s*+(?=[\[(]){_TIME}(?<=[\])])\s*+")
_EXAMINATION = re.compile(r"(?P<name>[QA])\.\s++")  # A court reporter's question and answer.
_ASIDE = re.compile(r"\s*(?:\(.*\)|\|.*|\[.*)")
_NAME = re.compile(r"[\w.'’&@#/ ,-]+")
_PARTICLE = re.compile(r"(?:van|von|de[lnr]?|d[aiu]|dos|l[ae]|bin|al|el|of|the|and)$|d['’]|al-")
_WORD = re.compile(r"[^\W\d_]+")


class Turn(NamedTuple):
    speaker: str
    start: int
    """Where in the line the words begin. It is the line's length if the name stands alone."""


def turns(lines: Sequence[str], *, spoken: bool = False) -> list[Turn | None]:
    """The turn that each line opens, if any. `spoken` says that the lines are known to be speech, as captions are."""
    labels = [_LABEL.match(line) if ":" in line[:130] or "：" in line[:130] else None for line in lines]
    if sum(line.startswith("Q. ") for line in lines) > 1:
        labels = [_EXAMINATION.match(line) or label for line, label in zip(lines, labels, strict=True)]
    found = [Turn(" ".join(label["name"].split()), label.end()) if label else None for label in labels]
    counts = Counter(turn.speaker for turn in found if turn)
    names = {name for name, count in counts.items() if _is_name(name, recurs=count > 1)}
    # A name that stands alone has its words on the next line.
    said = [
        line[turn.start :] or after if turn else ""
        for turn, line, after in zip(found, lines, [*lines[1:], ""], strict=False)
    ]
    named = [(turn.speaker, words) for turn, words in zip(found, said, strict=True) if _by(turn, names)]
    alone = sum(turn.start == len(line) for turn, line in zip(found, lines, strict=True) if _by(turn, names))
    if not named or not (_is_speech(named) if spoken else _is_dialogue(named, alone, len(lines))):
        names = set()
    elif counts.total() >= 0.9 * len(lines):  # A meeting's software labels every line, with whatever people typed.
        names |= {name for name in counts if spoken or not _is_label(name)}
    return list(_past_times(lines, [turn if _by(turn, names) else None for turn in found]))


def _past_times(lines: Sequence[str], found: list[Turn | None]) -> Iterator[Turn | None]:
    """A time in brackets may follow the name, or stand for it where the same person goes on."""
    speaker = None
    for line, turn in zip(lines, found, strict=True):
        speaker = turn.speaker if turn else speaker
        stamp = _STAMP.match(line, turn.start if turn else 0)
        yield Turn(speaker, stamp.end()) if speaker and stamp else turn


def _by(turn: Turn | None, names: set[str]) -> TypeGuard[Turn]:
    return turn is not None and turn.speaker in names


def _is_label(name: str) -> bool:
    words = _WORD.findall(name.lower())
    return not words or not structure_words("labels").isdisjoint((name.lower(), words[-1], " ".join(words)))


def _is_name(label: str, *, recurs: bool) -> bool:
    name = _ASIDE.sub("", label)
    words = name.split()
    if not _NAME.fullmatch(name) or len(words) > 6 or len(words[0]) > 30:
        return False
    # Day and Case are surnames too, so a label of several words may be a name if it keeps coming back.
    if _is_label(name) and not (recurs and len(_WORD.findall(name)) > 1 and name.istitle()):
        return False
    capitals = not any(word[0].islower() and not _PARTICLE.match(word) for word in words)
    return capitals or (recurs and len(words) <= 2)


def _is_talk(said: str) -> bool:
    return said.endswith(("?", "？")) or not structure_words("talk").isdisjoint(_WORD.findall(said.lower()))


def _is_speech(named: list[tuple[str, str]]) -> bool:
    names = [name for name, _ in named]
    return len(set(names)) < len(names) or all(name.isupper() or " " in name for name in names)


def _is_dialogue(named: list[tuple[str, str]], alone: int, lines: int) -> bool:
    """People take turns and come back. A glossary's terms never do, and a form's fields do in a fixed order."""
    order = [name for name, _ in groupby(name for name, _ in named)]
    counts = Counter(order)
    if len(named) >= 0.9 * lines and len(order) < len(named):  # Someone goes on, and is named again.
        return True
    if all(name.lower().rstrip("0123456789 _") in structure_words("speakers") for name in counts):
        return True
    if len(counts) < 2:
        return False
    talk = statistics.mean(_is_talk(said[:300]) for _, said in named[:200])
    talking = talk >= 0.3
    if sum(count for count in counts.values() if count > 1) < len(order) / 2:
        full_names = all(" " in name or name.isupper() for name in counts)
        return len(named) >= 0.6 * lines and talk >= (0.3 if full_names else 0.6)
    if alone > len(named) / 2 or len(named) < 0.2 * lines:  # "Fixes:" over a list, or a label here and there.
        return talking
    in_rotation = order[len(counts) :] == order[: -len(counts)]
    remarks = sum(len(said) > 40 or not said[-1:].isalnum() for _, said in named) >= len(named) / 2
    return talking or not in_rotation or (len(counts) == 2 and remarks)

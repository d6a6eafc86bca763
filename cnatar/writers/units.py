"""A ranking's units, which are its sentences, code blocks and table rows, and where each one is."""

from typing import TYPE_CHECKING, TypeAlias

from cnatar.types.ranking import RankedSentence, Ranking

if TYPE_CHECKING:
    from cnatar.types.analysis import Sentence

Unit: TypeAlias = "RankedSentence | Sentence"


def key(unit: Unit) -> tuple[int, int]:
    """The same in every ranking of a document, and rising along it."""
    return unit.document, unit.start


def in_order(ranking: Ranking) -> list[Unit]:
    units: list[Unit] = [*ranking, *ranking.unranked]
    return sorted(units, key=key)


def is_title(unit: Unit, ranking: Ranking) -> bool:
    title = ranking.documents[unit.document].title
    return unit.kind == "heading" and not unit.section and unit.text in (title or "")


def speaker(unit: Unit) -> str:
    """Who said it, unless its text says so already, as a caller's own sentence may."""
    return unit.speaker if unit.speaker and not unit.text.startswith(f"{unit.speaker}:") else ""


def place(unit: Unit) -> str:
    """Its page or its time, such as "p. 7" or "1:15:07"."""
    if not isinstance(unit, RankedSentence):
        return ""
    page = "" if unit.page is None else f"p. {unit.page}"
    return page if unit.time is None else f"{page} {_clock(unit.time)}".lstrip()


def _clock(time: float) -> str:
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"

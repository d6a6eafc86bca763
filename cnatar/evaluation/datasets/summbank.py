"""SummBank, in MEAD's XML: sentences in `.docsent` files, and each judge's utilities in `.sentjudge` files."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from cnatar.errors import DocumentError
from cnatar.evaluation.datasets.archives import walk
from cnatar.evaluation.examples import PERCENTAGES, Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.types.document import Document
from cnatar.types.ranking import count_for

# Each judge's utility, as written, for each SNO. A judge is (QID, N), since a document can be in several clusters.
_Judgements = dict[tuple[str, str], dict[str, str]]


@dataclass(frozen=True)
class _Article:
    document: Document
    numbers: list[str]
    """Each sentence's SNO."""
    headline: set[str]


def read(root: Path) -> Iterator[Example | Skipped]:
    articles: dict[str, _Article] = {}
    judged: dict[str, _Judgements] = defaultdict(lambda: defaultdict(dict))
    chinese = set()
    for file in walk(root):
        if not file.name.endswith((".docsent", ".sentjudge")) or file.name.endswith((".c.docsent", ".c.sentjudge")):
            continue
        try:
            xml = file.xml()
            if file.name.endswith(".sentjudge"):
                for id, judge, number, utility in list(_judgements(xml)):
                    judged[id][judge][number] = utility
            elif xml.get("LANG", "").upper() == "CHIN":
                chinese.add(_attribute(xml, "DID"))
            else:
                articles.setdefault(_attribute(xml, "DID"), _article(xml))
        except DocumentError as error:
            yield Skipped(str(file.path), error.message)
    for id in sorted(judged.keys() - articles.keys() - chinese):
        if not id.endswith(".c"):
            yield Skipped(id, "it is judged, but has no readable .docsent file")
    for id, article in sorted(articles.items()):
        try:
            yield Example(article.document, judges=_utilities(article, judged[id]))
        except DocumentError as error:
            yield Skipped(id, error.message)


def read_four(root: Path) -> Iterator[Example | Skipped]:
    """SummBank-4."""
    for item in read(root):
        if isinstance(item, Skipped) or any(count_for(percent, len(item.judges[0])) == 4 for percent in PERCENTAGES):
            yield item


def _article(xml: Element) -> _Article:
    text, spans, numbers, paragraph = "", [], [], None
    for sentence in xml.iterfind(".//TEXT//S"):
        if text:
            text += " " if sentence.get("PAR") == paragraph else "\n\n"
        words, paragraph = " ".join("".join(sentence.itertext()).split()), sentence.get("PAR")
        spans.append((len(text), len(text) + len(words)))
        numbers.append(_attribute(sentence, "SNO"))
        text += words
    if len(set(numbers)) < len(numbers):
        raise DocumentError("unreadable", "two sentences have the same SNO")
    headline = {_attribute(sentence, "SNO") for sentence in xml.iterfind(".//HEADLINE//S")}
    return _Article(Document(_attribute(xml, "DID"), text, sentences=tuple(spans)), numbers, headline)


def _judgements(xml: Element) -> Iterator[tuple[str, tuple[str, str], str, str]]:
    for sentence in xml.iter("S"):
        for judge in sentence.iter("JUDGE"):
            who = xml.get("QID", ""), _attribute(judge, "N")
            yield _attribute(sentence, "DID"), who, _attribute(sentence, "SNO"), judge.get("UTIL", "")


def _utilities(article: _Article, judgements: _Judgements) -> tuple[tuple[float, ...], ...]:
    if not judgements:
        raise DocumentError("unreadable", "it has no reference: no .sentjudge file judges it")
    for (_, judge), utilities in judgements.items():
        if strays := utilities.keys() - {*article.numbers, *article.headline}:
            raise DocumentError("unreadable", f"{judge} judges sentence {min(strays)}, which the document lacks")
    return tuple(
        tuple(_utility(utilities.get(number), judge, number) for number in article.numbers)
        for (_, judge), utilities in judgements.items()
    )


def _utility(written: str | None, judge: str, number: str) -> float:
    try:
        if 0 <= (utility := float(written or "")) < math.inf:
            return utility
    except ValueError:
        pass
    what = "no utility" if written is None else f"the utility {written!r}, which is no number from 0 up"
    raise DocumentError("unreadable", f"{judge} gives sentence {number} {what}")


def _attribute(element: Element, name: str) -> str:
    if not (value := element.get(name, "").strip()):
        raise DocumentError("unreadable", f"malformed XML: a <{element.tag}> has no {name}")
    return value

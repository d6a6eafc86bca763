"""Self-contained pages: a document to read one layer at a time, and an index of such pages."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any
from urllib.parse import quote

import jinja2

from cnatar.types.ranking import RankedSentence, Ranking, count_for

_FIRST_LAYER_PERCENT, _FIRST_LAYER_LEAST, _FIRST_LAYER_MOST = 20, 3, 25
_TOPIC_WORDS = 3


@dataclass(frozen=True)
class Entry:
    """A line of the index."""

    id: str
    path: str | None = None
    """Its page, relative to the index, with forward slashes and not URL-quoted. None for a failed document."""
    lead: str = ""
    """Its top sentence."""
    sentence_count: int | None = None
    error: str | None = None

    @property
    def href(self) -> str:
        return "./" + quote(self.path or "", errors="surrogateescape")


def page(ranking: Ranking, shown: Ranking | None = None, *, home: str | None = None) -> str:
    """The page of a full ranking. `shown` is the cut that is open at first; `home` links to an index or a server."""
    if not shown:
        count = count_for(_FIRST_LAYER_PERCENT, len(ranking))
        shown = ranking.top(min(max(count, _FIRST_LAYER_LEAST), _FIRST_LAYER_MOST))
    sentences = sorted(ranking, key=attrgetter("index"))
    paragraphs = [list(run) for _, run in groupby(sentences, attrgetter("document", "paragraph"))]
    merged = len(ranking.documents) > 1
    titled = not merged and len(paragraphs) > 1 and paragraphs[0][0].kind == "heading"
    return render(
        "page.html",
        script="page.js",
        ranking=ranking,
        merged=merged,
        title=" ".join(sentence.text for sentence in paragraphs[0]) if titled else None,
        paragraphs=paragraphs,
        shown={sentence.index for sentence in shown},
        words=sum(len(sentence.text.split()) for sentence in sentences),
        topics=_topics(sentences),
        home=home,
        marker=_marker,
    )


def index(entries: Iterable[Entry]) -> str:
    """A page that links to each document's page, and names those that failed."""
    return render("index.html", entries=list(entries))


def render(template: str, *, script: str | None = None, **values: Any) -> str:
    """Fill a template. The page's policy lets it run `script`, and lets it run or fetch nothing else."""
    code = _source(script) if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    text = _templates().get_template(template).render(values, script=code, script_hash=digest, source=_source)
    return text.encode(errors="replace").decode()  # A file's name may hold bytes that are no characters.


def _marker(ranking: Ranking, item: RankedSentence) -> str:
    """A list item's number, which is no part of its sentence, or else a bullet."""
    before = ranking.documents[item.document].text[max(item.start - 12, 0) : item.start]
    return number[1] if (number := re.search(r"(?:^|\n)[ \t]*(\(?\w{1,4}[.)])[ \t]+\Z", before)) else "•"


def _topics(sentences: Sequence[RankedSentence]) -> dict[int, list[str]]:
    """Each topic, best first, with the heavy words that most set it apart."""
    weights: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for sentence in sorted(sentences, key=attrgetter("rank")):
        words = weights[sentence.topic]
        for place, word in enumerate(sentence.keywords):
            if len(word.encode()) > 1 and any(map(str.isalpha, word)):
                words[word] += sentence.score / (place + 2)
    spread = Counter(word for words in weights.values() for word in words)
    return {
        topic: sorted(words, key=lambda word: -words[word] / spread[word])[:_TOPIC_WORDS]
        for topic, words in weights.items()
    }


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("cnatar.writers"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )


@cache
def _source(name: str) -> str:
    return jinja2.PackageLoader("cnatar.writers").get_source(_templates(), name)[0].replace("\r\n", "\n")

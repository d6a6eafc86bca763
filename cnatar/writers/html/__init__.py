"""Self-contained pages: a document to read one layer at a time, a summary alone, and an index of such pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from cnatar.types.document import Failure
from cnatar.types.ranking import Ranking
from cnatar.types.words import count_words
from cnatar.writers.digest import GAP, Part
from cnatar.writers.html.layout import lay_out
from cnatar.writers.html.templating import render
from cnatar.writers.html.views import View, script_data
from cnatar.writers.units import place, speaker

__all__ = ["Entry", "index", "page", "page_values", "render", "summary"]

_FILES = ("model", "folds", "labels", "place", "history", "why", "tour", "map", "outline", "export", "controls")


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
    """The page of a full ranking. `shown` is the cut that is open at first; `home` links to an index."""
    return render("page.html", **page_values([(ranking, shown)], home=home))


def page_values(views: Sequence[View], *, home: str | None = None, failed: Sequence[Failure] = ()) -> dict[str, Any]:
    """What fills page.html, or a template that extends it. There is a view for each question of the document."""
    ranking = views[0][0]
    layout = lay_out(ranking)
    data = script_data(layout, views)
    return {
        **_header(ranking, home, failed),
        "script": [f"page/{name}.js" for name in _FILES],
        "layout": layout,
        "data": data,
        "first_layer": set(data["views"][0]["order"][: data["views"][0]["first"]]),
        "words": sum(count_words(sentence.text) for sentence in ranking),
    }


def summary(
    digests: Sequence[tuple[Ranking, Sequence[Part]]], *, home: str | None = None, failed: Sequence[Failure] = ()
) -> str:
    """A page that holds only what it shows. There is a cut and its digest for each question of the document."""
    return render("summary.html", **_header(digests[0][0], home, failed), digests=digests, gap=GAP)


def index(entries: Iterable[Entry]) -> str:
    """A page that links to each document's page, and names those that failed."""
    return render("index.html", entries=list(entries))


def _header(ranking: Ranking, home: str | None, failed: Sequence[Failure]) -> dict[str, Any]:
    merged, id = len(ranking.documents) > 1, ranking.documents[0].id
    name = f"{len(ranking.documents):,} documents" if merged else "Text" if id == "-" else id
    title = ranking.title or PurePath(name).name or name
    return {
        "ranking": ranking,
        "merged": merged,
        "name": name,
        "title": title,
        "home": home,
        "failed": failed,
        "place": place,
        "speaker": speaker,
    }

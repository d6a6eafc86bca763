"""A line for each sentence. In a merged ranking, the id on a line is that of the sentence's source."""

from cnatar.types.ranking import Ranking
from cnatar.writers.escapes import cell, visible, visible_lines

_COLUMNS = ("id", "rank", "index", "score", "topic", "start", "end", "text")


def text(ranking: Ranking, *, with_id: bool = False, question: str | None = None) -> str:
    """A code block keeps its lines. A question heads its sentences as `head` names a file."""
    rows = [(ranking.id, f"==> {visible(question)} <==")] if question and ranking else []
    for sentence, entry in zip(ranking, ranking.lines(), strict=True):
        own = visible_lines(entry).split("\n") if sentence.kind == "code" else [visible(entry)]
        rows += [(sentence.source or ranking.id, line) for line in own]
    return "".join((visible(id) + "\t") * with_id + line + "\n" for id, line in rows)


def tsv_header(with_query: bool) -> str:
    return "\t".join([*_COLUMNS, *["query"] * with_query]) + "\n"


def tsv(ranking: Ranking, *, with_query: bool) -> str:
    rows = (
        (cell(s.source or ranking.id), s.rank, s.index, s.score, s.topic, s.start, s.end, cell(s.text)) for s in ranking
    )
    return "".join("\t".join([*map(str, row), *[cell(ranking.query or "")] * with_query]) + "\n" for row in rows)

"""A line for each sentence. In a merged ranking, the id on a line is that of the sentence's source."""

from cnatar.types.ranking import Ranking
from cnatar.writers.escapes import cell, visible

TSV_HEADER = "id\trank\tindex\tscore\ttopic\tstart\tend\ttext\n"


def text(ranking: Ranking, *, with_id: bool) -> str:
    return "".join(
        (visible(sentence.source or ranking.id) + "\t") * with_id + visible(sentence.text) + "\n"
        for sentence in ranking
    )


def tsv(ranking: Ranking) -> str:
    rows = (
        (cell(s.source or ranking.id), s.rank, s.index, s.score, s.topic, s.start, s.end, cell(s.text)) for s in ranking
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)

"""`nlp.add_pipe("cnatar")`. spaCy imports this module in every program, so it imports the rest only when used."""

import functools
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from cnatar.errors import UsageError

KEY = "cnatar"


class RankingComponent:
    """Ranks the caller's own sentences from the caller's own parse.

    `doc.spans["cnatar"]` holds them best first. Their ranks, scores and topics are kept in that group's `attrs`,
    which travel with the Doc between processes and into a DocBin.
    """

    def __init__(self, nlp: Language, preset: str, options: dict[str, Any]) -> None:
        from cnatar.pipeline import Ranker

        self._nlp = nlp
        self._ranker = Ranker.load(preset, **{"language": nlp.lang} | options)

    def __call__(self, doc: Doc) -> Doc:
        from cnatar.stages.parse.from_doc import from_doc

        if len(doc) and not doc.has_annotation("DEP"):
            raise UsageError("the cnatar component needs a dependency parse; add it after the parser")
        analysis, spans = from_doc(doc, self._nlp, self._ranker.settings)
        ranking = self._ranker.finish(self._ranker.embed(analysis))
        doc.spans[KEY] = [spans[sentence.index] for sentence in ranking]
        doc.spans[KEY].attrs.update(
            {f"{spans[s.index].start}:{spans[s.index].end}": [s.rank, s.score, s.topic] for s in ranking}
        )
        return doc


@Language.factory(KEY, default_config={"preset": "standard", "options": {}}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, preset: str, options: dict[str, Any]) -> RankingComponent:
    return RankingComponent(nlp, preset, options)


def _figure(span: Span, place: int) -> float | None:
    figures = span.doc.spans[KEY].attrs.get(f"{span.start}:{span.end}") if KEY in span.doc.spans else None
    return figures[place] if figures else None


for _place, _name in enumerate(("cnatar_rank", "cnatar_score", "cnatar_topic")):
    Span.set_extension(_name, getter=functools.partial(_figure, place=_place), force=True)

"""Reviews to a summary: find the points that reviewers make, count them, choose among them, and set them out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from cnatar import languages
from cnatar.errors import DocumentError, UsageError
from cnatar.opinions.reading import Item
from cnatar.opinions.selection import choice, extractor
from cnatar.opinions.selection.choice import Limit
from cnatar.opinions.selection.consensus import COMMON, Consensus
from cnatar.opinions.selection.meanings import Meanings
from cnatar.opinions.selection.points import FEW_REVIEWS, Tally
from cnatar.opinions.selection.retractions import Retractions
from cnatar.opinions.selection.statements import statements, whole_sentences
from cnatar.opinions.summary import Sentence, Summary, mean_stars
from cnatar.opinions.text import Passage, passages, tidy
from cnatar.settings import Runtime
from cnatar.types.document import MAX_CHARACTERS, Failure

if TYPE_CHECKING:
    from cnatar.opinions.recursum.model_file import ModelFile
    from cnatar.opinions.recursum.topics import Topics

SHIPPED = Path(str(files("cnatar.models") / "opinions.safetensors"))

Method = Literal["consensus", "quoted", "verbatim", "paper"]


class Summarizer:
    """`consensus`, or `quoted`, counts the reviewers' points. `verbatim` quotes whole sentences, with no model.

    `paper` decodes from RecurSum, and checks nothing; `nucleus=False` is its ablation.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        method: Method = "consensus",
        nucleus: bool = True,
        seed: int = 0,
        runtime: Runtime | None = None,
    ) -> None:
        if method not in get_args(Method):
            raise UsageError(f"the method is {method!r}; choose from {', '.join(get_args(Method))}")
        if not nucleus and method != "paper":
            raise UsageError("--no-nucleus is an ablation of the paper's method; add --method paper")
        self._model, self.method, self.nucleus, self.seed = Path(model or SHIPPED), method, nucleus, seed
        self.runtime = runtime or Runtime()
        self._common = self.model_file.common if method == "paper" or self._model != SHIPPED else COMMON

    @classmethod
    def load(cls, model: str | Path | None = None, **options: Any) -> "Summarizer":
        """With a model that `cnatar opinions train` wrote, or the one that comes with cnatar."""
        return cls(model, **options)

    @cached_property
    def model_file(self) -> "ModelFile":
        from cnatar.opinions.recursum.model_file import ModelFile  # It brings in torch, which counting does not need.

        return ModelFile.read(self._model)

    def topics(self, sentences: Sequence[str]) -> "Topics":
        from cnatar.opinions.recursum.topics import Topics

        return Topics(self.model_file, sentences, self.seed)

    def summarize(
        self,
        reviews: Sequence[str],
        id: str = "",
        *,
        ratings: Sequence[float | None] = (),
        sentences: int | None = None,
        words: int | None = None,
        query: str | None = None,
    ) -> Summary:
        """At most so many `sentences` and `words`, on the aspect that `query` names. `ratings` has one a review."""
        if isinstance(reviews, str):
            raise TypeError("give a list of reviews, not one string")
        if len(ratings) not in (0, len(reviews)):
            raise UsageError(
                f"there are {len(ratings)} ratings for {len(reviews)} reviews; give None for a missing one"
            )
        return self._summary(Item.of(id, reviews, ratings), Limit(sentences, words), query)

    def summarize_many(
        self, items: Iterable[Item], *, sentences: int | None = None, words: int | None = None, query: str | None = None
    ) -> Iterator[Summary | Failure]:
        """One result an item, lazily and in order."""
        for item in items:
            try:
                yield self._summary(item, Limit(sentences, words), query)
            except DocumentError as error:
                yield Failure.of(item.id, error)

    def _summary(self, item: Item, limit: Limit, query: str | None) -> Summary:
        counts = self.method in ("consensus", "quoted")
        if query is not None and not (counts and any(map(str.isalnum, query))):
            raise UsageError("a query needs words, and the default method; give one such as --query battery")
        if (size := sum(map(len, item.reviews))) > MAX_CHARACTERS:
            raise DocumentError("too-large", f"{size:,} characters is over an item's limit of {MAX_CHARACTERS:,}")
        if not (every := passages(item.reviews)):
            raise DocumentError("empty", "no review has any words")
        consensus = Consensus(every, self._common)
        english = languages.detect(" ".join(passage.text for passage in every)) == "en"
        if query and not english:
            raise DocumentError("unsupported-language", "a query needs reviews in English")
        if self.method == "paper":
            found = self._as_published(item, consensus.representative(every), limit)
        else:
            found = self._points(item, every, consensus, limit, query) if counts and english else []
            # Reviews may hold only questions or hopes, which make no point.
            found = found or ([] if query else _quotations(every, consensus, limit))
        if not found and not query:
            raise DocumentError("empty", f"no sentence that can stand alone fits in {limit.words} words")
        return Summary(item, tuple(found), query)

    def _points(
        self, item: Item, every: list[Passage], consensus: Consensus, limit: Limit, query: str | None
    ) -> list[Sentence]:
        meanings = Meanings(item.reviews, self.runtime)
        said = statements(every)
        retractions = Retractions(said, meanings)
        tally = Tally(meanings.about(query, said) if query else said, meanings, retractions, consensus)
        any_remark = bool(query) or item.count <= FEW_REVIEWS
        points = tally.points(limit.most_points, any_remark=any_remark)
        chosen = choice.choose(points, item.count, consensus, limit, any_remark=any_remark)
        found = []
        for topic, (label, point) in enumerate(choice.outline(chosen, meanings)):
            stars = mean_stars(item, (passage.review for passage in point.evidence))
            found.append(Sentence(point.text, topic, label, True, point.evidence, point.sentiment, stars))
        return found

    def _as_published(self, item: Item, read: list[Passage], limit: Limit) -> list[Sentence]:
        decoded = self.topics([passage.text for passage in read]).sentences(nucleus=self.nucleus)
        topics = limit.kept(extractor.by_rouge1(decoded, item.reviews), decoded)
        return [Sentence(decoded[topic], topic, self.model_file.model.tree.label(topic), False, ()) for topic in topics]


def _quotations(every: list[Passage], consensus: Consensus, limit: Limit) -> list[Sentence]:
    """Whole sentences, in the words that most reviews have. The others stand under the first."""
    read = consensus.representative(whole_sentences(every))
    texts = [tidy(passage.text) for passage in read]
    chosen = limit.kept(consensus.order(texts, to_the_end=limit.is_given), texts)
    return [
        Sentence(texts[number], topic, f"1.{topic}" if topic else "1", True, (read[number],))
        for topic, number in enumerate(chosen)
    ]

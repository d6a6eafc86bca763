"""Reviews to a summary: gather candidate sentences, choose among them, and set the chosen out by topic."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

from cnatar import languages
from cnatar.errors import DocumentError, UsageError
from cnatar.opinions.reading import Item
from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.recursum.settings import Method
from cnatar.opinions.recursum.topics import Topics
from cnatar.opinions.selection import extractor
from cnatar.opinions.selection.candidates import choose, excerpts, in_order, quotations, representative, rewordings
from cnatar.opinions.selection.consensus import Consensus
from cnatar.opinions.selection.support import load_judge
from cnatar.opinions.summary import Sentence, Summary
from cnatar.opinions.text import Passage, passages
from cnatar.settings import Runtime
from cnatar.types.document import MAX_CHARACTERS, Failure

SHIPPED = Path(str(files("cnatar.models") / "opinions.safetensors"))


class Summarizer:
    """`consensus` chooses among the reviews' sentences, their clauses, and generated sentences that they support.

    `generated` has only the last kind, `quoted` the first two, and `verbatim` the first. `paper` is the paper's
    method, whose sentences are not checked; `nucleus=False` is its ablation.
    """

    def __init__(
        self,
        model_file: ModelFile,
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
        self.model_file, self.method, self.nucleus, self.seed = model_file, method, nucleus, seed
        self.runtime = runtime or Runtime()

    @classmethod
    def load(cls, model: str | Path | None = None, **options: Any) -> "Summarizer":
        """With a model that `cnatar opinions train` wrote, or the one that comes with cnatar."""
        return cls(ModelFile.read(Path(model or SHIPPED)), **options)

    def summarize(self, reviews: Sequence[str], id: str = "") -> Summary:
        if isinstance(reviews, str):
            raise TypeError("give a list of reviews, not one string")
        if (size := sum(map(len, reviews))) > MAX_CHARACTERS:
            raise DocumentError("too-large", f"{size:,} characters is over an item's limit of {MAX_CHARACTERS:,}")
        if not (every := passages(reviews)):
            raise DocumentError("empty", "no review has any words")
        consensus = Consensus(every, self.model_file.common)
        read = representative(every, consensus)
        topics = self.topics([passage.text for passage in read])
        if self.method == "paper":
            return Summary(id, tuple(self._as_published(topics, reviews)))
        return Summary(id, tuple(self._backed(topics, consensus, reviews, every, read)))

    def summarize_many(self, items: Iterable[Item]) -> Iterator[Summary | Failure]:
        """One result an item, lazily and in order."""
        for item in items:
            try:
                yield self.summarize(item.reviews, item.id)
            except DocumentError as error:
                yield Failure.of(item.id, error)

    def topics(self, sentences: Sequence[str]) -> Topics:
        return Topics(self.model_file, sentences, self.seed)

    def _as_published(self, topics: Topics, reviews: Sequence[str]) -> Iterator[Sentence]:
        decoded = topics.sentences(nucleus=self.nucleus)
        for topic in extractor.by_rouge1(decoded, reviews):
            yield Sentence(decoded[topic], topic, self.model_file.model.tree.label(topic), False, ())

    def _backed(
        self, topics: Topics, consensus: Consensus, reviews: Sequence[str], every: list[Passage], read: list[Passage]
    ) -> Iterator[Sentence]:
        candidates = quotations(read)
        if self.method != "verbatim" and languages.detect(" ".join(passage.text for passage in read)) == "en":
            candidates += excerpts(read)
            if self.method != "quoted":
                candidates += rewordings(topics.candidates(), every, self.model_file.common)
        if self.method == "generated":
            candidates = [candidate for candidate in candidates if not candidate.quoted]
        chosen = choose(candidates, consensus, lambda pairs: load_judge(self.runtime).supports(pairs))
        if not chosen:
            raise DocumentError("empty", "the reviews support no generated sentence; use --method consensus")
        chosen = in_order(chosen, consensus, reviews)
        places = self.topics([candidate.text for candidate in chosen]).outline()
        for topic, (text, quoted, evidence, _) in sorted(zip(places, chosen, strict=True), key=lambda pair: pair[0]):
            yield Sentence(text, topic, self.model_file.model.tree.label(topic), quoted, evidence)

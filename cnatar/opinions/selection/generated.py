"""Which of RecurSum's decoded sentences may be printed, each with its evidence."""

from collections.abc import Iterable, Sequence
from itertools import compress

from cnatar.opinions.selection.choice import Limit
from cnatar.opinions.selection.consensus import Consensus, terms
from cnatar.opinions.selection.fluency import follows_phrasing, is_fluent
from cnatar.opinions.selection.statements import whole_sentences
from cnatar.opinions.selection.support import Evidence, load_judge, premise
from cnatar.opinions.text import Passage
from cnatar.opinions.words import words
from cnatar.settings import Runtime


def supported(
    decoded: Iterable[str], passages: Sequence[Passage], consensus: Consensus, limit: Limit, runtime: Runtime
) -> dict[str, tuple[Passage, ...]]:
    """The best of those that read well, follow from the reviews, and are no mere copies of them."""
    evidence = Evidence(whole_sentences(passages))
    known = {term for passage in passages for term in terms(passage.text)} | consensus.common.keys()
    found = {text: own for text in decoded if is_fluent(text, known) and (own := evidence.of(text))}
    texts = [text for text, own in found.items() if follows_phrasing(text, premise(own)) and not _is_run(text, own[0])]
    texts = list(compress(texts, load_judge(runtime).supports([(premise(found[text]), text) for text in texts])))
    return {texts[number]: found[texts[number]] for number in limit.kept(consensus.order(texts), texts)}


def _is_run(part: str, whole: Passage) -> bool:
    return f" {' '.join(words(part))} " in f" {' '.join(words(whole.text))} "

"""Summaries as text, an outline, JSON or a page. All but the page are written as they come."""

from collections.abc import Iterable, Iterator

from cnatar.opinions.summary import Sentence, Summary
from cnatar.opinions.text import Passage, clean
from cnatar.types.document import Failure
from cnatar.writers.escapes import visible
from cnatar.writers.records import dumps

Results = Iterable[Summary | Failure]

SIDES = {"positive": "Likes", "negative": "Dislikes", "neutral": "Also said", None: "What they say"}


def pieces(results: Results, format: str, *, tree: bool = False, with_id: bool = False) -> Iterator[str]:
    """What a `Writer` of this format frames."""
    if format in ("json", "jsonl"):
        yield from (dumps(result.to_dict()) + "\n" * (format == "jsonl") for result in results)
    elif format == "html":
        from cnatar.writers import html

        yield html.render("opinions.html", results=list(results), sides=SIDES, around=_around)
    else:
        for number, summary in enumerate(result for result in results if isinstance(result, Summary)):
            if tree:
                yield ("\n" if number else "") + "".join(line + "\n" for line in _outline(summary, with_id))
            else:
                line = " ".join(_counted(sentence, summary) for sentence in summary.sentences)
                yield (f"{visible(summary.id)}\t" if with_id else "") + line + "\n"


def _counted(sentence: Sentence, summary: Summary) -> str:
    if sentence.support is None:
        return sentence.text
    stars = "" if sentence.stars is None else f" {sentence.stars:.1f}★"
    return f"{sentence.text} ({sentence.support:,} of {summary.review_count:,}){stars}"


def _outline(summary: Summary, with_id: bool) -> Iterator[str]:
    if with_id:
        yield visible(summary.id)
    side = None
    for sentence in summary.sentences:
        if sentence.sentiment != side:
            yield f"{SIDES[side := sentence.sentiment]}:"
        head = f"{'  ' * sentence.level}{sentence.label}  "
        if sentence.quoted:
            yield f"{head}{_counted(sentence, summary)}  [review {sentence.evidence[0].review}]"
        else:
            yield f"{head}{sentence.text}  [generated]"


def _around(passage: Passage, summary: Summary) -> tuple[str, str]:
    """The rest of its review: what comes before it, and what comes after."""
    review = summary.item.reviews[passage.review]
    return clean(review[: passage.start]), clean(review[passage.start + len(passage.source) :])

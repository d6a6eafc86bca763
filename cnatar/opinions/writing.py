"""Summaries as text, a tree, JSON or a page. All but the page are written as they come."""

from collections.abc import Iterable, Iterator

from cnatar.opinions.summary import Summary
from cnatar.types.document import Failure
from cnatar.writers.escapes import visible
from cnatar.writers.records import dumps

Results = Iterable[Summary | Failure]


def pieces(results: Results, format: str, *, tree: bool = False, with_id: bool = False) -> Iterator[str]:
    """What a `Writer` of this format frames."""
    if format in ("json", "jsonl"):
        yield from (dumps(result.to_dict()) + "\n" * (format == "jsonl") for result in results)
    elif format == "html":
        from cnatar.writers import html

        yield html.render("opinions.html", results=list(results))
    else:
        for number, summary in enumerate(result for result in results if isinstance(result, Summary)):
            if tree:
                yield ("\n" if number else "") + "".join(line + "\n" for line in _outline(summary, with_id))
            else:
                yield (f"{visible(summary.id)}\t" if with_id else "") + summary.text + "\n"


def _outline(summary: Summary, with_id: bool) -> Iterator[str]:
    if with_id:
        yield visible(summary.id)
    for sentence in summary.sentences:
        head = f"{'  ' * sentence.level}{sentence.label}  "
        if sentence.quoted:
            yield f"{head}{sentence.text}  [review {sentence.evidence[0].review}]"
        else:
            yield f"{head}{sentence.text}  [generated]"
            yield from (f"{' ' * len(head)}> {source.text}  [review {source.review}]" for source in sentence.evidence)

"""What a document's headings say of the sentences under them."""

import re
from dataclasses import dataclass

import numpy as np

from cnatar.lexicons import phrases
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Floats, Ints, places_in_runs, runs

LEAST_SECTIONS = 4  # With fewer, a document is one run of prose with a heading or two.
BRIEF = 0.15  # The share of a document that can sum it up. A longer "Findings" is the body itself.
FRONT, BACK = 0.15, 0.6  # The notices and sources stand before the first share of a document, or after the second.
WHOLE = 0.6  # A section with this share of the sentences is the document itself, and its parts are the main sections.

_NUMBER = re.compile(r"(?i)^(?:(?:section|sec|part|chapter|article|appendix)\b)?(?:(?:\d+|[ivx]+|[a-z])[ .):]|\W)*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Sections:
    """Each has an entry a sentence."""

    own: Ints
    """The number of its innermost section. Numbers rise through the documents."""
    main: Ints
    """Likewise, of its chapter or other main section."""
    summing_up: Floats
    """1 in an abstract, a conclusion or an order; less where that is long, and 0 elsewhere."""
    framing: Bools
    """It is in the first such section, which says what is at issue, or in the last, which says what came of it."""
    closing: Bools
    """It is in the last such section, and that stands at the back."""
    apparatus: Bools
    """It is in a list of references, the acknowledgements, a standard notice or the like."""
    defining: Bools
    appendix: Bools
    divided: Bools
    """Its document has enough sections for them to say something."""


def sections_of(analysis: Analysis) -> Sections:
    paths = [(sentence.document, *sentence.section) for sentence in analysis.sentences]
    sources, lists = analysis.sources, phrases(analysis.language, "headings")
    sizes = np.bincount(sources)[sources]
    place = (np.arange(len(paths)) - np.searchsorted(sources, sources)) / sizes
    named = {h: lists.found(h) | lists.found(_NUMBER.sub("", h)) for path in set(paths) for h in map(str, path[1:])}

    def under(name: str, *, innermost: int = 0) -> Bools:
        marked = {path: any(name in named[str(heading)] for heading in path[1:][-innermost:]) for path in set(paths)}
        return np.array([marked[path] for path in paths], bool)

    own, main = runs(paths), runs([path[:2] for path in paths])
    whole = np.bincount(main)[main] > WHOLE * sizes
    main = runs([path[: 2 + deeper] for path, deeper in zip(paths, whole.tolist(), strict=True)])

    divided = np.bincount(sources, np.diff(own, prepend=-1))[sources] >= LEAST_SECTIONS
    summing_up = under("summing_up", innermost=2)
    words = np.bincount(own, analysis.lengths)[own] / np.maximum(np.bincount(sources, analysis.lengths), 1)[sources]
    earlier, later = places_in_runs(sources, summing_up & (np.diff(own, prepend=-1) > 0))
    # A manual may have a chapter on "References", and a report one on "Funding".
    if (apparatus := under("apparatus")).any():
        dated = np.array([bool(_YEAR.search(sentence.text)) for sentence in analysis.sentences])
        begins = place[np.searchsorted(own, own)]
        outside = ((begins < FRONT) & (words < BRIEF)) | (begins > BACK)
        apparatus &= outside | (np.bincount(own, dated) > 0.25 * np.bincount(own))[own]
    return Sections(
        own,
        main,
        summing_up * BRIEF / np.maximum(words, BRIEF),
        summing_up & ((earlier <= 1) | (later == 0)),
        summing_up & (later == 0) & (place > BACK),
        apparatus,
        under("definition"),
        under("appendix"),
        divided,
    )

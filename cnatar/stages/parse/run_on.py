"""Speech that was written down without punctuation, cut into units of sentence size."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

RUN_ON = 60  # Words without any punctuation, which can only be speech.
SPOKEN_SENTENCE = range(6, 31)  # The words of a unit cut from such a run.
USUAL_WORDS = 14

_PAUSES = (", ", "; ", ": ", ". ", "! ", "? ", ",\n", ".\n", ",\r", ".\r")


def cut_run_on(
    text: str, start: int, end: int, clause_starts: Callable[[Sequence[str]], list[int]]
) -> Iterator[tuple[int, int]]:
    """`clause_starts` says how surely a clause begins at each word, from 0 to 2. Any other sentence stays whole."""
    passage = text[start:end]
    forms = passage.split() if len(passage) > 2 * RUN_ON else []
    # A contract's sentence can run as long without a comma, but it has its capital and its stop.
    written = passage[:1].isupper() and passage.rstrip('"”)').endswith((".", ";", ":"))
    if len(forms) < RUN_ON * (1 + written) or sum(map(passage.count, _PAUSES)) > len(forms) / RUN_ON:
        yield start, end
        return
    words = [word.span() for word in re.finditer(r"\S+", passage)]
    breaks = [False, *("\n" in passage[a[1] : b[0]] for a, b in pairwise(words))]
    strength = [*(min(clause + line, 2) for clause, line in zip(clause_starts(forms), breaks, strict=True)), 0]
    first = 0
    while first < len(words):
        latest = min(first + SPOKEN_SENTENCE.stop, len(words) - SPOKEN_SENTENCE.start + 1)
        options = range(first + SPOKEN_SENTENCE.start, latest)
        last = max(options, key=lambda cut: (strength[cut], -abs(cut - first - USUAL_WORDS)), default=len(words))
        if len(words) - first < SPOKEN_SENTENCE.stop and not strength[last]:
            last = len(words)
        yield start + words[first][0], start + words[last - 1][1]
        first = last

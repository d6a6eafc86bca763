"""Boundaries and pronouns against GUM's annotations, and speakers: `python benchmarks/linguistics.py DATA`."""

import json
import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from pathlib import Path

from timing import table

import cnatar


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def boundaries(ranker, documents):
    nlp = ranker.toolkit("en").parser().nlp
    counts = {"cnatar": Counter(), "spaCy's parser": Counter()}
    for record in documents:
        text, end, gold = record["text"], 0, set()
        for sentence in record["sentences"]:
            gold.add(end := text.index(sentence, end) + len(sentence))
        ours = {sentence.end for sentence in ranker.parse(cnatar.Document("", text)).sentences}
        plain = {span.start_char + len(span.text.rstrip()) for span in nlp(text).sents if span.text.strip()}
        for count, found in zip(counts.values(), (ours, plain), strict=True):
            count.update(right=len(found & gold), found=len(found), gold=len(gold))
    return counts


def pronouns(ranker, documents):
    count = Counter()
    for record in documents:
        analysis = ranker.parse(cnatar.Document("", record["text"]))
        # Token offsets count within a sentence whose white space is collapsed.
        spots = [
            [m.start() + s.start for m in re.finditer(r"\S|\s+", record["text"][s.start : s.end])]
            for s in analysis.sentences
        ]
        offsets = [spots[s][start] for s, start in zip(analysis.tokens.sentence, analysis.tokens.start, strict=True)]
        found = {offsets[token]: offsets[head] for token, head in enumerate(analysis.tokens.referent) if head != token}
        for pronoun in record["pronouns"]:
            answer, right = found.get(pronoun["start"]), pronoun["antecedents"]
            count.update(right=answer in right, found=answer is not None, gold=bool(right))
    return count


def speakers(ranker, documents):
    """Each turn is located by the data's own layout, "Name: words" on a line, and compared with our sentences."""
    count = Counter()
    for record in documents:
        turns = list(re.finditer(r"^(?!.* --> )([^:\n]+): (.*)", record["text"], re.MULTILINE))
        starts, ends = [turn.start() for turn in turns], [turn.end() for turn in turns]
        for sentence in ranker.parse(cnatar.Document("", record["text"])).sentences:
            spanned = turns[bisect_right(ends, sentence.start) : bisect_left(starts, sentence.end)]
            names = {" ".join(turn[1].split()) for turn in spanned}
            count.update(
                sentences=1,
                mixed=len(names) > 1,
                wrong=bool(names) and sentence.speaker not in names,
                named=sentence.start < spanned[0].start(2) if spanned else False,
            )
    return [count[name] for name in ("sentences", "mixed", "wrong", "named")]


def main(data):
    ranker = cnatar.Ranker.load("standard", language="en", coref=True)
    rows = {f"boundaries, {k}": v for k, v in boundaries(ranker, records(data / "ranking" / "mixed.jsonl")).items()}
    documents = records(data / "pronouns.jsonl")
    even, odd = pronouns(ranker, documents[::2]), pronouns(ranker, documents[1::2])
    rows |= {"pronouns, all": even + odd, "pronouns, even documents": even, "pronouns, odd documents": odd}
    figures = [
        [name, c["right"] / c["found"], c["right"] / c["gold"], 2 * c["right"] / (c["found"] + c["gold"])]
        for name, c in rows.items()
    ]
    table(["", "Precision", "Recall", "F1"], figures, ".3f")
    quick = cnatar.Ranker.load("fast", language="en", parser="tokenizer")
    table(
        ["", "Sentences", "With two speakers' words", "With the wrong speaker", "Opening with the name"],
        [[name, *speakers(quick, records(data / "working" / f"{name}.jsonl"))] for name in ("calls", "meetings")],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Sentence boundaries and pronouns against GUM's annotations: `python benchmarks/linguistics.py DATA`."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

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


def main(data):
    ranker = cnatar.Ranker.load("fast", language="en", coref=True)
    rows = {f"boundaries, {k}": v for k, v in boundaries(ranker, records(data / "ranking" / "mixed.jsonl")).items()}
    documents = records(data / "pronouns.jsonl")
    even, odd = pronouns(ranker, documents[::2]), pronouns(ranker, documents[1::2])
    rows |= {"pronouns, all": even + odd, "pronouns, even documents": even, "pronouns, odd documents": odd}
    print("| | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, c in rows.items():
        figures = c["right"] / c["found"], c["right"] / c["gold"], 2 * c["right"] / (c["found"] + c["gold"])
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in figures), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

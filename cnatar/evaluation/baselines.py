"""First sentences, chance, sumy's graph methods, the oracle and the judges."""

import random
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from cnatar.evaluation.case import Case, Summarizer
from cnatar.evaluation.examples import Prediction, best_first, count_at
from cnatar.types.ranking import Length
from cnatar.types.words import UNSPACED, count_words


def lead(case: Case) -> Summarizer:
    return case.in_order(list(range(len(case.sentences))))


def shuffled(case: Case) -> Summarizer:
    """Seeded by the sentences, so that a document's draw does not depend on the rest of the set."""
    count = len(case.sentences)
    return case.in_order(random.Random("\n".join(case.sentences)).sample(range(count), count))


def lexrank(case: Case) -> Summarizer:
    return case.in_order(sumy_order("lex_rank", case.sentences, case.language))


def textrank(case: Case) -> Summarizer:
    return case.in_order(sumy_order("text_rank", case.sentences, case.language))


class _Words:
    """sumy's own tokenizer needs a download from NLTK. Like it, this keeps the words made of letters.

    In a script without spaces, each character is one.
    """

    _LETTERS = rf"[^\W\d_{UNSPACED}]+"
    _EDGE = rf"[^\W{UNSPACED}]"
    to_words = staticmethod(
        re.compile(rf"(?=\w)[{UNSPACED}]|(?<!{_EDGE}){_LETTERS}(?:['-]{_LETTERS})*(?!{_EDGE})").findall
    )


def sumy_order(method: str, sentences: list[str], language: str = "en") -> list[int]:
    """The sentences' indices, best first by sumy's `lex_rank` or `text_rank`, with its stems and stop words."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    kind = getattr(import_module(f"sumy.summarizers.{method}"), method.title().replace("_", "") + "Summarizer")
    summarizer = kind()
    with suppress(LookupError):  # It lacks some languages.
        summarizer = kind(Stemmer(language))
        summarizer.stop_words = get_stop_words(language)
    rated: list[Any] = []

    def keep(best: list[Any]) -> list[Any]:
        rated.extend(best)
        return []

    with np.errstate(invalid="ignore", divide="ignore"):
        summarizer(ObjectDocumentModel([Paragraph(Sentence(text, _Words) for text in sentences)]), keep)
    return [sentence.order for sentence in rated]


def oracle(case: Case) -> Summarizer:
    """Add whichever sentence gives the highest ROUGE-1, to the length; under a budget of words, while that rises."""

    def summarize(length: Length) -> Prediction:
        references = case.references(length)
        columns = {
            word: column for column, word in enumerate({word for row in references.ngrams(1) for (word,) in row})
        }
        wanted = np.array([[row[word,] for word in columns] for row in references.ngrams(1)])  # (references, words)
        counts = np.zeros((len(case.sentences), len(columns)), dtype=int)
        tokens = [references.tokens(sentence) for sentence in case.sentences]
        for index, sentence in enumerate(tokens):
            np.add.at(counts[index], [columns[token] for token in sentence if token in columns], 1)
        sizes, words = np.array([len(row) for row in tokens]), np.array([count_words(text) for text in case.sentences])

        chosen: list[int] = []
        count, reached = count_at(length, len(tokens)), 0.0
        while len(chosen) < (count or len(tokens)):
            hits = np.minimum((counts + counts[chosen].sum(0))[:, None], wanted).sum(2)  # (sentences, references)
            scores = (hits / np.maximum((sizes + sizes[chosen].sum())[:, None] + wanted.sum(1), 1)).mean(1)
            scores[chosen] = -1
            if length.words is not None:
                scores[words + words[chosen].sum() > length.words] = -1
                if scores.max() <= reached:
                    break
            chosen.append(int(scores.argmax()))
            reached = scores.max()
        return Prediction.of(case.sentences, chosen)

    return summarize


def judge(place: int) -> Callable[[Case], Summarizer]:
    """One judge's ranking, scored against the other judges."""

    def system(case: Case) -> Summarizer:
        if len(case.example.judges) <= max(place, 1):
            return lambda _: None
        return case.in_order(best_first(case.example.judges[place]), judge=place)

    return system


def combined(case: Case) -> Summarizer:
    """The ranking by the judges' summed utility: the paper's CMB-HR."""
    return case.in_order(best_first(case.utilities())) if case.example.judges else lambda _: None


def best_judge(case: Case) -> Summarizer:
    """At each length, the judge's extract with the highest ROUGE-1: the paper's oracle on SummBank."""
    judges = [case.in_order(best_first(row)) for row in case.example.judges]
    return lambda length: max(
        (summarize(length) for summarize in judges),
        key=lambda summary: case.references(length).rouge(summary.text, 1),
        default=None,
    )

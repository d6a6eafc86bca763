"""Rankings across several documents: `python benchmarks/uses.py DATA [PRESET]`."""

import sys
from itertools import zip_longest
from pathlib import Path

import numpy as np

import cnatar
from cnatar.evaluation import datasets
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.measures import relative_utility
from cnatar.types.analysis import merge
from cnatar.types.ranking import count_for

JOINED = 5


def joined(ranker, data):
    """Articles joined into one text, asked about with the first line of one article's highlights."""
    articles = datasets.load(str(data / "ranking" / "news-cnn.jsonl")).examples[::12]
    shares = []
    for first in range(0, len(articles) - JOINED + 1, JOINED):
        texts = [article.document.text for article in articles[first : first + JOINED]]
        starts = np.cumsum([0, *(len(text) + 2 for text in texts)])
        document = cnatar.Document("joined", "\n\n".join(texts))
        for place, article in enumerate(articles[first : first + JOINED]):
            query = f"What is reported about this: {article.references[0].splitlines()[0]}?"
            summary = ranker.finish(Cache().embedded(ranker, document, query)).within(200)
            own = sum(len(s.text.split()) for s in summary if starts[place] <= s.start < starts[place + 1])
            shares.append(own / len(str(summary).split()))
    print(f"{len(shares)} questions on {JOINED} joined articles, 200 words: {np.mean(shares):.1%} from the right one")


def collection(ranker, data):
    examples = datasets.load("summbank", data / "ranking" / "mead-sample").examples
    utilities = np.concatenate([np.sum(example.judges, axis=0) for example in examples]).tolist()
    starts = np.cumsum([0, *(len(example.document.sentences) for example in examples)])
    in_turn = [i for turn in zip_longest(*map(range, starts, starts[1:])) for i in turn if i is not None]
    merged = ranker.finish(merge([Cache().embedded(ranker, example.document) for example in examples]))
    count = count_for(20, len(utilities))
    for name, order in ("first sentences in turn", in_turn), ("--merge", [sentence.index for sentence in merged]):
        print(f"MEAD sample, relative utility at 20%, {name}: {relative_utility(order[:count], utilities, count):.1f}")


if __name__ == "__main__":
    for measure in (collection, joined):
        measure(cnatar.Ranker.load(*sys.argv[2:]), Path(sys.argv[1]))

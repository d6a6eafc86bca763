"""One system's warm seconds a document, in a process of its own: `python peer.py SYSTEM MODEL FILE LIMIT`."""

import re
import sys

from timing import seconds, texts


def bes(folder):
    import transformers
    from summarizer import Summarizer

    transformers.logging.set_verbosity_error()
    model = transformers.AutoModel.from_pretrained(folder, output_hidden_states=True)
    summarizer = Summarizer(custom_model=model, custom_tokenizer=transformers.AutoTokenizer.from_pretrained(folder))
    return lambda batch: [summarizer(text, num_sentences=3) for text in batch]


def pytextrank(pipeline):
    import pytextrank  # noqa: F401
    import spacy

    nlp = spacy.load(pipeline)
    nlp.add_pipe("textrank")
    return lambda batch: [list(doc._.textrank.summary(limit_sentences=3)) for doc in nlp.pipe(batch)]


def sumy(_):
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer

    from cnatar.stages.parse.sentences import split

    class Tokenizer:
        to_sentences = staticmethod(split)
        to_words = staticmethod(re.compile(r"\w+").findall)

    return lambda batch: [LexRankSummarizer()(PlaintextParser(text, Tokenizer).document, 3) for text in batch]


def cnatar(preset):
    import cnatar

    ranker = cnatar.Ranker.load(preset)
    return lambda batch: [ranking.top(3) for ranking in ranker.rank_many(batch)]


if __name__ == "__main__":
    system, model, path, limit = sys.argv[1:]
    summarize, documents = globals()[system](model), texts(path, int(limit))
    summarize(documents[-1:])
    if len(documents) > 1:  # One document is a cold start, which the caller times.
        print(seconds(summarize, documents)[0] / len(documents))
